package usage

import (
	"slices"
	"strconv"
	"time"

	"rulekeeper/internal/display"
)

// Draw writes the report for people.
func (r *Report) Draw(page *display.Page) {
	read := r.Transcripts
	if r.Conversations == 0 {
		period := ""
		if !r.Since.IsZero() {
			period = " since " + date(r.Since)
		}
		page.Linef("No conversation%s was launched in this folder, going by the transcripts in", period)
		page.Linef("%s", read.Folder)
		read.drawSkipped(page)
		return
	}
	page.Linef("%s in %s, %s to %s", display.Count(r.Conversations, "conversation"),
		display.Count(read.Files, "transcript"), date(read.From), date(read.To))
	read.drawSkipped(page)
	r.FirstTurn.draw(page)
	r.drawScoped(page)
	r.drawTriggers(page)
	r.Blocks.draw(page)
}

func (r *Report) drawTriggers(page *display.Page) {
	fired := display.Table{Title: "Triggers", Columns: []string{"waits for", "fired", "last"}}
	idle := display.Table{Title: "Triggers that never fired", Columns: []string{"waits for"}}
	for _, trigger := range r.Triggers {
		if trigger.Fired > 0 {
			fired.Add(trigger.Path, trigger.Trigger, display.Number(trigger.Fired), date(trigger.Last))
		} else {
			idle.Add(trigger.Path, trigger.Trigger)
		}
	}
	page.Table(fired)
	page.Table(idle)
	isIdle := func(trigger Trigger) bool { return trigger.Fired == 0 }
	if slices.IndexFunc(r.Triggers, isIdle) > 0 { // Those that fired come first.
		page.Prose("  ", display.Dim, "A trigger does not fire while its rule is in context already.")
	}
}

func (t Transcripts) drawSkipped(page *display.Page) {
	if t.DamagedLines > 0 {
		page.Verbatim("", display.Yellow, "Skipped "+display.Count(t.DamagedLines, "damaged line")+".")
	}
	for _, cause := range t.Unreadable {
		page.Verbatim("", display.Yellow, "Skipped: "+cause)
	}
}

func (t FirstTurn) draw(page *display.Page) {
	turn := display.Table{Title: "First turn", Columns: []string{"tokens"}}
	if latest := t.Latest; latest != nil {
		turn.Add("Measured on "+date(latest.Time), display.Number(latest.Tokens))
		if files := latest.Instructions; files != nil && *files < latest.Tokens {
			turn.Add("  instruction files of that day, estimated", display.Number(*files))
			turn.Add("  the rest", display.Number(latest.Tokens-*files))
		}
	}
	turn.Add("Estimated today", display.Number(t.Estimate.Tokens))
	turn.Add("  instruction files", display.Number(t.Estimate.Instructions))
	turn.Add("  lists, frames, output style and map", display.Number(t.Estimate.Listings))
	turn.Add("  Claude Code's own prompt and tools, assumed", display.Number(t.Estimate.Host))
	page.Table(turn)

	all := display.Table{Title: "All first turns", Columns: []string{"count", "lowest", "median", "highest"}}
	all.Add("Conversations", t.Measured.cells()...)
	all.Add("Subagents", t.Subagents.cells()...)
	page.Table(all)
	page.Prose("  ", display.Dim, "A measured turn also holds Claude Code's own prompt and tools, MCP tools, the "+
		"listings, what hooks add and the first prompt. The API gives only their sum; "+page.Command("verify")+
		" counts the instruction files apart.")
}

func (s Spread) cells() []string {
	if s.Count == 0 {
		return []string{"0", "-", "-", "-"}
	}
	return []string{display.Number(s.Count), display.Number(s.Lowest), display.Number(s.Median), display.Number(s.Highest)}
}

func (r *Report) drawScoped(page *display.Page) {
	used := display.Table{Title: "Scoped rules", Columns: []string{"tokens", "loaded", "sent", "read", "last"}}
	unused := display.Table{Title: "Scoped rules that never loaded", Columns: []string{"tokens"}}
	for _, rule := range r.Scoped {
		size := display.Number(rule.Tokens)
		if rule.Gone {
			size = "gone"
		}
		if rule.arrivals() == 0 {
			unused.Add(rule.Path, size)
		} else {
			used.Add(rule.Path, size, display.Number(rule.Loads), display.Number(rule.Sent),
				display.Number(rule.Reads), date(rule.Last))
		}
	}
	page.Table(used)
	page.Table(unused)
	if inferred := r.Transcripts.InferredLoads; inferred > 0 {
		page.Prose("  ", display.Dim, "Older versions of Claude Code record no loads in subagents. The files that "+
			"those read, under today's patterns, account for "+display.Count(inferred, "load")+" here.")
	}
}

func (b *Blocks) draw(page *display.Page) {
	enforced := display.Table{Title: "Enforced rules", Columns: []string{"tokens", "blocks", "per 1,000"}}
	for _, rule := range b.Rules {
		if rule.Missing {
			enforced.Add(rule.Path, "missing", display.Number(rule.Blocks), "-")
		} else {
			rate := strconv.FormatFloat(rule.Per1000Tokens, 'f', 1, 64)
			enforced.Add(rule.Path, display.Number(rule.Tokens), display.Number(rule.Blocks), rate)
		}
	}
	page.Table(enforced)

	hooks := display.Table{Title: "Hooks", Columns: []string{"blocks"}}
	hooks.Add("Calls held by rulekeeper's gate", display.Number(b.GateHolds))
	hooks.Add("Hooks that enforced-by ties to no rule", display.Number(b.Untied))
	if b.Unnamed == 0 {
		page.Table(hooks)
		return
	}
	hooks.Add("Hooks that Claude Code did not name", display.Number(b.Unnamed))
	page.Table(hooks)
	page.Prose("  ", display.Dim, "Claude Code does not record which hook refused in JSON. To count these for a "+
		"rule, list the first words of the hook's reason under enforced-by.")
}

func date(moment time.Time) string {
	if moment.IsZero() {
		return "?"
	}
	return moment.Local().Format(time.DateOnly)
}
