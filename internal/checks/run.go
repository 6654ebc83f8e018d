package checks

import (
	"cmp"
	"context"
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// Changed runs, on the files at these absolute paths, every check that needs no walk of the repository.
// The findings are what suppressions and the baseline leave, worst first. They hold even with an error.
func Changed(ctx context.Context, project *rules.Project, settings config.Config, paths []string) ([]Finding, error) {
	p := newPass(ctx, project, settings)
	p.only = []string{}
	for _, path := range paths {
		real, _ := project.Resolve(path)
		p.only = append(p.only, real)
		if file := project.Find(path); file != nil && !file.Foreign && !slices.Contains(p.files, file) {
			p.files = append(p.files, file)
		} else if skill := project.SkillAt(path); skill != nil && (skill.Owner == rules.User || project.InRepository(skill.Path)) {
			p.skills = append(p.skills, skill)
		}
	}
	return p.run(func(check Check) bool { return !check.walks })
}

// Standing gives the errors in the shared files known at start, without reading any of them again.
func Standing(ctx context.Context, project *rules.Project, settings config.Config) ([]Finding, error) {
	p := newPass(ctx, project, settings)
	p.files, p.brief = project.Files(), true
	findings, err := p.run(func(check Check) bool { return check.standing && check.Level == config.Error })
	if len(findings) == 0 {
		return nil, err
	}
	shared := p.shared(p.files)
	return slices.DeleteFunc(findings, func(finding Finding) bool {
		return finding.Level != config.Error || !slices.ContainsFunc(shared, func(file *rules.File) bool { return file.Path == finding.Path })
	}), p.err
}

func newPass(ctx context.Context, project *rules.Project, settings config.Config) *pass {
	return &pass{Project: project, ctx: ctx, config: settings, outlines: map[string]*markdown.Document{}}
}

func (p *pass) run(wanted func(Check) bool) ([]Finding, error) {
	for _, p.check = range All() {
		if level, set := p.config.Checks[p.check.ID]; set {
			p.check.Level = level
		}
		if p.check.Level != config.Off && wanted(p.check) {
			p.check.run(p)
		}
	}
	slices.SortStableFunc(p.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return p.findings, p.err
}

// Options say what Run covers.
type Options struct {
	Advice bool // run the checks whose level is advice too
}

// Result is what Run found.
type Result struct {
	Findings []Finding // what suppressions and the baseline leave, worst first
	Files    int       // the instruction files, skills and agents that were checked
}

// Run checks the whole project: every file that is inside the repository and that git does not ignore.
func Run(ctx context.Context, project *rules.Project, settings config.Config, options Options) (Result, error) {
	p := newPass(ctx, project, settings)
	p.files = p.shared(slices.Concat(project.Start, project.OnDemand(p.repository())))
	for _, skill := range project.Skills() {
		path, _ := rules.Within(p.Root, skill.Path)
		if _, listed := slices.BinarySearch(p.repository(), path); listed && skill.Owner == rules.Team {
			p.skills = append(p.skills, skill)
		}
	}
	findings, err := p.run(func(check Check) bool { return options.Advice || check.Level > config.Advice })
	findings = slices.DeleteFunc(findings, func(finding Finding) bool { return !options.Advice && finding.Level == config.Advice })
	return Result{findings, len(p.files) + len(p.skills)}, err
}
