package verify

import (
	"fmt"
	"strings"

	"rulekeeper/internal/display"
)

// Text lays the comparison out for a screen. It leaves out the Problem, which is for stderr.
func (r *Report) Text(screen display.Screen) string {
	var text strings.Builder
	width := min(screen.Width, 100)
	row := func(label, ours, theirs, remark string) string {
		room := max(width-38, 20)
		return strings.TrimRight(fmt.Sprintf("%s %10s %11s  %s", display.Pad(display.ClipPath(label, room), room), ours, theirs, remark), " ")
	}
	counts := func(label string, c Counts) {
		remark := c.remark()
		if c.Status != Same && c.Status != Uncounted {
			remark = screen.Paint(display.Red, remark)
		}
		fmt.Fprintln(&text, row("  "+display.Line(label), number(c.Estimate), number(c.Host), remark))
	}
	say := func(style display.Style, sentence string) {
		for _, line := range display.Wrap(sentence, width-1) {
			fmt.Fprintln(&text, screen.Paint(style, line))
		}
	}
	if len(r.Files) > 0 {
		fmt.Fprintln(&text, screen.Paint(display.Bold, row("Start files", "rulekeeper", "Claude Code", "")))
		for _, file := range r.Files {
			counts(file.Path, file.Counts)
		}
		if r.Total != nil && len(r.Files) > 1 {
			counts("All that both load", *r.Total)
		}
		fmt.Fprintln(&text)
	}
	if r.Verdict == Unavailable {
		return text.String()
	}
	model := display.Line(r.Model)
	if r.Agree {
		say(display.Green, "Claude Code ("+model+") agrees on the files and their sizes.")
	} else {
		say(display.Red, "Claude Code ("+model+") disagrees. Where it does, trust Claude Code.")
	}
	if r.SuggestedTokenizer != "" {
		say(display.Yellow, `Its counts match the other tokenizer. Set "tokenizer: `+r.SuggestedTokenizer+`" in .claude/rulekeeper.yaml.`)
	}
	free := r.Fit.Window - r.Fit.Start - r.Fit.Reserve
	sum := display.Number(r.Fit.Start) + " tokens without MCP tools, and a reserve of " + display.Number(r.Fit.Reserve) + ","
	if r.Fit.Fits {
		say(display.Green, "The start fits a 200k window: "+sum+" leave "+display.Number(free)+".")
	} else {
		say(display.Red, "The start does not fit a 200k window: "+sum+" are "+display.Number(-free)+" too many. rulekeeper report shows what to move.")
	}
	return text.String()
}

func (c Counts) remark() string {
	switch c.Status {
	case OnlyHost:
		return "not expected"
	case OnlyOurs:
		return "not loaded"
	case Differs:
		return "differs"
	}
	return ""
}

func number(tokens int) string {
	if tokens == 0 {
		return "-"
	}
	return display.Number(tokens)
}
