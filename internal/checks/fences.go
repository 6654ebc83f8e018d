package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
)

var fenceUnclosed = lint.Check{
	ID:    "fence-unclosed",
	Level: diag.Warning,
	Trigger: "A code fence never closes, or an inner fence closes the outer one. Only a file's first is reported, " +
		"because it shifts every fence after it.",
	Advice: "From there on, instructions read as code and examples as instructions, and Claude Code follows no import " +
		"inside a fence. Close the fence, or give the outer one more backticks than the inner one.",
	Needs: lint.Text,
	Run:   runFenceUnclosed,
}

func runFenceUnclosed(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		if !mayBreakFence(s.body()) {
			continue
		}
		outline := s.Markdown()
		if fence, message := brokenFence(outline); fence != nil {
			opening, _, _ := strings.Cut(strings.TrimSpace(outline.Slice(fence.Content)), "\n")
			p.Report(diag.Finding{Path: s.path, Line: outline.Line(fence.Start), Key: display.Shorten(strings.TrimSpace(opening), maxHeading), Message: message})
		}
	}
}

// mayBreakFence is false when plain pairing of the fences shows them sound, which spares parsing the text.
func mayBreakFence(text string) bool {
	var fences fenceTracker
	indent, inMarkdown, afterMarkdown := "", false, false
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		open := fences.open
		if !fences.fenced(line) {
			if afterMarkdown && strings.TrimSpace(line) != "" {
				return true
			}
			afterMarkdown = false
			continue
		}
		marker, info := fenceLine(line)
		switch {
		case open == "":
			indent, _, _ = strings.Cut(line, fences.open)
			inMarkdown = isMarkdownInfo(info)
		case !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "": // it may have left its list item
			return true
		case fences.open == "":
			afterMarkdown = inMarkdown
		case strings.HasPrefix(marker, open):
			return true
		}
	}
	return fences.open != ""
}

func isMarkdownInfo(info string) bool { return isAnyOf(strings.ToLower(info), "markdown md mdx") }

// brokenFence gives the first fence that does not end where its author meant, and says why.
func brokenFence(outline *markdown.Document) (*markdown.Fence, string) {
	for i := range outline.Fences {
		fence := &outline.Fences[i]
		closer, longer := outline.Line(fence.End-1), fence.Marker+fence.Marker[:1]
		if !fence.Closed {
			if strings.TrimSpace(outline.Text[fence.End:]) == "" {
				return fence, fmt.Sprintf("This fence never closes, so all that follows it reads as code. Close it with %s, or look above for a stray one.", fence.Marker)
			}
			return fence, fmt.Sprintf("This fence is cut off after line %d, where its list item or quote ends. Indent its lines like the fence, and close it with %s.", closer, fence.Marker)
		}
		if inner := innerFence(outline, fence); inner > 0 {
			return fence, fmt.Sprintf("This fence is still open at the one on line %d, so the %s on line %d closes both and code and instructions get mixed up. Close it before line %d, or open and close it with %s.",
				inner, fence.Marker, closer, inner, longer)
		}
		if i+1 < len(outline.Fences) && hugsExample(outline, fence, &outline.Fences[i+1]) {
			return fence, fmt.Sprintf("The inner fence on line %d closes this one, so code and instructions change places. Open and close the outer fence with %s.", closer, longer)
		}
	}
	return nil, ""
}

// innerFence gives the line of a fence that opens inside outer and takes outer's closing line for its own, or 0.
func innerFence(outline *markdown.Document, outer *markdown.Fence) int {
	inner, at := 0, outer.Content.Start
	for line := range strings.Lines(outline.Slice(outer.Content)) {
		if marker, info := fenceLine(line); strings.HasPrefix(marker, outer.Marker) {
			if info == "" {
				inner = 0 // indented too far to close outer
			} else if inner == 0 {
				inner = outline.Line(at)
			}
		}
		at += len(line)
	}
	return inner
}

// hugsExample recognises an inner fence without a language: a Markdown example announces code and ends,
// and what stands between it and the next fence touches both.
func hugsExample(outline *markdown.Document, outer, next *markdown.Fence) bool {
	if !isMarkdownInfo(outer.Info) || next.Info != "" || next.Marker != outer.Marker {
		return false
	}
	example := strings.TrimRight(outline.Slice(outer.Content), " \t\r")
	announces := strings.HasSuffix(strings.TrimRight(example, " *\r\n"), ":") ||
		strings.HasPrefix(outline.Slice(outline.LineAt(outer.Content.Start+len(strings.TrimRight(example, " \r\n")))), "#") ||
		strings.HasSuffix(example, "\n\n") || strings.HasSuffix(example, "\n\r\n")
	between := strings.TrimSpace(outline.Text[outer.End:next.Start])
	filled := func(offset int) bool { return strings.TrimSpace(outline.Slice(outline.LineAt(offset))) != "" }
	return announces && between != "" && !strings.HasSuffix(strings.TrimRight(between, "*"), ":") && filled(outer.End) && filled(next.Start-1)
}
