package report

import (
	"cmp"
	"context"
	"path/filepath"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim/plan"
	"rulekeeper/internal/workspace"
)

const (
	maxSteps = 3
	// maxProposals bounds the files that split is asked about.
	maxProposals = 12
	minSaving    = 20
)

// Step is a command that makes the start cheaper. No two steps concern the same text.
type Step struct {
	Tokens  int    `json:"tokens"` // that leave the start files
	What    string `json:"what"`
	Command string `json:"command"`

	rank int // Tokens, or less if it must follow a step that saves less
}

// planner finds steps by asking the commands what they would do.
type planner struct {
	*workspace.Workspace
	ctx     context.Context
	listing lint.Lister
	trees   map[string]*plan.Tree // by the folder that they are relative to
	dir     string                // the launch folder, from where the user is
	steps   []Step
	taken   map[string]bool // the files that the steps create
}

// bestSteps gives the steps that save most, or all of them.
func bestSteps(
	ctx context.Context, project *workspace.Workspace, listing lint.Lister, shared *rules.Project, options Options,
) []Step {
	p := &planner{
		Workspace: project, ctx: ctx, listing: listing, dir: filepath.ToSlash(options.Dir),
		steps: []Step{}, taken: map[string]bool{}, trees: map[string]*plan.Tree{},
	}
	var faulty, sound []*rules.File
	for _, file := range project.Start {
		if _, ignored := headers.IgnoredScope(project.Project, file); ignored {
			faulty = append(faulty, file)
		} else if isMarkdown(file) && project.InRepository(file.Path) {
			sound = append(sound, file)
		}
	}
	p.addRepairs(faulty, shared)
	largestFirst(sound, func(file *rules.File) int { return file.Tokens })
	for i, file := range sound {
		floor := minSaving
		if len(p.steps) >= maxSteps && !options.All {
			floor = p.steps[maxSteps-1].rank + 1
		}
		if file.Tokens < floor || i == maxProposals && !options.All {
			break
		}
		p.addMoves(file, floor)
	}
	if options.All {
		return p.steps
	}
	return p.steps[:min(len(p.steps), maxSteps)]
}

// add takes a step whose Command is what follows the program's name and its -C.
func (p *planner) add(step Step) {
	step.Command, step.rank = display.Program(p.dir)+" "+step.Command, cmp.Or(step.rank, step.Tokens)
	if step.Tokens > 0 && display.Line(step.Command) == step.Command { // a control character would not survive being shown
		p.steps = append(p.steps, step)
		largestFirst(p.steps, func(step Step) int { return step.rank })
	}
}

func (p *planner) argument(file *rules.File) string { return display.PathWord(p.Show(file.Path)) }

// addRepairs covers the rules whose patterns the host ignores. A plain fix repairs all the shared ones at once.
func (p *planner) addRepairs(faulty []*rules.File, shared *rules.Project) {
	if len(faulty) == 0 {
		return
	}
	paths := make([]string, len(faulty))
	for i, file := range faulty {
		paths[i] = file.Path
	}
	repairs, _ := checks.On(p.Project, p.Config).Fixes(p.ctx, paths, p.listing) // Without them there is no such step.
	texts := map[string]string{}
	for _, repair := range repairs {
		texts[repair.Path] = repair.After
	}
	after, err := p.With(texts)
	if err != nil {
		return
	}
	var together []*rules.File
	total := 0
	for _, file := range faulty {
		switch repaired := after.Find(file.Path); {
		case texts[file.Path] == "":
			if fault, _ := headers.IgnoredScope(p.Project, file); len(fault.Edits) == 0 {
				p.add(Step{
					Tokens: file.Tokens, What: "repair the header of " + p.Show(file.Path) + " by hand, as " + fault.Cause + ".",
					Command: "check " + p.argument(file),
				})
			}
		case repaired == nil || repaired.AtStart:
		case shared.Find(file.Path) != nil:
			together, total = append(together, file), total+file.Tokens
		default:
			p.addRepair(file)
		}
	}
	if len(together) == 1 {
		p.addRepair(together[0])
	} else {
		p.add(Step{
			Tokens: total, What: "repair the headers of " + display.Count(len(together), "rule") +
				" whose scope Claude Code ignores.", Command: "fix",
		})
	}
}

func (p *planner) addRepair(file *rules.File) {
	p.add(Step{
		Tokens: file.Tokens, What: "repair a header whose scope Claude Code ignores.", Command: "fix " + p.argument(file),
	})
}
