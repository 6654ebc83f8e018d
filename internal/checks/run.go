package checks

import (
	"cmp"
	"context"
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// Options say what Run covers.
type Options struct {
	Advice     bool     // give advice too
	NoBaseline bool     // give the findings that the baseline accepts too
	Paths      []string // absolute files or folders to confine the run to; nil for the whole project
	Listing    Listing  // if one is under way already
}

// Result is what Run found.
type Result struct {
	Findings []diag.Finding // what suppressions and the baseline leave, worst first
	Accepted int            // the findings that the baseline took
	Files    int            // the instruction files, skills and agents that were checked
}

// Run checks a project. Unless it is given paths, it covers what is inside the repository and not ignored by git,
// so that a laptop and CI agree. The findings hold even with an error.
func Run(ctx context.Context, project *rules.Project, settings config.Config, options Options) (Result, error) {
	p := newPass(ctx, project, settings)
	p.survey(options)
	found := len(p.findings)
	if !options.NoBaseline {
		p.dropAccepted()
	}
	return Result{p.findings, found - len(p.findings), len(p.files) + len(p.skills)}, p.err
}

// coverAll makes a run of the command line cover what the options name.
func (p *pass) coverAll(options Options) {
	p.advice = options.Advice
	if p.listing = options.Listing; p.listing == nil {
		p.listing = List(p.ctx, p.Checkout)
	}
	if options.Paths == nil {
		p.coverProject()
	} else {
		p.cover(p.expandFolders(options.Paths))
	}
}

func (p *pass) survey(options Options) {
	p.coverAll(options)
	p.run(func(check Check) bool { return options.Advice || check.Level > diag.Advice })
	p.findings = slices.DeleteFunc(p.findings, func(finding diag.Finding) bool { return !options.Advice && finding.Level == diag.Advice })
	if options.Paths == nil {
		p.dropUnshared()
	}
}

// Changed runs, on the files at these absolute paths, every check that needs no walk of the repository, and of the
// advice only ScopeMissing. The findings are what suppressions and the baseline leave, worst first. They hold even
// with an error.
func Changed(ctx context.Context, project *rules.Project, settings config.Config, paths []string) ([]diag.Finding, error) {
	p := newPass(ctx, project, settings)
	p.hurried = true
	p.cover(paths)
	p.run(func(check Check) bool {
		return !check.walks && (check.Level > diag.Advice || check.ID == ScopeMissing)
	})
	p.dropAccepted()
	return p.findings, p.err
}

// Standing gives the errors in the shared files known at start, without reading any of them again.
func Standing(ctx context.Context, project *rules.Project, settings config.Config) ([]diag.Finding, error) {
	p := newPass(ctx, project, settings)
	p.files, p.brief, p.hurried = project.Files(), true, true
	p.run(func(check Check) bool { return check.standing && check.Level == diag.Error })
	p.findings = slices.DeleteFunc(p.findings, func(finding diag.Finding) bool { return finding.Level != diag.Error })
	if p.dropAccepted(); len(p.findings) > 0 {
		shared := p.shared(p.files)
		p.findings = slices.DeleteFunc(p.findings, func(finding diag.Finding) bool {
			return !slices.ContainsFunc(shared, func(file *rules.File) bool { return file.Path == finding.Path })
		})
	}
	return p.findings, p.err
}

func newPass(ctx context.Context, project *rules.Project, settings config.Config) *pass {
	return &pass{
		Project: project, ctx: ctx, config: settings,
		outlines: map[string]*markdown.Document{}, suppressions: map[string][]*suppression{},
		explained: map[absence]bool{},
	}
}

// run leaves the wanted checks' findings in p.findings, worst first and without the suppressed ones.
func (p *pass) run(wanted func(Check) bool) {
	for _, p.check = range All() {
		if level, set := p.config.Checks[p.check.ID]; set {
			p.check.Level = level
		}
		if p.check.Level != diag.Off && wanted(p.check) {
			before := len(p.findings)
			p.check.run(p)
			p.findings = p.findings[:before+len(p.unsuppressed(p.findings[before:]))]
			p.ran = append(p.ran, p.check.ID)
		}
	}
	p.findings = slices.DeleteFunc(p.findings, func(finding diag.Finding) bool {
		return finding.Check == stalePathID && p.explained[absenceIn(finding)]
	})
	slices.SortStableFunc(p.findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
}
