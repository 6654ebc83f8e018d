package report

import (
	"slices"

	"rulekeeper/internal/display"
	"rulekeeper/internal/order"
)

// Comparison is the reports of several launch folders, in the order given.
type Comparison struct {
	Projects []*Report `json:"projects"`
}

// Draw sets the folders side by side, one to a row so that any number fits, the dearest first.
func (c Comparison) Draw(page *display.Page) {
	projects := order.Sorted(slices.Values(c.Projects), func(a, b *Report) int { return b.Total - a.Total })
	table := display.Table{Title: "Folder", Columns: []string{"Files", "Lists", "Start", "Of 200k", "Ceiling", "Savings"}}
	for _, r := range projects {
		small := r.Windows[0]
		table.Add(r.short(r.Folder),
			display.Number(r.Start.Tokens), display.Number(r.Total-r.Start.Tokens), display.Number(r.Total),
			display.Percent(small.Tokens, small.Available), display.Number(r.Ceiling), display.Number(saving(r.Steps)))
	}
	page.Table(table)
	for _, r := range projects {
		if !r.Windows[0].Fits {
			page.Prose("", display.Red, r.Folder+" cannot fit a 200k window.")
		}
		for _, warning := range r.Warnings {
			page.Prose("", display.Yellow, r.Folder+": "+warning)
		}
	}
}
