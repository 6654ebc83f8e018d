package report

import (
	"context"
	"slices"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
	"rulekeeper/internal/workspace"
)

// Step is a command that makes the start cheaper. No two steps concern the same text.
type Step struct {
	Tokens  int    `json:"tokens"` // that leave the start files
	What    string `json:"what"`
	Command string `json:"command"`
}

// Slimmed is the start and a task after slim --apply.
type Slimmed struct {
	Total int `json:"total"`
	Task  int `json:"task"`
}

// addRepairs names the commands that check names for the start files whose scope the host ignores.
func (r *Report) addRepairs(ctx context.Context, project *workspace.Workspace, listing lint.Lister) {
	var faulty []string
	for _, file := range r.Start.Files {
		if file.faulty {
			faulty = append(faulty, project.Abs(file.Path))
		}
	}
	if len(faulty) == 0 {
		return
	}
	options := lint.Options{Paths: faulty, Lister: listing, OnlyFixing: true, NoBaseline: true}
	result, err := checks.On(project.Project, project.Config).Run(ctx, options)
	r.warn("Repairs may be missing", err)
	for _, finding := range result.Findings {
		file := project.Find(finding.Path)
		if finding.Check != headers.ScopeIgnored || !slices.Contains(faulty, file.Path) {
			continue
		}
		faulty = slices.DeleteFunc(faulty, func(path string) bool { return path == file.Path })
		step := Step{Tokens: file.Tokens, What: "repair a header whose scope Claude Code ignores.", Command: "fix "}
		if len(finding.Edits) == 0 {
			step.What = "repair a header by hand, as " + finding.Cause + "."
			step.Command = "check "
		}
		step.Command = display.Program(r.Folder) + " " + step.Command + display.PathWord(project.Show(file.Path))
		r.Steps = append(r.Steps, step)
	}
	largestFirst(r.Steps, func(step Step) int { return step.Tokens })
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
	if len(outcome.Destinations) > 0 {
		r.Steps = append(r.Steps, Step{
			Tokens: r.Start.Tokens - outcome.After.StartTokens(), Command: display.Program(r.Folder) + " slim",
			What: "move text to where it loads when it is needed. Add --apply once you have seen the plan.",
		})
	}
}
