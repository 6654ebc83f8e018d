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
}

// addMoves turns split's proposal for a file into steps. A run that saves as much as all smaller ones together
// gets a move of its own, and split is left the rest.
func (p *planner) addMoves(file *rules.File, floor int) {
	files, err := p.listing()
	if err != nil {
		return // move and split would refuse, here and below
	}
	source, err := slim.Open(p.Workspace, files, file.Path)
	if err != nil {
		return
	}
	runs, left := p.proposedRuns(source), 0
	for _, r := range runs {
		left += r.tokens
	}
	var made []slim.Move
	start, rank := p.StartTokens(), file.Tokens
	// try adds a step for further moves on top of those made, unless they would be refused.
	try := func(moves []slim.Move, what, command string) bool {
		all := slices.SortedFunc(slices.Values(slices.Concat(made, moves)),
			func(a, b slim.Move) int { return a.Part - b.Part })
		outcome, err := source.Prepare(p.ctx, all)
		if err != nil {
			return false
		}
		saving := start - outcome.After.StartTokens()
		made, start, rank = all, start-saving, min(rank, saving)
		p.add(Step{saving, what, command, rank})
		for _, move := range moves {
			p.taken[move.To] = true
		}
		return true
	}
	refused := false
	for ; len(runs) > 0 && runs[0].tokens >= floor && (runs[0].tokens*2 >= left || refused); runs = runs[1:] {
		options := p.moveOptions(source, runs[0], len(made) == 0)
		if options == "" {
			break
		}
		refused = !try(runs[0].moves, describe(source, runs[0]), "move "+p.argument(file)+options) || refused
		left -= runs[0].tokens
	}
	if left < floor || refused { // split would propose what was refused as well
		return
	}
	var rest []slim.Move
	for _, r := range runs {
		rest = append(rest, r.moves...)
	}
	try(rest, fmt.Sprintf("place %s elsewhere, by a plan that you review.", display.Count(len(rest), "section")),
		"split "+p.argument(file))
}

// proposedRuns gives the largest run first.
func (p *planner) proposedRuns(source *slim.Source) []run {
	if p.trees[source.Base] == nil {
		p.trees[source.Base] = plan.NewTree(source.BaseFiles)
	}
	moves, _ := plan.Propose(source, p.trees[source.Base]).Moves(source) // a proposal always fits its source
	var runs []run
	for i, move := range moves {
		if i == 0 || moves[i-1].To != move.To || moves[i-1].Part != move.Part-1 {
			runs = append(runs, run{})
		}
		last := &runs[len(runs)-1]
		last.moves, last.tokens = append(last.moves, move), last.tokens+source.Tokens(move.Part)
	}
	largestFirst(runs, func(r run) int { return r.tokens })
	return runs
}

// moveOptions gives nothing unless one move command does just this. Only in the first step on a file may it name
// a line, because that step shifts the lines.
func (p *planner) moveOptions(source *slim.Source, r run, first bool) string {
	move := r.moves[0]
	whole := source.Subtree(move.Part) == move.Part+len(r.moves)
	if p.taken[move.To] || !whole && len(r.moves) > 1 {
		return ""
	}
	section := source.Parts[move.Part]
	options := " --section " + display.Word(section.Title)
	if found, err := source.Find(section.Title, 0); err != nil || found != move.Part ||
		display.Line(section.Title) != section.Title {
		if options = " --line " + strconv.Itoa(section.Line); !first {
			return ""
		}
	}
	if !whole {
		options += " --without-subsections"
	}
	options += " --to " + display.Word(move.To)
	for _, glob := range move.Paths {
		options += " --paths " + display.Word(glob)
	}
	return options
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
