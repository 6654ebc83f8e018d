package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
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
	r.Windows[0].draw(page, "200k", r.Total)
	r.Windows[1].draw(page, "1M", r.Total)
	r.drawVerdict(page)
	chart := func(title, remark string, rows []display.Row, limit int, noun string) {
		if len(rows) > 0 {
			page.Heading(title, remark)
			page.Chart(rows, full, limit, noun)
		}
	}
	chart("Instruction files", display.Count(r.Start.Tokens, "token")+" in "+display.Count(len(files), "file"),
		files, maxFiles, "file")
	chart("Their largest sections", "", r.sectionRows(page.Whole), maxSections, "section")
	chart("Lists and frames", display.Count(r.Total-r.Start.Tokens, "token"), lists, len(lists), "list")
	ceiling := "; ceiling " + display.Count(r.Ceiling, "token") + " if all load"
	chart("On demand", display.Count(len(scoped), "scoped rule")+ceiling, scoped, maxScoped, "rule")
	r.drawTriggers(page)
	average := "with the start, on average over " + display.Count(r.Task.Commits, "commit")
	chart("A task loads "+display.Count(r.Task.Tokens, "token"), average, r.taskRows(), maxScoped, "rule")
	r.drawAgents(page)
	r.drawSteps(page)
}

func (w Window) draw(page *display.Page, name string, total int) {
	style := display.Green
	if !w.Fits {
		style = display.Red
	} else if w.Tokens*3 > w.Available {
		style = display.Yellow
	}
	share := fmt.Sprintf("of the %s free in a %s window", display.Number(w.Available), name)
	if display.Percent(w.Tokens, w.Available) != display.Percent(total, w.Available) {
		share += " (shorter skill list)"
	}
	page.Gauge(w.Tokens, w.Available, style, share)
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
	var lines []string
	for _, rule := range r.Scoped {
		if triggers := (trigger.Set{Before: rule.Before, Keywords: rule.Keywords}); !triggers.Empty() {
			lines = append(lines, r.short(rule.Path)+": "+triggers.Describe())
		}
	}
	if len(lines) > 0 {
		page.Heading("Triggers", display.Count(len(lines), "rule"))
	}
	for _, line := range page.Capped(lines, maxTriggered) {
		page.Prose("  ", display.Plain, line)
	}
}

func (r *Report) taskRows() []display.Row {
	var rows []display.Row
	for _, rule := range r.Task.Rules {
		note := "in " + display.Percent(rule.Tasks, max(r.Task.Commits, 1)) + " of tasks"
		rows = append(rows, display.Row{Value: rule.Average, Name: r.short(rule.Path), Note: note})
	}
	return rows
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
	repairs := slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.file == nil })
	for i, step := range repairs {
		if i == maxRepairs && !page.Whole {
			page.Prose("", display.Plain, "Save "+display.Number(saving(repairs[i:]))+" more with "+
				display.Count(len(repairs)-i, "further step")+" (--all lists them).")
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
