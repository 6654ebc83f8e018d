package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
	"rulekeeper/internal/workspace"
)

// Step is a command that makes the start cheaper.
type Step struct {
	Tokens  int    `json:"tokens"` // that leave the start files, after the steps before it
	What    string `json:"what"`
	Command string `json:"command"`

	file *rules.File // This is nil for slim.
}

// Slimmed is the start and a task after slim --apply.
type Slimmed struct {
	Total int `json:"total"`
	Task  int `json:"task"`
}

// addRepairs takes from check the commands that take a start file, or its largest record, out of the start.
func (r *Report) addRepairs(ctx context.Context, project *workspace.Workspace, listing lint.Lister) {
	runner := checks.On(project.Project, project.Config)
	runner.Checks = slices.DeleteFunc(runner.Checks, func(check *lint.Check) bool { return check.Shrinks == "" })
	paths := []string{}
	for _, file := range project.Start {
		paths = append(paths, file.Path)
	}
	result, err := runner.Run(ctx, lint.Options{Paths: paths, Lister: listing, NoBaseline: true})
	r.warn("Next steps may be missing", err)
	best := map[string]Step{}
	for _, finding := range diag.WithLaunchDir(result.Findings, r.Folder) {
		if step := r.stepFor(project.Project, finding); step.Tokens > best[finding.Path].Tokens {
			best[finding.Path] = step
		}
	}
	r.Steps = order.Sorted(maps.Values(best), func(a, b Step) int {
		return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Command, b.Command))
	})
}

// stepFor returns a step without tokens if the finding has no command that would save any.
func (r *Report) stepFor(project *rules.Project, finding diag.Finding) Step {
	file := project.Find(finding.Path)
	if file == nil || !file.AtStart {
		return Step{}
	}
	path := project.Show(file.Path)
	check, _ := checks.All().Find(finding.Check) // The finding comes from one of them.
	step := Step{Tokens: file.Tokens, What: check.Shrinks, Command: finding.CommandLine(), file: file}
	switch {
	case !check.Fixes: // Its command moves one section.
		at := slices.IndexFunc(r.Sections, func(s Section) bool { return s.Path == path && s.Line == finding.Line })
		if at < 0 || !slices.Contains(finding.Command, "--to") {
			return Step{}
		}
		step.Tokens = r.Sections[at].Tokens
		step.What = fmt.Sprintf(`move the %s "%s" to a document.`, r.Sections[at].Record, r.Sections[at].Heading)
	case file.ImportedBy != nil: // It would load at start whatever its header says.
		return Step{}
	case step.Command == "":
		step.What = "repair a header by hand. " + finding.Cause + "."
		step.Command = display.Program(r.Folder) + " check " + display.PathWord(path)
	}
	return step
}

// addSlimming asks slim what it would do.
func (r *Report) addSlimming(ctx context.Context, editor *slim.Editor, request planner.Request) {
	_, outcome, err := planner.Preview(ctx, editor, request)
	r.warn("slim has no plan", err)
	if err != nil {
		return
	}
	total := cost.Start(outcome.After, editor.Config.Budget.Map)
	r.Slimmed = &Slimmed{Total: total, Task: total + cost.PerTask(outcome.After, request.Tasks).Tokens}
	if len(outcome.Destinations) == 0 {
		return
	}
	saved := r.Start.Tokens - outcome.After.StartTokens()
	for _, step := range r.Steps { // What slim takes out of the same file is not counted twice.
		taken := step.file.Tokens
		if after := outcome.After.Find(step.file.Path); after != nil && after.AtStart {
			taken -= after.Tokens
		}
		saved -= min(max(taken, 0), step.Tokens)
	}
	r.Steps = append(r.Steps, Step{
		Tokens: max(saved, 0), Command: display.Program(r.Folder) + " slim",
		What: "move text to where it loads when it is needed. Add --apply once you have seen the plan.",
	})
}
