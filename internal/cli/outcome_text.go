package cli

import (
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
)

// when says what loads a destination.
func (d destination) when() string {
	var ways []string
	for i, values := range [][]string{d.Paths, d.Before, d.Keywords} {
		if len(values) > 0 {
			ways = append(ways, []string{"for ", "before ", "at the words "}[i]+strings.Join(values, ", "))
		}
	}
	return strings.Join(ways, "; ")
}

func (o *outcome) Draw(page *display.Page) {
	page.Raw(o.Diff)
	// What a person asked for is answered in full, and a proposal on one screen.
	page.Whole = page.Whole || o.options.needsReach || !o.plan.IsWhole()
	if o.plan.IsWhole() {
		o.drawScreen(page)
	} else {
		o.drawMoves(page)
	}
	drawSome(page, o.Unreached, 2, "order", func(order planner.Order) {
		page.Linef("%s:%d: an order is out of reach in %s, as %s: %s",
			order.File, order.Line, order.To, order.Why, display.Shorten(order.Text, 80))
	})
	if len(o.Gitignore) > 0 {
		page.Linef(".gitignore gains %s for the new files.", display.Count(len(o.Gitignore), "line"))
	}
	if len(o.Repaired) > 0 {
		page.Prose("", display.Plain, "Links follow the text in "+strings.Join(o.Repaired, ", "))
	}
	drawSome(page, o.Notes, 2, "note", func(note string) { page.Linef("%s", note) })
	drawSome(page, o.Referrers, 1, "such line", func(by slim.Referrer) {
		page.Linef("%s:%d refers to %q, now in %s", by.Path, by.Line, by.Section, by.MovedTo)
	})
	if o.options.target > 0 && o.Total.After > o.options.target {
		page.Linef("The start stays over %s: the rest cannot leave it.", display.Count(o.options.target, "token"))
	}
	switch {
	case o.Applied:
		page.Linef("Backup: %s", o.Backup)
	case o.refused:
		page.Linef("Nothing was changed. Give each order a trigger or leave it where it is, or else add --force.")
	case !o.options.apply && len(o.Destinations) > 0:
		o.drawCommands(page)
	case !o.options.apply && o.options.target == 0 && slices.ContainsFunc(o.plan.Moves, isAlternative):
		page.Verbatim("To leave more on request: ", display.Green, page.Command("slim --to TOKENS"))
		page.Verbatim("To place it yourself:     ", display.Green, page.Command("split > plan.yaml"))
	}
}

func isAlternative(move planner.Move) bool { return move.Off && move.Refused == "" }

// drawSome draws the first items of a list, and counts the others.
func drawSome[T any](page *display.Page, items []T, limit int, noun string, draw func(T)) {
	shown, rest := display.Cap(page, items, limit)
	for _, item := range shown {
		draw(item)
	}
	if rest != nil {
		page.Spans(display.Dim.Span("  and " + display.Count(len(rest), "more "+noun) + "; --all shows them"))
	}
}

func (o *outcome) drawMoves(page *display.Page) {
	if len(o.Destinations) == 0 {
		page.Linef("The plan keeps every section where it is.")
	}
	for _, to := range o.Destinations {
		loads := ""
		if to.when() != "" {
			loads = ", which loads " + to.when()
		}
		page.Linef("%s %s (%s) to %s%s", wording(!o.Applied, "Moved", "Would move"),
			display.Count(to.Sections, "section"), display.Count(to.Tokens, "token"), to.Path, loads)
	}
	page.Linef("Start files: %s → %s", display.Number(o.Start.Before), display.Count(o.Start.After, "token"))
	if o.Map.Before != o.Map.After {
		page.Linef("Rule map: %s → %s", display.Number(o.Map.Before), display.Count(o.Map.After, "token"))
	}
}

// saved is negative where the map costs a task more than the moves spare it.
func saved(figure cost.Change) string {
	if figure.After > figure.Before {
		return "-" + strings.TrimPrefix(display.Percent(figure.After-figure.Before, figure.Before), "<")
	}
	return display.Percent(figure.Before-figure.After, figure.Before)
}

func (o *outcome) drawScreen(page *display.Page) {
	if len(o.Destinations) == 0 {
		page.Linef("Nothing to move. The start has %s.", display.Count(o.Total.Before, "token"))
	} else {
		costs := display.Table{Title: "Tokens", Columns: []string{"Before", "After", "Saved"}}
		for i, figure := range []cost.Change{o.Total, o.Task} {
			if figure.Before > 0 {
				costs.Add([]string{"Every start", "A task, with its start"}[i], display.Number(figure.Before),
					display.Number(figure.After), saved(figure))
			}
		}
		page.Table(costs)
	}
	var triggered, onRequest []destination
	for _, to := range o.Destinations {
		if to.OnRequest {
			onRequest = append(onRequest, to)
		} else {
			triggered = append(triggered, to)
		}
	}
	row := func(tokens int, name, remark string) {
		lead := display.PadLeft(display.Number(tokens), 8) + "  "
		if remark != "" {
			name += " "
		}
		page.Spans(display.Plain.Span(lead+name), display.Cyan.Span(clipped(page, remark, lead+name)))
	}
	if len(triggered) > 0 {
		page.Heading(wording(!o.Applied, "Moved", "Moves"), "each loads when it is needed")
	}
	drawSome(page, triggered, 4, "rule", func(to destination) {
		row(to.Tokens, to.Path, to.when())
		if indent := display.Pad("", 10); to.Why != "" {
			page.Spans(display.Dim.Span(indent + clipped(page, to.Why, indent)))
		}
	})
	if len(o.Stays) > 0 {
		page.Heading("Stays at start", "")
	}
	drawSome(page, o.Stays, 3, "reason", func(stay planner.Stay) { row(stay.Tokens, stay.Why, "") })
	if len(onRequest) > 0 {
		page.Heading("On request", "the map or a pointer says when to read each")
	}
	page.Whole = page.Whole || o.options.target > 0 // To reach a size, orders may be among these.
	drawSome(page, onRequest, 2, "file", func(to destination) { row(to.Tokens, to.Path, to.when()) })
	page.Blank()
}

// clipped shortens a text to the rest of a line.
func clipped(page *display.Page, text, before string) string {
	if page.Whole {
		return text
	}
	return display.Clip(display.Line(text), max(page.Width-display.Cells(before), 10))
}

func (o *outcome) drawCommands(page *display.Page) {
	target := ""
	if o.options.target > 0 {
		target = " --to " + strconv.Itoa(o.options.target)
	}
	page.Verbatim("To apply this:    ", display.Green, page.Command("slim --apply"+target))
	page.Verbatim("To edit it first: ", display.Green, page.Command("split"+target+" > plan.yaml"))
}
