package lint

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/order"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/rules"
)

// Runner runs checks on a project. The findings of its methods come worst first, and hold even with an error.
type Runner struct {
	Checks  List
	Project *rules.Project
	Config  config.Config
}

// Options say what Run covers.
type Options struct {
	Paths      []string // Absolute files or folders to confine the run to, or nil for the whole project.
	Advice     bool     // Give advice too.
	NoBaseline bool     // Keep the findings that the baseline accepts.
	OnlyFixing bool     // Run only the checks that offer edits.
	Lister     Lister   // The listing that is under way already, if any.
}

// Result is what Run found.
type Result struct {
	Findings []diag.Finding // What suppressions and the baseline leave.
	Accepted int            // The number of findings that the baseline took.
	Files    int            // The number of instruction files, skills and agents that were checked.
	LeftOut  []string       // This machine's start files that a whole run passed over, and a baseline that git ignores.
}

// Run checks a project as every clone has it, so that a laptop and CI agree. If the options name a file that only
// this machine has, it checks the project as this machine has it.
func (r Runner) Run(ctx context.Context, options Options) (Result, error) {
	p := r.newListedPass(ctx, options)
	real, _ := p.Resolve(baseline.Path(p.Root))
	hasPrivateBaseline := p.View == rules.Repository && p.InRepository(real) && p.isPrivate(real)
	if options.NoBaseline || hasPrivateBaseline {
		p.baseline = func() *baseline.File { return nil }
	}
	p.runSelected(options)
	findings := p.finish()
	result := Result{Findings: findings, Accepted: len(p.reports) - len(findings), Files: len(p.Selected.All)}
	for _, file := range r.Project.Start {
		if p.Selected.Whole() && !p.Selected.Has(file) {
			result.LeftOut = append(result.LeftOut, file.Path)
		}
	}
	if hasPrivateBaseline {
		result.LeftOut = slices.Insert(result.LeftOut, 0, baseline.Path(p.Root))
	}
	return result, p.err()
}

// Changed checks the files at some absolute paths, with the checks that need no listing.
func (r Runner) Changed(ctx context.Context, paths []string) ([]diag.Finding, error) {
	p := r.newPass(ctx)
	p.selectPaths(paths)
	p.run(diag.Advice, (*Check).RunsOnChange)
	p.reports = slices.DeleteFunc(p.reports, func(found report) bool {
		check, _ := p.Checks.Find(found.Check)
		return found.Level == diag.Advice && !check.Timely
	})
	findings := p.finish()
	return findings, p.err()
}

// Standing returns the errors in the shared files that are known at start. It reads no text, so a finding that was
// reported lazily has no message.
func (r Runner) Standing(ctx context.Context) ([]diag.Finding, error) {
	p := r.newPass(ctx)
	p.selectAll(nil)
	p.run(diag.Error, func(check *Check) bool { return check.Needs&(Text|Listing) == 0 })
	for i := range p.reports {
		p.reports[i].describe = nil
	}
	findings := slices.DeleteFunc(p.finish(), func(found diag.Finding) bool { return p.Shared().Find(found.Path) == nil })
	return findings, p.err()
}

func (r Runner) newPass(ctx context.Context) *Pass {
	p := &Pass{
		Project: r.Project, Context: ctx, Config: &r.Config, Checks: r.Checks,
		failure: &atomic.Pointer[error]{}, suppressions: map[string][]*Suppression{},
	}
	p.baseline = sync.OnceValue(p.loadBaseline)
	p.fileList = sync.OnceValue(func() *rules.FileList { return rules.NewFileList(p.Root, p.Listed()) })
	p.shared = sync.OnceValue(func() *rules.Project {
		shared, err := r.Project.Shared(ctx, p.Listed())
		p.Fail(err)
		return shared
	})
	return p
}

// newListedPass has the repository's listing at hand, and the view of the project that the options call for.
func (r Runner) newListedPass(ctx context.Context, options Options) *Pass {
	p := r.newPass(ctx)
	p.lister = options.Lister
	if options.Lister == nil {
		p.lister = StartListing(ctx, p.Checkout)
	}
	if !slices.ContainsFunc(options.Paths, p.isPrivate) {
		p.Project = p.Shared()
	}
	return p
}

// runSelected runs the checks that the options ask for.
func (p *Pass) runSelected(options Options) {
	p.baseline() // A damaged baseline is an error even where nothing is found.
	if options.Paths == nil {
		p.selectAll(append(p.Skills(), p.NestedSkills(p.Listed())...))
	} else {
		p.selectPaths(p.expandFolders(options.Paths))
	}
	if !options.OnlyFixing {
		// The first checks need no Markdown, and the later ones would all wait for the same file.
		go ParseMarkdown(p.Selected.Files, p.Selected.Skills)
	}
	lowest := diag.Warning
	if options.Advice || options.OnlyFixing {
		lowest = diag.Advice
	}
	p.run(lowest, func(check *Check) bool { return check.Fixes || !options.OnlyFixing })
}

// ParseMarkdown parses on every core what the checks will ask for.
func ParseMarkdown(files []*rules.File, skills []*rules.Skill) {
	parallel.Each(files, func(file *rules.File) { file.Markdown() })
	parallel.Each(skills, func(skill *rules.Skill) { skill.Markdown() })
}

// run leaves in p.reports what the wanted checks find, from a level up, and no comment allows.
func (p *Pass) run(lowest diag.Level, wanted func(*Check) bool) {
	p.Lowest = lowest
	for _, stage := range []Needs{0, Verdicts} {
		var passes []*Pass
		for _, check := range p.Checks {
			if level, set := p.Config.Checks[check.ID]; set {
				check = new(*check)
				check.Level = level
			}
			if check.Needs&Verdicts == stage && check.Level >= lowest && wanted(check) {
				own := *p
				own.Check = check
				own.reports = nil
				passes = append(passes, &own)
			}
		}
		if p.lister != nil {
			parallel.Each(passes, func(own *Pass) { own.Check.Run(own) })
		} else {
			for _, own := range passes {
				own.Check.Run(own) // For the hook's few files, waking a second core costs more than it saves.
			}
		}
		p.collect(passes)
	}
}

func (p *Pass) collect(passes []*Pass) {
	explained := map[mention]bool{}
	for _, own := range passes {
		for _, found := range own.reports {
			explained[mentionIn(found.Finding)] = explained[mentionIn(found.Finding)] || !own.Check.Fallback
		}
	}
	for _, own := range passes {
		p.ran = append(p.ran, own.Check)
		for _, found := range own.reports {
			givesWay := own.Check.Fallback && explained[mentionIn(found.Finding)]
			if !own.suppressed(found.Finding) && found.Level >= p.Lowest && !givesWay {
				p.reports = append(p.reports, found)
			}
		}
	}
}

// mention is a file's name on a line.
type mention struct {
	path, name string
	line       int
}

func mentionIn(finding diag.Finding) mention {
	return mention{path: finding.Path, name: path.Base(strings.TrimPrefix(finding.Key, "@")), line: finding.Line}
}

// finish returns the findings that the baseline leaves, described in full.
func (p *Pass) finish() (findings []diag.Finding) {
	for i, entry := range p.matchBaseline(p.reports) {
		found := p.reports[i]
		if entry.Covers(found.Size) {
			continue
		}
		if found.describe != nil {
			found.describe(&found.Finding)
		}
		if entry != nil {
			found.Message += fmt.Sprintf(" It has grown from the baseline's %s to %s.",
				display.Number(entry.Size), display.Number(found.Size))
		}
		findings = append(findings, found.Finding)
	}
	order.Sort(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return findings
}
