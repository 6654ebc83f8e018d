package history

import (
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/order"
)

const (
	maxMonths = 18
	maxRanked = 5
)

// Draw writes the history for people.
func (h *History) Draw(page *display.Page) {
	switch {
	case h.Commits == 0:
		page.Prose("", display.Plain,
			"There are no commits yet. "+page.Command("report")+" measures the files as they are.")
		return
	case len(h.Points) == 0:
		page.Prose("", display.Plain, "No committed file loads at start, in "+display.Count(h.Commits, "commit")+".")
	default:
		page.Heading("The committed files load "+display.Count(h.Tokens, "token")+" at every start",
			display.Count(h.Commits, "commit")+" read")
		h.drawMonths(page)
	}
	if h.Shallow {
		fetch := strings.Replace(page.Command("fetch --unshallow"), display.Program("."), "git", 1) // It takes -C too.
		page.Prose("", display.Yellow, "This is a shallow clone, so older commits are missing. "+fetch+" gets them.")
	}
	h.drawCommits(page)
	h.drawFiles(page)
}

// drawMonths skips months evenly when there are too many, and always ends with the last.
func (h *History) drawMonths(page *display.Page) {
	stride := (len(h.Months) + maxMonths - 1) / maxMonths
	if page.Whole {
		stride = 1
	}
	peak := 0
	for _, month := range h.Months {
		peak = max(peak, month.Tokens)
	}
	cells := min(max(page.Width-32, 8), 48)
	before := -1
	for i, month := range h.Months {
		if (len(h.Months)-1-i)%stride != 0 {
			continue
		}
		lead := display.Plain.Span("  " + month.Month + " " + display.Figure(display.Number(month.Tokens)))
		change := ""
		if before >= 0 && month.Tokens != before {
			change = " " + display.Signed(month.Tokens-before)
		}
		page.Spans(lead, display.Cyan.Span(display.Bar(month.Tokens, peak, cells)), display.Dim.Span(change))
		before = month.Tokens
	}
}

func (h *History) drawCommits(page *display.Page) {
	chart := display.Chart{Title: "The commits that added most", Limit: maxRanked, Noun: "commit"}
	for _, point := range h.Points {
		if point.Change > 0 {
			chart.Add(display.Row{Value: point.Change, Name: short(point.Commit) + " " + point.Date, Note: point.Subject})
		}
	}
	order.Sort(chart.Rows, func(a, b display.Row) int { return b.Value - a.Value })
	page.Chart(chart)
}

func (h *History) drawFiles(page *display.Page) {
	chart := display.Chart{Title: "The files that added most", Limit: maxRanked, Noun: "file"}
	for _, file := range h.Files {
		now := "now " + display.Number(file.Tokens)
		if file.Tokens == 0 {
			now = "no longer at start"
		}
		if file.Added > 0 {
			chart.Add(display.Row{Value: file.Added, Name: file.Path, Note: display.Count(file.Commits, "commit") + ", " + now})
		}
	}
	page.Chart(chart)
}
