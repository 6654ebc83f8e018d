package report

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/display"
	"rulekeeper/internal/explain"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const (
	maxSteps = 3
	// maxProposals bounds the files that split is asked about, as each answer takes a pass over the repository's list.
	maxProposals = 12
	minSaving    = 20
)

// Step is a command that makes the start cheaper. No two steps concern the same text.
type Step struct {
	Tokens  int    `json:"tokens"` // that leave the start files
	What    string `json:"what"`
	Command string `json:"command"`
}

// planner finds steps by asking the commands what they would do.
type planner struct {
	*workspace.Workspace
	ctx   context.Context
	dir   string // the launch folder, from where the user is
	steps []Step
	taken map[string]bool // the files that the steps create
}

// bestSteps gives the steps that save most, or all of them.
func bestSteps(ctx context.Context, project *workspace.Workspace, listing checks.Listing, shared []*rules.File, options Options) []Step {
	p := &planner{Workspace: project, ctx: ctx, dir: filepath.ToSlash(options.Dir), steps: []Step{}, taken: map[string]bool{}}
	var faulty, sound []*rules.File
	for _, file := range project.Start {
		if _, ignored := explain.IgnoredScope(file); ignored {
			faulty = append(faulty, file)
		} else if isMarkdown(file) && project.InRepository(file.Path) {
			sound = append(sound, file)
		}
	}
	p.addRepairs(faulty, shared, listing)
	largestFirst(sound, func(file *rules.File) int { return file.Tokens })
	for i, file := range sound {
		floor := minSaving
		if len(p.steps) >= maxSteps && !options.All {
			floor = p.steps[maxSteps-1].Tokens + 1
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

func (p *planner) add(tokens int, what string, args ...string) {
	if p.dir != "." {
		args = append([]string{"-C", p.dir}, args...)
	}
	command := "rulekeeper"
	for _, arg := range args {
		command += " " + display.Word(arg)
	}
	if tokens > 0 && display.Line(command) == command { // a control character would not survive being shown
		p.steps = append(p.steps, Step{tokens, what, command})
		largestFirst(p.steps, func(step Step) int { return step.Tokens })
	}
}

// argument keeps a path from being taken for a flag.
func (p *planner) argument(file *rules.File) string {
	if shown := p.Show(file.Path); !strings.HasPrefix(shown, "-") {
		return shown
	}
	return "./" + p.Show(file.Path)
}

// addRepairs covers the rules whose patterns the host ignores. A plain fix repairs all the shared ones at once.
func (p *planner) addRepairs(faulty, shared []*rules.File, listing checks.Listing) {
	if len(faulty) == 0 {
		return
	}
	paths := make([]string, len(faulty))
	for i, file := range faulty {
		paths[i] = file.Path
	}
	repairs, _ := checks.Repairs(p.ctx, p.Project, p.Config, checks.Options{Paths: paths, Listing: listing}) // those found hold all the same
	texts := map[string]string{}
	for _, repair := range repairs {
		texts[repair.Path] = string(repair.After)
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
			if fault, _ := explain.IgnoredScope(file); !fault.Fixable {
				p.add(file.Tokens, "repair the header of "+p.Show(file.Path)+" by hand, as "+fault.Cause+".", "check", p.argument(file))
			}
		case repaired == nil || repaired.AtStart:
		case slices.Contains(shared, file):
			together, total = append(together, file), total+file.Tokens
		default:
			p.addRepair(file)
		}
	}
	if len(together) == 1 {
		p.addRepair(together[0])
	} else {
		p.add(total, "repair the headers of "+display.Count(len(together), "rule")+" whose scope Claude Code ignores.", "fix")
	}
}

func (p *planner) addRepair(file *rules.File) {
	p.add(file.Tokens, "repair a header whose scope Claude Code ignores.", "fix", p.argument(file))
}
