package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rules/trigger"
)

// How many rows of each kind keep a typical report to one screen.
const (
	maxFiles     = 8
	maxSections  = 3
	maxScoped    = 3
	maxTriggered = 8
	maxRepairs   = 2
	maxAgents    = 2
)

// Draw writes the report for people. All bars of tokens share one scale.
func (r *Report) Draw(page *display.Page) {
	files := r.fileRows()
	lists := r.listRows()
	scoped := r.scopedRows()
	full := 0
	for _, row := range slices.Concat(files, lists, scoped) {
		full = max(full, row.Value)
	}
	page.Heading("Every start loads "+display.Count(r.Total, "token"), "")
	for _, window := range r.Windows {
		window.draw(page, r.Total)
	}
	r.drawVerdict(page)
	if len(files) > 0 {
		page.Heading("Instruction files", display.Count(r.Start.Tokens, "token")+" in "+display.Count(len(files), "file"))
		page.Chart(files, full, maxFiles, "file")
	}
	if sections := r.sectionRows(page.Whole); len(sections) > 0 {
		page.Heading("Their largest sections", "")
		page.Chart(sections, full, maxSections, "section")
	}
	if len(lists) > 0 {
		page.Heading("Lists and frames", display.Count(r.Total-r.Start.Tokens, "token"))
		page.Chart(lists, full, len(lists), "list")
	}
	if len(scoped) > 0 {
		ceiling := "ceiling " + display.Count(r.Ceiling, "token") + " if all load"
		page.Heading("On demand", display.Count(len(scoped), "scoped rule")+"; "+ceiling)
		page.Chart(scoped, full, maxScoped, "rule")
	}
	r.drawTriggers(page)
	r.drawTask(page, full)
	r.drawAgents(page)
	r.drawSteps(page)
}

func (w Window) name() string {
	if w.Size%1_000_000 == 0 {
		return strconv.Itoa(w.Size/1_000_000) + "M"
	}
	return strconv.Itoa(w.Size/1000) + "k"
}

func (w Window) draw(page *display.Page, total int) {
	const cells = 10
	style := display.Green
	if !w.Fits {
		style = display.Red
	} else if w.Tokens*3 > w.Available {
		style = display.Yellow
	}
	share := fmt.Sprintf("of the %s free in a %s window", display.Number(w.Available), w.name())
	if display.Percent(w.Tokens, w.Available) != display.Percent(total, w.Available) {
		share += " (shorter skill list)"
	}
	percent := display.Figure(display.Percent(w.Tokens, w.Available))
	if page.Markdown {
		page.Prose("", style, percent+share+".")
		return
	}
	bar := display.Bar(w.Tokens, w.Available, cells)
	rest := display.Dim.Span(strings.Repeat("·", cells-display.Cells(bar)))
	page.Spans(display.Plain.Span(percent), style.Span(bar), rest, display.Plain.Span(" "+share))
}

func (r *Report) drawVerdict(page *display.Page) {
	if !r.Windows[1].Fits {
		page.Prose("", display.Red, "This cannot fit a 200k window, nor a 1M one: conversations fail to start.")
	} else if !r.Windows[0].Fits {
		page.Prose("", display.Red, "This cannot fit a 200k window, where conversations and subagents fail to start.")
	}
	counted := "The instruction files"
	if r.Start.Shared != r.Start.Tokens {
		counted = "The project's own files"
	}
	switch budget := display.Number(r.Start.Budget); {
	case len(r.Start.Files) == 0:
		page.Prose("", display.Plain, "No instruction file loads at start.")
	case r.Start.Shared > r.Start.Budget:
		excess := display.Number(r.Start.Shared - r.Start.Budget)
		page.Prose("", display.Red, counted+" are "+excess+" over their budget of "+budget+".")
	default:
		share := display.Percent(r.Start.Shared, r.Start.Budget)
		page.Prose("", display.Plain, counted+" use "+share+" of their budget of "+budget+".")
	}
	page.Prose("", display.Dim, "rulekeeper cannot see what MCP servers and other hooks add to that.")
	for _, warning := range r.Warnings {
		page.Prose("", display.Yellow, warning)
	}
}

// short writes a path in the home folder with a tilde.
func (r *Report) short(name string) string {
	if rest, ok := strings.CutPrefix(name, r.home+"/"); ok && r.home != "" {
		return "~/" + rest
	}
	return name
}

func (r *Report) fileRows() []display.Row {
	var rows []display.Row
	for _, file := range r.Start.Files {
		rows = append(rows, display.Row{Value: file.Tokens, Name: r.short(file.Path), Note: file.Why, Warn: file.faulty})
	}
	return rows
}

