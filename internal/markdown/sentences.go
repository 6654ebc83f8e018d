package markdown

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/phrase"
)

// longestSentence cuts prose without full stops, since the time to read a sentence may grow with its square.
const longestSentence = 2000 // bytes

// Sentences yields the sentences of a passage, without the space between them.
func (d *Document) Sentences(passage Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for rest := strings.TrimSpace(d.Slice(passage)); rest != ""; {
			passage.Start += strings.IndexFunc(d.Slice(passage), func(r rune) bool { return !unicode.IsSpace(r) })
			length := 1
			for ; length < len(rest); length++ {
				if endsSentence(rest[:length], rest[length:]) && !holds(d.CodeSpans, passage.Start+length) {
					break
				}
			}
			if !yield(Range{Start: passage.Start, End: passage.Start + length}) {
				return
			}
			passage.Start += length
			rest = strings.TrimSpace(rest[length:])
		}
	}
}

func endsSentence(before, after string) bool {
	switch {
	case after[0] > ' ':
		return strings.HasSuffix(before, "。")
	case len(before) > longestSentence:
		return true
	}
	before = strings.TrimRight(before, "*_") // The stop may lie within the emphasis.
	if end := len(before) - 1; end >= 0 && strings.IndexByte(".!?", before[end]) >= 0 {
		return end < 2 || before[end-2] != '.' // "e.g." ends none.
	}
	// Instructions are often written one to a line, with no full stop. A wrapped line may open with a name.
	next := strings.TrimLeft(after[1:], " \t>")
	first, _ := utf8.DecodeRuneInString(next)
	return strings.HasSuffix(before, "。") || after[0] == '\n' && unicode.IsUpper(first) && opensOrder(next)
}

func opensOrder(text string) bool {
	const longest = 20 // bytes, of the words that open one
	const openings = phrase.Imperative + "," + phrase.Forbidding + ",always,record,log,append,document,spawn,launch"
	start, _ := openings.Find(strings.ToLower(text[:min(len(text), longest)]))
	return start == 0
}

// Introduces reports whether a text leads into what follows it, as a heading does, or a line that ends in a colon.
func (d *Document) Introduces(text Range) bool {
	section := d.SectionAt(text.Start)
	return section >= 0 && text.End <= d.Sections[section].BodyStart ||
		strings.HasSuffix(strings.TrimRight(d.Slice(text), "* \t\r\n"), ":")
}
