package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

var fenceUnclosed = &lint.Check{
	ID:    "fence-unclosed",
	Level: diag.Warning,
	Summary: "A code fence (the line of backticks around a code block) never closes, or an inner fence closes the " +
		"outer one. Only the first in a file is reported, because it shifts every fence after it.",
	Help: "From there on, instructions read as code and examples as instructions, and Claude Code follows no import " +
		"inside a fence. Close the fence, or give the outer one more backticks than the inner one.",
	Needs: lint.Text,
	Run:   runFenceUnclosed,
}

func runFenceUnclosed(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		d := s.Markdown()
		if fence, message := brokenFence(d); message != "" {
			opening, _, _ := strings.Cut(strings.TrimSpace(d.Slice(fence.Content)), "\n")
			key := display.Shorten(strings.TrimSpace(opening), maxHeading)
			p.Report(diag.Finding{Path: s.Path, Line: d.Line(fence.Start), Key: key, Message: message})
		}
	}
}

// brokenFence returns the first fence that does not end where its author meant, and says why. Otherwise it says "".
func brokenFence(d *markdown.Document) (markdown.Fence, string) {
	for i, fence := range d.Fences {
		closer := d.Line(fence.End - 1)
		longer := fence.Marker + fence.Marker[:1]
		switch inner := innerFence(d, fence); {
		case !fence.Closed && strings.TrimSpace(d.Text[fence.End:]) == "":
			return fence, fmt.Sprintf("This fence never closes, so all that follows it reads as code. "+
				"Close it with %s, or look above for a stray one.", fence.Marker)
		case !fence.Closed:
			return fence, fmt.Sprintf("This fence is cut off after line %d, where its list item or quote ends. "+
				"Indent its lines like the fence, and close it with %s.", closer, fence.Marker)
		case inner > 0:
			return fence, fmt.Sprintf("This fence is still open at the one on line %d, so the %s on line %d closes "+
				"both and code and instructions get mixed up. Close it before line %[1]d, or open and close it with %[4]s.",
				inner, fence.Marker, closer, longer)
		case i+1 < len(d.Fences) && hugsExample(d, fence, d.Fences[i+1]):
			return fence, fmt.Sprintf("The inner fence on line %d closes this one, so code and instructions change "+
				"places. Open and close the outer fence with %s.", closer, longer)
		}
	}
	return markdown.Fence{}, ""
}

// innerFence returns the line of a fence that opens inside outer and takes outer's closing line for its own, or 0.
func innerFence(d *markdown.Document, outer markdown.Fence) int {
	inner := 0
	for line := range d.Lines(outer.Content) {
		rest, ok := strings.CutPrefix(strings.TrimLeft(d.Slice(line), " \t>"), outer.Marker)
		info := strings.TrimSpace(strings.TrimLeft(rest, outer.Marker[:1]))
		if ok && info == "" {
			inner = 0 // It is indented too far to close outer.
		} else if ok && inner == 0 && !strings.Contains(info, "`") {
			inner = d.Line(line.Start)
		}
	}
	return inner
}

// hugsExample recognises an inner fence without a language: a Markdown example announces code and ends,
// and what stands between it and the next fence touches both.
func hugsExample(d *markdown.Document, outer, next markdown.Fence) bool {
	if !phrase.List("markdown,md,mdx").Has(outer.Language) || next.Language != "" || next.Marker != outer.Marker {
		return false
	}
	lineAt := func(offset int) string { return strings.TrimSpace(d.Slice(d.LineAt(offset))) }
	last := lineAt(outer.Content.End - 1)
	announces := last == "" || last[0] == '#' || strings.HasSuffix(strings.TrimRight(last, "* "), ":")
	between := strings.TrimRight(strings.TrimSpace(d.Text[outer.End:next.Start]), "*")
	return announces && between != "" && !strings.HasSuffix(between, ":") &&
		lineAt(outer.End) != "" && lineAt(next.Start-1) != ""
}
