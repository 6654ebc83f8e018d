package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// Sentences yields the sentences of a passage, without the space between them.
func (d *Document) Sentences(passage Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for rest := strings.TrimSpace(d.Slice(passage)); rest != ""; {
			length := 1
			for length < len(rest) && !endsSentence(rest[:length], rest[length:]) {
				length++
			}
			passage.Start += strings.Index(d.Slice(passage), rest[:length])
			if !yield(Range{Start: passage.Start, End: passage.Start + length}) {
				return
			}
			passage.Start += length
			rest = strings.TrimSpace(rest[length:])
		}
	}
}

func endsSentence(before, after string) bool {
	switch end := len(before) - 1; before[end] {
	case '.', '!', '?':
		return after[0] <= ' ' && (end < 2 || before[end-2] != '.') // "e.g." ends none.
	case '\n':
		// Instructions are often written one to a line, with a capital and no full stop.
		next := strings.TrimLeft(after, " \t>")
		return len(next) > 1 && unicode.IsUpper(rune(next[0])) && 'a' <= next[1] && next[1] <= 'z'
	}
	return strings.HasSuffix(before, "。")
}

// Introduces reports whether a text leads into what follows it, as a heading does, or a line that ends in a colon.
func (d *Document) Introduces(text Range) bool {
	section := d.SectionAt(text.Start)
	return section >= 0 && text.End <= d.Sections[section].BodyStart ||
		strings.HasSuffix(strings.TrimRight(d.Slice(text), "* \t\r\n"), ":")
}
