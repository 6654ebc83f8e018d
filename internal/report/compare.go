package report

import (
	"slices"

	"rulekeeper/internal/display"
)

// Comparison is the reports of several launch folders, in the order given.
type Comparison struct {
	Projects []*Report `json:"projects"`
}

// Draw sets the folders side by side, one to a row so that any number fits, the dearest first.
func (c Comparison) Draw(page *display.Page) {
	const barCells = 8
	projects := slices.Clone(c.Projects)
	largestFirst(projects, func(r *Report) int { return r.Total })
	table := [][]string{{"Files", "Lists", "Start", "Of 200k", "Ceiling", "Savings"}}
	names := display.Cells("Folder")
	for _, r := range projects {
		small := r.Windows[0]
		table = append(table, []string{
			display.Number(r.Start.Tokens), display.Number(r.Total - r.Start.Tokens), display.Number(r.Total),
			display.Percent(small.Tokens, small.Available), display.Number(r.Ceiling), display.Number(saving(r.Steps)),
		})
		names = max(names, display.Cells(display.Line(r.short(r.Folder))))
	}
	lines := alignRight(table)
	if !page.Whole {
		names = min(names, max(page.Width-len(lines[0])-barCells-1, barCells))
	}
	page.Verbatim("", display.Bold, display.Pad("Folder", names+1+barCells)+lines[0])
	for i, r := range projects {
		style := display.Plain
		if !r.Windows[0].Fits {
			style = display.Red
		}
		name := display.Pad(display.ClipPath(display.Line(r.short(r.Folder)), names), names)
		bar := display.Pad(display.Bar(r.Total, projects[0].Total, barCells), barCells)
		page.Spans(display.Plain.Span(name+" "), display.Cyan.Span(bar), style.Span(lines[i+1]))
	}
	for _, r := range projects {
		if !r.Windows[0].Fits {
			page.Prose("", display.Red, r.Folder+" cannot fit a 200k window.")
		}
		for _, warning := range r.Warnings {
			page.Prose("", display.Yellow, r.Folder+": "+warning)
		}
	}
}

func alignRight(table [][]string) []string {
	lines := make([]string, len(table))
	for column := range table[0] {
		width := 0
		for _, row := range table {
			width = max(width, len(row[column]))
		}
		for i, row := range table {
			lines[i] += display.PadLeft(row[column], width+2)
		}
	}
	return lines
}