func (r *Report) sectionRows(all bool) []display.Row {
	var rows []display.Row
	for _, section := range r.Sections {
		if len(rows) == maxSections && !all {
			break
		}
		row := display.Row{Value: section.Tokens, Name: cmp.Or(section.Heading, "(no heading)"), Warn: section.Record != ""}
		row.Note = fmt.Sprintf("%s:%d", display.ClipPath(path.Base(section.Path), 26), section.Line)
		if all {
			row.Note = fmt.Sprintf("%s:%d", r.short(section.Path), section.Line)
		} else {
			row.Name = display.Clip(row.Name, 26)
		}
		if row.Warn {
			row.Note = fmt.Sprintf("%s, %s of %s", section.Record, display.Percent(section.Tokens, section.fileTokens), row.Note)
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *Report) listRows() []display.Row {
	var rows []display.Row
	add := func(listing Listing, name, note string) {
		if listing.Tokens > 0 {
			rows = append(rows, display.Row{Value: listing.Tokens, Name: name, Note: note, Warn: listing.NamesOnly > 0})
		}
	}
	skills := r.Listings.Skills
	note := "names and descriptions"
	if skills.NamesOnly > 0 {
		note = "no room to describe " + display.Number(skills.NamesOnly)
	}
	add(skills, display.Count(skills.Entries, "skill"), note)
	add(r.Listings.Agents, display.Count(r.Listings.Agents.Entries, "agent"), "names, descriptions and tools")
	add(r.Map, "map of "+display.Count(r.Map.Entries, "rule"), "sent by rulekeeper's hook")
	add(Listing{Tokens: r.Frames}, "frames", "the lines that introduce each file")
	add(Listing{Tokens: r.Style.Tokens}, "output style", r.Style.Name)
	largestFirst(rows, func(row display.Row) int { return row.Value })
	return rows
}

func (r *Report) scopedRows() []display.Row {
	var rows []display.Row
	for _, rule := range r.Scoped {
		note := cmp.Or(strings.Join(rule.Patterns, ", "), "its folder")
		if rule.OnRequest {
			note = "on request"
		} else if rule.namesOnlyItself {
			note = "its triggers"
		}
		rows = append(rows, display.Row{Value: rule.Tokens, Name: r.short(rule.Path), Note: note})
	}
	return rows
}

func (r *Report) drawTriggers(page *display.Page) {
	waiting := slices.DeleteFunc(slices.Clone(r.Scoped), func(rule Scoped) bool {
		return len(rule.Before)+len(rule.Keywords) == 0
	})
	for i, rule := range waiting {
		if i == 0 {
			page.Heading("Triggers", display.Count(len(waiting), "rule"))
		}
		if i == maxTriggered && !page.Whole {
			page.Prose("  ", display.Dim, "and "+display.Number(len(waiting)-i)+" more (--all lists them)")
			return
		}
		triggers := trigger.Set{Before: rule.Before, Keywords: rule.Keywords}
		page.Prose("  ", display.Plain, r.short(rule.Path)+": "+triggers.Describe())
	}
}

func (r *Report) drawTask(page *display.Page, full int) {
	if len(r.Task.Rules) == 0 {
		return
	}
	page.Heading("A task loads "+display.Count(r.Task.Tokens, "token"),
		"with the start, on average over "+display.Count(r.Task.Commits, "commit"))
	var rows []display.Row
	for _, rule := range r.Task.Rules {
		note := "in " + display.Percent(rule.Tasks, max(r.Task.Commits, 1)) + " of tasks"
		rows = append(rows, display.Row{Value: rule.Average, Name: r.short(rule.Path), Note: note})
	}
	page.Chart(rows, full, maxScoped, "rule")
}

func (r *Report) drawAgents(page *display.Page) {
	if len(r.Agents) == 0 {
		return
	}
	var rows []display.Row
	for _, agent := range r.Agents {
		if len(rows) == maxAgents && !page.Whole {
			break
		}
		note := "own prompt " + display.Number(agent.Prompt)
		if agent.Preloads > 0 {
			note += ", skills " + display.Number(agent.Preloads)
		}
		if agent.Memory > 0 {
			note += ", memory " + display.Number(agent.Memory)
		}
		rows = append(rows, display.Row{Value: agent.Tokens, Name: agent.Name, Note: note})
	}
	remark := "each in a window of its own"
	if len(rows) < len(r.Agents) {
		remark = fmt.Sprintf("the largest %d of %d, %s", len(rows), len(r.Agents), remark)
	}
	page.Heading("Agents' starts", remark)
	page.Chart(rows, rows[0].Value, len(rows), "agent")
}

// drawSteps always ends with what slim would save.
func (r *Report) drawSteps(page *display.Page) {
	page.Heading("Next steps", "")
	slim := display.Program(r.Folder) + " slim"
	repairs := slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.Command == slim })
	for i, step := range repairs {
		if i == maxRepairs && !page.Whole {
			page.Prose("", display.Plain, "Save "+display.Number(saving(repairs[i:]))+" more with "+
				display.Count(len(repairs)-i, "further header")+". "+display.Program(r.Folder)+" fix repairs all that it can.")
			break
		}
		page.Prose("", display.Plain, "Save "+display.Number(step.Tokens)+": "+step.What)
		page.Verbatim("  ", display.Green, step.Command)
	}
	switch {
	case r.Slimmed == nil:
		page.Prose("", display.Yellow, slim+" has no plan, for the reason above.")
	case len(repairs) == len(r.Steps):
		page.Prose("", display.Plain, slim+" would save nothing: it finds no text that can safely move.")
	default:
		const saves = "slim would save %s at every start: from %s to %s, and a task from %s to %s. See its plan:"
		page.Prose("", display.Plain, fmt.Sprintf(saves, display.Count(r.Total-r.Slimmed.Total, "token"),
			display.Number(r.Total), display.Number(r.Slimmed.Total), display.Number(r.Task.Tokens),
			display.Number(r.Slimmed.Task)))
		page.Verbatim("  ", display.Green, slim)
	}
}

func saving(steps []Step) int {
	total := 0
	for _, step := range steps {
		total += step.Tokens
	}
	return total
}
