package report

import (
	"fmt"
	"slices"
	"strconv"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/plan"
)

// run is sections that follow each other and are proposed for one place.
type run struct {
	moves  []slim.Move
	tokens int
	doubt  bool
}

// addMoves turns split's proposal for a file into steps. A run that saves as much as all smaller ones together
// gets a move of its own, and split is left the rest.
func (p *planner) addMoves(file *rules.File, floor int) {
	source, err := slim.Open(p.ctx, p.Workspace, file.Path)
	if err != nil {
		return // move and split would refuse it too
	}
	runs, left := proposedRuns(source), 0
	for _, r := range runs {
		left += r.tokens
	}
	var made []slim.Move
	saved := 0
	// save tries further moves on top of those made, and gives what they add to the saving.
	save := func(moves []slim.Move) int {
		made = append(made, moves...)
		outcome, err := source.Prepare(p.ctx, made)
		if err != nil {
			made = made[:len(made)-len(moves)]
			return 0
		}
		step := p.StartTokens() - outcome.After.StartTokens() - saved
		saved += step
		return step
	}
	for ; len(runs) > 0 && runs[0].tokens >= floor && runs[0].tokens*2 >= left; runs = runs[1:] {
		args := p.moveArguments(source, runs[0], len(made) == 0)
		if args == nil {
			break
		}
		p.add(save(runs[0].moves), describe(source, runs[0]), append([]string{"move", p.argument(file)}, args...)...)
		p.taken[runs[0].moves[0].To], left = true, left-runs[0].tokens
	}
	if left < floor {
		return
	}
	var rest []slim.Move
	for _, r := range runs {
		rest = append(rest, r.moves...)
	}
	slices.SortFunc(rest, func(a, b slim.Move) int { return a.Part - b.Part })
	what := fmt.Sprintf("place %s elsewhere, by a plan that you review.", display.Count(len(rest), "section"))
	p.add(save(rest), what, "split", p.argument(file))
}

// proposedRuns gives the largest run first.
func proposedRuns(source *slim.Source) []run {
	proposal := plan.Propose(source)
	moves, _ := proposal.Moves(source) // a proposal always fits its source
	skipped := len(source.Parts) - len(proposal.Sections)
	var runs []run
	for i, move := range moves {
		if i == 0 || moves[i-1].To != move.To || moves[i-1].Part != move.Part-1 {
			runs = append(runs, run{})
		}
		last, entry := &runs[len(runs)-1], proposal.Sections[move.Part-skipped]
		last.moves, last.tokens, last.doubt = append(last.moves, move), last.tokens+entry.Tokens, last.doubt || entry.Review
	}
	largestFirst(runs, func(r run) int { return r.tokens })
	return runs
}

// moveArguments gives nil unless one move command does just this, and needs no review. Only in the first step on
// a file may it name a line, because that step shifts the lines.
func (p *planner) moveArguments(source *slim.Source, r run, first bool) []string {
	move := r.moves[0]
	whole := source.Subtree(move.Part) == move.Part+len(r.moves)
	if r.doubt || p.taken[move.To] || !whole && len(r.moves) > 1 {
		return nil
	}
	section := source.Parts[move.Part]
	args := []string{"--section", section.Title}
	if found, err := source.Find(section.Title, 0); err != nil || found != move.Part || display.Line(section.Title) != section.Title {
		if args = []string{"--line", strconv.Itoa(section.Line)}; !first {
			return nil
		}
	}
	if !whole {
		args = append(args, "--without-subsections")
	}
	args = append(args, "--to", move.To)
	for _, glob := range move.Paths {
		args = append(args, "--paths", glob)
	}
	return args
}

func describe(source *slim.Source, r run) string {
	move := r.moves[0]
	name := "the text before the first heading"
	if move.Part > 0 {
		name = `"` + display.Shorten(source.Parts[move.Part].Title, 40) + `"`
	}
	records := source.Markdown.Records()
	switch at := slices.IndexFunc(records, func(record markdown.Record) bool { return record.Section == move.Part-1 }); {
	case at >= 0 && len(move.Paths) == 0:
		return fmt.Sprintf("move the %s %s to a document.", records[at].Kind, name)
	case move.To == source.Name():
		return "scope this rule to the files that it is about."
	case len(move.Paths) == 0:
		return "move " + name + " to a document."
	}
	return "scope " + name + " to the files that it is about."
}
