package explain

import (
	"cmp"
	"fmt"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/order"
)

const maxNames = 8

// Draw writes the answer for people. Files that load the same rules are shown together.
func (a Answer) Draw(page *display.Page) {
	var groups [][]Target
	index := map[string]int{}
	for _, target := range a.Targets {
		key := fmt.Sprint(target.Outside, target.Loads)
		if target.Folder || target.Instruction != nil || target.Kind != Path {
			key = string(target.Kind) + " " + target.Path
		}
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], target)
	}
	order.Sort(groups, func(a, b []Target) int { return b[0].Tokens - a[0].Tokens })
	for _, group := range groups {
		drawGroup(page, group)
	}
	if a.Tokens > 0 {
		const sum = "In all, %s on top of the %s of the start files."
		page.Heading(fmt.Sprintf(sum, display.Count(a.Tokens, "token"), display.Number(a.Start)), "")
	}
}

func drawGroup(page *display.Page, group []Target) {
	target := group[0]
	page.Heading(target.title(), "")
	var others []string
	for _, other := range group[1:] {
		others = append(others, other.title())
	}
	for _, other := range page.Capped(others, maxNames) {
		page.Verbatim("", display.Bold, other)
	}
	switch {
	case target.Instruction != nil:
		target.Instruction.draw(page)
		if len(target.Loads) > 0 {
			page.Prose("  ", display.Plain, "Touching this file itself loads:")
		}
	case target.Outside:
		page.Prose("  ", display.Plain, "No rule loads for a path that lies or leads outside the launch folder.")
	case len(target.Loads) == 0:
		page.Prose("  ", display.Plain, "Nothing loads beyond the start files.")
		page.Prose("  ", display.Yellow, target.doubt)
	}
	width := 0
	for _, load := range target.Loads {
		width = max(width, display.Cells(display.Line(load.Path)))
	}
	for _, load := range target.Loads {
		cost := display.Figure(display.Number(load.Tokens)) + " "
		note := load.note(target.Folder)
		if len(cost)+width+2+display.Cells(note) <= page.Width {
			page.Verbatim(cost+display.Pad(display.Line(load.Path), width)+"  ", display.Dim, note)
		} else {
			page.Verbatim(cost, display.Plain, load.Path)
			page.Prose(display.Pad("", len(cost)+2), display.Dim, note)
		}
	}
}

func (t Target) title() string {
	if t.Kind == Prompt {
		return `"` + display.Shorten(strings.Join(strings.Fields(t.Path), " "), 70) + `"`
	}
	title := t.Path
	if t.Folder {
		title += "/"
	}
	if t.Kind == Path && !t.Exists {
		title += " (does not exist)"
	}
	return title
}

func (l Load) note(ofFolder bool) string {
	note := cmp.Or(l.lead, "matches ") + l.Pattern
	if l.Pattern == "" {
		note = "covers its folder"
	}
	if l.Files > 0 {
		note += ", " + display.Count(l.Files, "file")
	} else if ofFolder {
		note += ", any new file"
	}
	if l.Cut {
		note += "; cut short with a 200k window"
	}
	return note
}

func (i *Instruction) draw(page *display.Page) {
	if i.Tokens == 0 {
		page.Prose("  ", display.Yellow, i.Why)
		return
	}
	page.Prose("  ", display.Plain, display.Count(i.Tokens, "token")+". "+i.Why)
	for _, fault := range i.Faults {
		page.Prose("  ", display.Yellow, fault)
	}
	for _, pattern := range i.Patterns {
		page.Verbatim("    "+pattern.Pattern+"  ", display.Dim, "("+display.Count(pattern.Files, "file")+")")
	}
	if len(i.Covers) > 0 {
		page.Prose("  ", display.Plain, "It covers "+display.Count(len(i.Covers), "file")+":")
		for _, name := range page.Capped(i.Covers, maxNames) {
			page.Linef("    %s", name)
		}
	} else if i.coversNothing {
		page.Prose("  ", display.Yellow, "It covers no file in the repository.")
	}
}
