package checks

import (
	"cmp"
	"fmt"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var truncated = &lint.Check{
	ID:    "truncated",
	Level: diag.Warning,
	Summary: "Claude Code cuts this file: it loads on demand and has more than 40,000 characters, or it is the " +
		"auto-memory index and has more than 200 lines or 25,000 characters.",
	Help: "In place of the text after the cut, the model gets a note to read on, which it may pass over. The finding " +
		"points at the first line that is lost. With a context window of 1M tokens the cut comes at 150,000 characters. " +
		"Divide the file into rules with narrower scopes.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runTruncated,
}

func runTruncated(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		switch {
		case file.Kind == rules.Memory:
			reportCutMemory(p, file)
		case !file.AtStart && file.Chars > rules.CutAt200k:
			reportCut(p, file)
		}
	}
}

func reportCut(p *lint.Pass, file *rules.File) {
	p.ReportLazily(diag.Finding{Path: file.Path, Size: file.Chars}, func(finding *diag.Finding) {
		larger := ""
		if file.Chars > rules.CutAt1M {
			larger = " (" + display.Number(rules.CutAt1M) + " with 1M)"
		}
		line, missed := cutOf(p, file, rules.CutAt200k)
		wayOut, command := slimming(p, file)
		finding.Line = line
		finding.Command = command
		finding.Message = fmt.Sprintf("With a 200k window Claude Code sends only %s of this file's %s characters%s. %s %s",
			display.Number(rules.CutAt200k), display.Number(file.Chars), larger, missed, wayOut)
	})
}

func reportCutMemory(p *lint.Pass, file *rules.File) {
	whole := jstext.Chars(file.Sent())
	if whole <= file.Chars+len("\r\n") {
		return
	}
	line, missed := cutOf(p, file, file.Chars)
	p.Report(diag.Finding{
		Path: file.Path, Line: line, Size: whole,
		Message: fmt.Sprintf("Claude Code sends only the first %d lines or %s characters of this index. %s "+
			"Move details to the files that it points to.", rules.MemoryLines, display.Number(rules.MemoryChars), missed),
	})
}

// cutOf returns the line in which the sent text passes a number of characters, and a sentence on what is lost.
func cutOf(p *lint.Pass, file *rules.File, limit int) (line int, missed string) {
	var lost strings.Builder
	for number, text := range file.SentLines() {
		limit -= jstext.Chars(text)
		if limit < 0 {
			line = cmp.Or(line, number)
			lost.WriteString(text)
		}
	}
	tokens := display.Count(p.Tokenizer.Count(lost.String()), "token")
	return line, "The model misses the " + tokens + " from here on, unless it reads the file itself."
}
