package rules

import (
	"iter"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
)

const allowPrefix = "rulekeeper:"

// Allow is a comment addressed to rulekeeper: <!-- rulekeeper: TEXT -->.
type Allow struct {
	Text string
	Line int
}

// findAllows reads the comments addressed to rulekeeper that form a block of their own.
func (d *Document) findAllows() []Allow {
	var allows []Allow
	for _, block := range d.parse().CommentBlocks() {
		source := d.parse().Source()
		for _, comment := range block.Comments {
			if text, ok := strings.CutPrefix(source.CommentText(comment), allowPrefix); ok {
				allows = append(allows, Allow{Text: strings.Join(strings.Fields(text), " "), Line: source.Line(comment.Start)})
			}
		}
	}
	return allows
}

// Sent returns what the model is sent of an instruction file: its body without the block comments.
func (d *Document) Sent() string {
	return d.SentOf(d.bodyRange())
}

// SentOf returns what the model is sent of a part of the body that begins and ends between blocks.
func (d *Document) SentOf(part markdown.Range) string {
	text := d.Text()[:part.End]
	// Only in a text with an opening mark does the host look for comments, and make every line ending a line feed.
	if !strings.Contains(text[part.Start:], "<!--") {
		return jstext.Trim(text[part.Start:])
	}
	var kept strings.Builder
	kept.Grow(part.Len())
	at := part.Start
	for _, block := range markdown.Within(d.parse().CommentBlocks(), part) {
		// To the host a byte order mark is text, so a comment after it is no block.
		if block.Nested || block.End > part.End || text[:block.Start] == fsys.BOM {
			continue
		}
		kept.WriteString(text[at:max(at, strings.LastIndexByte(text[:block.Start], '\n')+1)])
		at = len(text) - len(strings.TrimLeft(text[block.End:], "\r\n"))
		var rest strings.Builder
		for _, other := range block.Rest() {
			rest.WriteString(text[other.Start:other.End])
		}
		if jstext.Trim(rest.String()) != "" {
			kept.WriteString(rest.String() + text[block.End:at])
		}
	}
	kept.WriteString(text[at:])
	return jstext.Trim(strings.ReplaceAll(kept.String(), "\r\n", "\n"))
}

// SentLines yields each line that the model is sent, with the number of its line in the file.
func (d *Document) SentLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		rest := d.Body()
		number := 1 + strings.Count(d.Text()[:d.bodyRange().Start], "\n")
		for line := range strings.Lines(d.Sent()) {
			// What is sent is the text without some comments, so its lines come in the same order there.
			if skipped, after, ok := strings.Cut(rest, strings.TrimSpace(line)); ok {
				number += strings.Count(skipped, "\n")
				rest = after
			}
			if !yield(number, line) {
				return
			}
		}
	}
}
