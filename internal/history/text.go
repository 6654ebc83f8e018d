package history

import (
	"slices"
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
		fetch := strings.Replace(page.Command("fetch --unshallow"), "rulekeeper", "git", 1) // It takes -C too.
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
	points := slices.DeleteFunc(slices.Clone(h.Points), func(point Point) bool { return point.Change <= 0 })
	if len(points) == 0 {
		return
	}
	order.Sort(points, func(a, b Point) int { return b.Change - a.Change })
	var rows []display.Row
	for _, point := range points {
		name := short(point.Commit) + " " + point.Date
		rows = append(rows, display.Row{Value: point.Change, Name: name, Note: point.Subject})
	}
	page.Heading("The commits that added most", "")
	page.Chart(rows, rows[0].Value, maxRanked, "commit")
}

func (h *History) drawFiles(page *display.Page) {
	var rows []display.Row
	for _, file := range h.Files {
		now := "now " + display.Number(file.Tokens)
		if file.Tokens == 0 {
			now = "no longer at start"
		}
		if file.Added > 0 {
			note := display.Count(file.Commits, "commit") + ", " + now
			rows = append(rows, display.Row{Value: file.Added, Name: file.Path, Note: note})
		}
	}
	if len(rows) > 0 {
		page.Heading("The files that added most", "")
		page.Chart(rows, rows[0].Value, maxRanked, "file")
	}
}
