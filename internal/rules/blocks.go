package rules

import (
	"iter"
	"strings"

	"rulekeeper/internal/markdown"
)

// span is a range of bytes in the body.
type span struct{ start, end int }

// pieces cuts Markdown into parts that each parse alone as they do in the whole, so that only the few with a comment
// or an import need a parser. Where a cut would take a parser to be sure of, the rest is one piece.
func pieces(source string) iter.Seq[span] {
	return func(yield func(span) bool) {
		var c cutter
		start, at := 0, 0
		for line := range strings.Lines(source) {
			if c.beginsPiece(line) && at > start {
				if !yield(span{start, at}) {
					return
				}
				start = at
			}
			if at += len(line); c.unsure {
				break
			}
		}
		yield(span{start, len(source)})
	}
}

// cutter follows the blocks that can hold a blank line and an unindented one: fences and raw HTML.
type cutter struct {
	fence    string // the open fence's run of marks
	indent   int    // of the open fence or comment; it may be a list item's, which a line with less would end
	comment  bool
	html     bool // a tag began a line since the last blank one
	boundary bool // the line before ended a block
	unsure   bool
}

func (c *cutter) beginsPiece(line string) bool {
	content := strings.TrimLeft(line, " ")
	indent := len(line) - len(content)
	blank := strings.TrimLeft(content, " \t\r\n") == ""
	marks, info := markdown.CutFence(content)
	switch {
	case c.fence != "":
		if strings.HasPrefix(marks, c.fence) && info == "" && indent < 4 {
			c.fence = ""
		}
		c.unsure = indent < c.indent && !blank
		return false
	case c.comment:
		c.comment = !strings.Contains(line, commentClose)
		c.unsure = indent < c.indent && !blank
		return false
	case blank:
		c.boundary, c.html = true, false
		return false
	}
	begins := indent == 0 && line[0] != '\t' && (c.boundary || !c.html && (startsItem(line) || strings.HasPrefix(line, commentOpen)))
	c.boundary = false
	switch {
	case indent > 3:
	case marks != "":
		c.fence, c.indent, c.unsure = marks, indent, c.html
	case strings.HasPrefix(content, commentOpen):
		c.comment, c.indent = !strings.Contains(content, commentClose), indent
		c.unsure = c.comment && c.html
	case content[0] == '<':
		c.html, c.unsure = true, startsRawHTML(content)
	}
	return begins
}

// startsItem reports whether a line is a bullet with text, which interrupts whatever paragraph came before.
func startsItem(line string) bool {
	return len(line) > 2 && (line[0] == '-' || line[0] == '*') && line[1] == ' ' && line[2] > ' '
}

// startsRawHTML reports whether a line opens an HTML block that a blank line does not end.
func startsRawHTML(content string) bool {
	for _, tag := range [...]string{"<?", "<!", "<pre", "<script", "<style", "<textarea"} {
		if len(content) >= len(tag) && strings.EqualFold(content[:len(tag)], tag) {
			return true
		}
	}
	return false
}
