// Package phrase finds words and phrases in prose.
package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Any reports whether a lower-case text holds one of the comma-separated phrases.
func Any(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, ",") {
		if Index(text, phrase) >= 0 {
			return true
		}
	}
	return false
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
		first, _ := utf8.DecodeRuneInString(stem)
		last, _ := utf8.DecodeLastRuneInString(stem)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !sameWord(before, first) && (open || !sameWord(last, after)) {
			return start
		}
	}
	return -1
}

// sameWord reports whether two neighbours belong to one word. In East Asian scripts nothing marks a word's end.
func sameWord(a, b rune) bool {
	const eastAsian = 0x2E80
	inWord := func(r rune) bool { return r < eastAsian && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return inWord(a) && inWord(b)
}
