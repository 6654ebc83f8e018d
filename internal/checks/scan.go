package checks

import (
	"iter"
	"strings"

	"rulekeeper/internal/markdown"
)

// fenceLine is markdown.CutFence for a line that may be indented or quoted.
func fenceLine(line string) (marker, info string) {
	at := 0
	for at < len(line) && (line[at] == ' ' || line[at] == '\t' || line[at] == '>') {
		at++
	}
	return markdown.CutFence(line[at:])
}

// fenceTracker follows fences line by line, without knowing lists and quotes as the parser does.
type fenceTracker struct{ open string }

// fenced takes the next line and reports whether it belongs to a fence.
func (f *fenceTracker) fenced(line string) bool {
	if f.open == "" {
		if item, ok := cutListMarker(line); ok {
			line = item
		}
		f.open, _ = fenceLine(line)
		return f.open != ""
	}
	if marker, info := fenceLine(line); info == "" && strings.HasPrefix(marker, f.open) {
		f.open = ""
	}
	return true
}

// cutListMarker gives the text of a line that starts a list item.
func cutListMarker(line string) (string, bool) {
	at := 0
	for at < len(line) && (line[at] == ' ' || line[at] == '\t') {
		at++
	}
	markers := "-*+"
	for ; at < len(line) && '0' <= line[at] && line[at] <= '9'; at++ {
		markers = ".)"
	}
	if at+1 < len(line) && line[at+1] == ' ' && strings.IndexByte(markers, line[at]) >= 0 {
		return line[at+2:], true
	}
	return line, false
}

// unfencedLines gives the lines outside fences with their offsets. It is many times faster than parsing,
// so checks use it to find out whether a file is worth parsing.
func unfencedLines(text string, offset int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var fences fenceTracker
		body := strings.TrimPrefix(text[offset:], "\ufeff")
		at := len(text) - len(body)
		for line := range strings.Lines(body) {
			if !fences.fenced(line) && !yield(at, line) {
				return
			}
			at += len(line)
		}
	}
}

// heading is a section as a scan of the lines finds it. Its Range includes its subsections.
type heading struct {
	markdown.Range
	level, parent int
	title         string // with its markup
}

func scanHeadings(text string, offset int) []heading {
	var found []heading
	above, commentEnd := markdown.Range{}, 0
	for at, line := range unfencedLines(text, offset) {
		next := heading{Range: markdown.Range{Start: at, End: len(text)}, parent: len(found) - 1}
		switch content := strings.TrimSpace(line); {
		case content == "" || at < commentEnd:
			continue
		case strings.HasPrefix(content, "<!--"):
			comment, _, _ := strings.Cut(text[at:], "-->")
			commentEnd = at + len(comment)
			continue
		case content[0] == '#':
			if title := strings.TrimLeft(content, "#"); title == "" || title[0] <= ' ' {
				next.level, next.title = len(content)-len(title), title
			}
		case above.End == at && above.Len() > 0 && (content[0] == '=' || content[0] == '-') && strings.Trim(content, content[:1]) == "":
			next.level, next.title, next.Start = 1+strings.IndexByte("=-", content[0]), text[above.Start:above.End], above.Start
		}
		if next.level == 0 || next.level > 6 {
			// Beneath a list item or a table's row, dashes are a rule.
			if _, isItem := cutListMarker(line); !isItem && line[0] != '|' {
				above = markdown.Range{Start: at, End: at + len(line)}
			}
			continue
		}
		for ; next.parent >= 0 && found[next.parent].level >= next.level; next.parent = found[next.parent].parent {
			found[next.parent].End = next.Start
		}
		found = append(found, next)
	}
	return found
}

func (h heading) plainTitle() string {
	title := strings.TrimSpace(h.title)
	if strings.ContainsAny(title, "*_`[<\\#;") {
		return markdown.Parse("# "+title, 0).Sections[0].Title
	}
	return title
}
