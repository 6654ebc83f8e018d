package usage

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"rulekeeper/internal/display"
)

// page builds the text of a report.
type page struct {
	strings.Builder
	display.Screen
}

// Text lays the report out for a screen.
func (r *Report) Text(screen display.Screen) string {
	p := &page{Screen: screen}
	if r.Conversations == 0 {
		period := ""
		if !r.Since.IsZero() {
			period = " since " + date(r.Since)
		}
		fmt.Fprintf(p, "No conversation%s was launched in this folder, going by the transcripts in\n%s\n", period, display.Line(r.Transcripts.Folder))
		p.skipped(r.Transcripts)
		return p.String()
	}
	fmt.Fprintf(p, "%s in %s, %s to %s\n", display.Count(r.Conversations, "conversation"),
		display.Count(r.Transcripts.Files, "transcript"), date(r.Transcripts.From), date(r.Transcripts.To))
	p.skipped(r.Transcripts)
	p.firstTurn(r.FirstTurn)
	p.scoped(r.Scoped)
	if inferred := r.Transcripts.InferredLoads; inferred > 0 {
		p.note("Older versions of Claude Code record no loads in subagents. The files that those read, under today's patterns, account for " +
			display.Count(inferred, "load") + " here.")
	}
	p.blocks(r.Blocks)
	return p.String()
}

func (p *page) skipped(read Transcripts) {
	if read.DamagedLines > 0 {
		fmt.Fprintln(p, p.Paint(display.Yellow, "Skipped "+display.Count(read.DamagedLines, "damaged line")+"."))
	}
	for _, cause := range read.Unreadable {
		fmt.Fprintln(p, p.Paint(display.Yellow, "Skipped: "+display.Line(cause)))
	}
}

func (p *page) firstTurn(turn FirstTurn) {
	p.heading("First turn", "tokens")
	if latest := turn.Latest; latest != nil {
		p.row("Measured on "+date(latest.Time), display.Number(latest.Tokens))
		if files := latest.Instructions; files != nil && *files < latest.Tokens {
			p.row("  instruction files of that day, estimated", display.Number(*files))
			p.row("  the rest", display.Number(latest.Tokens-*files))
		}
	}
	p.row("Estimated today", display.Number(turn.Estimate.Tokens))
	p.row("  instruction files", display.Number(turn.Estimate.Instructions))
	p.row("  skill and agent listings", display.Number(turn.Estimate.Listings))
	p.row("  Claude Code's own prompt and tools, assumed", display.Number(turn.Estimate.Host))
	p.heading("All first turns", "count", "lowest", "median", "highest")
	p.spread("Conversations", turn.Measured)
	p.spread("Subagents", turn.Subagents)
	p.note("A measured turn also holds Claude Code's own prompt and tools, MCP tools, the listings, what hooks add " +
		"and the first prompt. The API gives only their sum; rulekeeper verify counts the instruction files apart.")
}

func (p *page) spread(label string, of Spread) {
	if of.Count == 0 {
		p.row(label, "0", "-", "-", "-")
		return
	}
	p.row(label, display.Number(of.Count), display.Number(of.Lowest), display.Number(of.Median), display.Number(of.Highest))
}

func (p *page) scoped(scoped []Rule) {
	for i, rule := range scoped { // those that never loaded come last
		if rule.Loads+rule.Reads == 0 {
			if i == 0 || scoped[i-1].Loads+scoped[i-1].Reads > 0 {
				p.heading("Scoped rules that never loaded", "tokens")
			}
			p.row(rule.Path, display.Number(rule.Tokens))
			continue
		}
		if i == 0 {
			p.heading("Scoped rules", "tokens", "loaded", "read", "last")
		}
		size := display.Number(rule.Tokens)
		if rule.Gone {
			size = "gone"
		}
		p.row(rule.Path, size, display.Number(rule.Loads), display.Number(rule.Reads), date(rule.Last))
	}
}

func (p *page) blocks(blocks *Blocks) {
	if len(blocks.Rules) > 0 {
		p.heading("Enforced rules", "tokens", "blocks", "per 1,000")
	}
	for _, rule := range blocks.Rules {
		size, rate := display.Number(rule.Tokens), strconv.FormatFloat(rule.Per1000Tokens, 'f', 1, 64)
		if rule.Missing {
			size, rate = "missing", "-"
		}
		p.row(rule.Path, size, display.Number(rule.Blocks), rate)
	}
	p.heading("Hooks", "blocks")
	p.row("Writes held by rulekeeper's gate", display.Number(blocks.GateHolds))
	p.row("Hooks that enforced-by ties to no rule", display.Number(blocks.Untied))
	if blocks.Unnamed > 0 {
		p.row("Hooks that Claude Code did not name", display.Number(blocks.Unnamed))
		p.note("Claude Code does not record which hook refused in JSON. To count these for a rule, " +
			"list the first words of the hook's reason under enforced-by.")
	}
}

func (p *page) heading(title string, columns ...string) {
	fmt.Fprintf(p, "\n%s\n", p.Paint(display.Bold, p.columns(title, columns)))
}

func (p *page) row(label string, cells ...string) {
	fmt.Fprintln(p, p.columns("  "+display.Line(label), cells))
}

func (p *page) columns(label string, cells []string) string {
	var right string
	for _, cell := range cells {
		right += " " + display.PadLeft(cell, len(time.DateOnly))
	}
	room := max(min(p.Width, 100)-1-len(right), 20)
	return display.Pad(display.ClipPath(label, room), room) + right
}

func (p *page) note(text string) {
	for _, line := range display.Wrap(text, min(p.Width, 100)-3) {
		fmt.Fprintln(p, "  "+p.Paint(display.Dim, line))
	}
}

func date(moment time.Time) string {
	if moment.IsZero() {
		return "?"
	}
	return moment.Local().Format(time.DateOnly)
}
