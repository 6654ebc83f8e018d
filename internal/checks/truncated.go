package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
)

var truncated = lint.Check{
	ID:    "truncated",
	Level: diag.Warning,
	Trigger: "Claude Code cuts this file: it loads on demand and has more than 40,000 characters, or it is the " +
		"auto-memory index and has more than 200 lines or 25,000 characters.",
	Advice: "In place of the rules after the cut the model gets a note to read on, which it may pass over. The " +
		"finding's line is the first of them. With a 1M window the cut comes at 150,000 characters. Divide the " +
		"file into rules with narrower scopes.",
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
		text, err := p.Read(file.Path)
		p.Fail(err)
		line, lost := cutOf(text, file.BodyOffset, rules.Sent(text), rules.CutAt200k)
		larger := ""
		if file.Chars > rules.CutAt1M {
			larger = " (" + display.Number(rules.CutAt1M) + " with 1M)"
		}
		wayOut, command := slimming(p, file)
		finding.Line, finding.Command = line, command
		finding.Message = fmt.Sprintf(
			"With a 200k window Claude Code sends only %s of this file's %s characters%s. The model misses the %s from here on, unless it reads the file itself. %s",
			display.Number(rules.CutAt200k), display.Number(file.Chars), larger, display.Count(p.Tokenizer.Count(lost), "token"), wayOut)
	})
}

// cutOf gives the line of text in which its sent form passes a number of characters, and what is sent from that line on.
func cutOf(text string, bodyOffset int, sent string, limit int) (line int, lost string) {
	at, chars := min(bodyOffset, len(text)), 0
	for sentLine := range strings.Lines(sent) {
		// What is sent is the text without some comments, so its lines come in the same order there.
		content := strings.TrimSpace(sentLine)
		found := strings.Index(text[at:], content)
		at += max(found, 0)
		if chars += jstext.Chars(sentLine); chars > limit {
			break
		}
		if sent = sent[len(sentLine):]; found >= 0 {
			at += len(content)
		}
	}
	return lineNumber(text, at), sent
}

func reportCutMemory(p *lint.Pass, file *rules.File) {
	text, err := p.Read(file.Path)
	p.Fail(err)
	sent := rules.Sent(text)
	if jstext.Chars(sent) <= file.Chars+len("\r\n") {
		return
	}
	line, lost := cutOf(text, 0, sent, file.Chars)
	p.Report(diag.Finding{Path: file.Path, Line: line, Size: jstext.Chars(sent), Message: fmt.Sprintf(
		"Claude Code sends only the first %d lines or %s characters of this index. The model misses the %s from here on, unless it reads the file itself. Move details to the files that it points to.",
		rules.MemoryLines, display.Number(rules.MemoryChars), display.Count(p.Tokenizer.Count(lost), "token"))})
}
