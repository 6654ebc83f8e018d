// Package phrase is the vocabulary by which rulekeeper reads prose, and finds its words in a text.
package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// List is words and phrases in lower case, with commas between them. One that ends in * may go on.
// It is a string so that the vocabulary costs nothing at start.
type List string

// In reports whether a text holds one of the phrases, in any letter case.
func (l List) In(text string) bool {
	start, _ := l.Find(strings.ToLower(text))
	return start >= 0
}

// Find returns the bounds of the first of the phrases in a lower-case text, or -1 twice.
func (l List) Find(lower string) (start, end int) {
	start = -1
	end = -1
	// Most phrases are ruled out by their first two bytes.
	var pairs [256]bool
	for i := 1; i < len(lower); i++ {
		pairs[lower[i-1]*31+lower[i]] = true
	}
	for phrase := range strings.SplitSeq(string(l), ",") {
		if len(phrase) > 2 && !pairs[phrase[0]*31+phrase[1]] {
			continue
		}
		if at := Index(lower, phrase); at >= 0 && (start < 0 || at < start) {
			start = at
			end = at + len(strings.TrimSuffix(phrase, "*"))
		}
	}
	return start, end
}

// Has reports whether a word is on the list, just as it is written.
func (l List) Has(word string) bool {
	list := string(l)
	return !strings.Contains(word, ",") && (strings.Contains(list, ","+word+",") || list == word ||
		strings.HasPrefix(list, word+",") || strings.HasSuffix(list, ","+word))
}

// Index finds a phrase that is not part of a longer word. One that ends in * may go on.
func Index(text, phrase string) int {
	stem, open := strings.CutSuffix(phrase, "*")
	for from := 0; stem != ""; {
		found := strings.Index(text[from:], stem)
		if found < 0 {
			break
		}
		start := from + found
		from = start + len(stem)
		if !joins(text[:start], stem) && (open || !joins(stem, text[from:])) {
			return start
		}
	}
	return -1
}

// joins reports whether one word runs from a text into the next. In a script without spaces nothing marks a word's end.
func joins(left, right string) bool {
	const eastAsian = 0x2E80
	inWord := func(r rune, _ int) bool {
		return r < eastAsian && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) &&
			!unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
	}
	return inWord(utf8.DecodeLastRuneInString(left)) && inWord(utf8.DecodeRuneInString(right))
}
