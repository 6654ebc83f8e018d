package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/order"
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

// sectionCells is the room for a section's heading, and for the name of its file.
const sectionCells = 26

// Draw writes the report for people.
func (r *Report) Draw(page *display.Page) {
	page.Heading("Every start loads "+display.Count(r.Total, "token"), "")
	r.Windows[0].draw(page, "200k", r.Total)
	r.Windows[1].draw(page, "1M", r.Total)
	r.drawVerdict(page)
	charts := []display.Chart{r.fileChart(), r.sectionChart(page), r.listChart(), r.scopedChart()}
	full := 0 // The bars share one scale.
	for _, chart := range charts {
		if len(chart.Rows) > 0 {
			full = max(full, chart.Rows[0].Value)
		}
	}
	for _, chart := range charts {
		chart.Full = full
		page.Chart(chart)
	}
	r.drawTriggers(page)
	page.Chart(r.taskChart(full))
	page.Chart(r.agentChart(page))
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
	budget := display.Number(r.Start.Budget)
	switch {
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

func (r *Report) fileChart() display.Chart {
	remark := display.Count(r.Start.Tokens, "token") + " in " + display.Count(len(r.Start.Files), "file")
	chart := display.Chart{Title: "Instruction files", Remark: remark, Limit: maxFiles, Noun: "file"}
	for _, file := range r.Start.Files {
		chart.Add(display.Row{Value: file.Tokens, Name: r.short(file.Path), Note: file.Why, Warn: file.Why == scopeIgnored})
	}
	return chart
}

func (r *Report) sectionChart(page *display.Page) display.Chart {
	chart := display.Chart{Title: "Their largest sections"}
	shown, _ := display.Cap(page, r.Sections, maxSections)
	for _, section := range shown {
		name := cmp.Or(section.Heading, "(no heading)")
		file := r.short(section.Path)
		if !page.Whole {
			name = display.Clip(name, sectionCells)
			file = display.Clip(path.Base(file), sectionCells)
		}
		note := fmt.Sprintf("%s:%d", file, section.Line)
		if section.Record != "" {
			note = fmt.Sprintf("%s, %s of %s", section.Record, display.Percent(section.Tokens, section.fileTokens), note)
		}
		chart.Add(display.Row{Value: section.Tokens, Name: name, Note: note, Warn: section.Record != ""})
	}
	return chart
}

func (r *Report) listChart() display.Chart {
	chart := display.Chart{Title: "Lists and frames", Remark: display.Count(r.Total-r.Start.Tokens, "token")}
	add := func(listing cost.Listing, name, note string) {
		if listing.NamesOnly > 0 {
			note = "no room to describe " + display.Number(listing.NamesOnly)
		}
		if listing.Tokens > 0 {
			chart.Add(display.Row{Value: listing.Tokens, Name: name, Note: note, Warn: listing.NamesOnly > 0})
		}
	}
	add(r.Listings.Skills, display.Count(r.Listings.Skills.Entries, "skill"), "names and descriptions")
	add(r.Listings.Agents, display.Count(r.Listings.Agents.Entries, "agent"), "names, descriptions and tools")
	mapName := "map"
	if r.Map.Entries > 0 {
		mapName += " of " + display.Count(r.Map.Entries, "rule")
	}
	add(r.Map, mapName, "sent by rulekeeper's hook")
	add(cost.Listing{Tokens: r.Frames}, "frames", "the lines that introduce each file")
	add(cost.Listing{Tokens: r.Style.Tokens}, "output style", r.Style.Name)
	order.Sort(chart.Rows, func(a, b display.Row) int { return b.Value - a.Value })
	return chart
}

func (r *Report) scopedChart() display.Chart {
	remark := display.Count(len(r.Scoped), "scoped rule") + "; ceiling " + display.Count(r.Ceiling, "token")
	chart := display.Chart{Title: "On demand", Remark: remark + " if all load", Limit: maxScoped, Noun: "rule"}
	for _, rule := range r.Scoped {
		note := cmp.Or(strings.Join(rule.Patterns, ", "), "its folder")
		if rule.OnRequest {
			note = "on request"
		} else if rule.namesOnlyItself {
			note = "its triggers"
		}
		chart.Add(display.Row{Value: rule.Tokens, Name: r.short(rule.Path), Note: note})
	}
	return chart
}

func (r *Report) drawTriggers(page *display.Page) {
	var lines []string
	for _, rule := range r.Scoped {
		if triggers := (trigger.Set{Before: rule.Before, Keywords: rule.Keywords}); !triggers.Empty() {
			lines = append(lines, r.short(rule.Path)+": "+triggers.Describe())
		}
	}
	var counts []string
	if len(lines) > 0 {
		counts = append(counts, display.Count(len(lines), "rule"))
	}
	for _, skill := range r.Waiting {
		lines = append(lines, skill.Path+": "+trigger.Set{Before: skill.Before, Keywords: skill.Keywords}.Describe())
	}
	if len(r.Waiting) > 0 {
		counts = append(counts, display.Count(len(r.Waiting), "skill"))
	}
	if len(lines) > 0 {
		page.Heading("Triggers", strings.Join(counts, " and "))
	}
	for _, line := range page.Capped(lines, maxTriggered) {
		page.Prose("  ", display.Plain, line)
	}
}

func (r *Report) taskChart(full int) display.Chart {
	chart := display.Chart{Title: "A task loads " + display.Count(r.Task.Tokens, "token"), Limit: maxScoped, Noun: "rule"}
	chart.Remark = "with the start"
	if r.Task.Commits > 0 {
		chart.Remark += ", on average over " + display.Count(r.Task.Commits, "commit")
	}
	chart.Full = full
	for _, rule := range r.Task.Rules {
		note := "in " + display.Percent(rule.Tasks, max(r.Task.Commits, 1)) + " of tasks"
		chart.Add(display.Row{Value: rule.Average, Name: r.short(rule.Path), Note: note})
	}
	return chart
}

func (r *Report) agentChart(page *display.Page) display.Chart {
	chart := display.Chart{Title: "Agents' starts", Remark: "each in a window of its own"}
	shown, rest := display.Cap(page, r.Agents, maxAgents)
	if rest != nil {
		chart.Remark = fmt.Sprintf("the largest %d of %d, %s", len(shown), len(r.Agents), chart.Remark)
	}
	for _, agent := range shown {
		note := "own prompt " + display.Number(agent.Prompt)
		if agent.Preloads > 0 {
			note += ", skills " + display.Number(agent.Preloads)
		}
		if agent.Memory > 0 {
			note += ", memory " + display.Number(agent.Memory)
		}
		chart.Add(display.Row{Value: agent.Tokens, Name: agent.Name, Note: note})
	}
	return chart
}

// drawSteps always ends with what slim would save.
func (r *Report) drawSteps(page *display.Page) {
	page.Heading("Next steps", "")
	slim := display.Program(r.Folder) + " slim"
	repairs := slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.file == nil })
	shown, rest := display.Cap(page, repairs, maxRepairs)
	for _, step := range shown {
		page.Prose("", display.Plain, "Save "+display.Number(step.Tokens)+": "+step.What)
		page.Verbatim("  ", display.Green, step.Command)
	}
	if rest != nil {
		page.Prose("", display.Plain, "Save "+display.Number(saving(rest))+" more with "+
			display.Count(len(rest), "further step")+" (--all lists them).")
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
