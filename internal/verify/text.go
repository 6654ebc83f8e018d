package verify

import (
	"fmt"

	"rulekeeper/internal/display"
)

// Draw writes the comparison for people. It leaves out the Problem, which is for standard error.
func (r *Report) Draw(page *display.Page) {
	table := display.Table{Title: "Start files", Columns: []string{"rulekeeper", "Claude Code", ""}}
	for _, file := range r.Files {
		table.Add(file.Path, file.cells()...)
	}
	if r.Total != nil && len(r.Files) > 1 {
		table.Add("All that both load", r.Total.cells()...)
	}
	page.Table(table)
	if r.Verdict == Unavailable {
		return
	}
	page.Blank()
	if r.Agree {
		page.Prose("", display.Green, "Claude Code ("+r.Model+") agrees on the files and their sizes.")
	} else {
		page.Prose("", display.Red, "Claude Code ("+r.Model+") disagrees. Where it does, trust Claude Code.")
	}
	if r.SuggestedTokenizer != "" {
		page.Prose("", display.Yellow, `Its counts match the other tokenizer. Set "tokenizer: `+r.SuggestedTokenizer+
			`" in .claude/rulekeeper.yaml.`)
	}
	free := r.Fit.Window - r.Fit.Start - r.Fit.Reserve
	sum := fmt.Sprintf("a 200k window: %s tokens without MCP tools, and a reserve of %s,",
		display.Number(r.Fit.Start), display.Number(r.Fit.Reserve))
	if r.Fit.Fits {
		page.Prose("", display.Green, "The start fits "+sum+" leave "+display.Number(free)+".")
	} else {
		page.Prose("", display.Red, "The start does not fit "+sum+" are "+display.Number(-free)+
			" too many. "+page.Command("report")+" shows what to move.")
	}
}

func (c Counts) cells() []string {
	faults := map[Status]string{OnlyHost: "not expected", OnlyOurs: "not loaded", Differs: "differs"}
	return []string{number(c.Estimate), number(c.Host), faults[c.Status]}
}

func number(tokens int) string {
	if tokens == 0 {
		return "-"
	}
	return display.Number(tokens)
}
