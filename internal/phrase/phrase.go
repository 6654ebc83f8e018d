// Package phrase is the vocabulary by which rulekeeper reads prose, and finds its words in a text.
package phrase

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// List is words and phrases in lower case, with commas between them. One that ends in * may go on.
// It is a string so that the vocabulary costs nothing at start.
type List string

// In reports whether a text holds one of the phrases, in any letter case.
func (l List) In(text string) bool { return l.InLower(strings.ToLower(text)) }

// InLower is In for a text that is in lower case already.
func (l List) InLower(lower string) bool {
	start, _ := l.Find(lower)
	return start >= 0
}

// Find returns the bounds of the first of the phrases in a lower-case text, or -1 twice.
func (l List) Find(lower string) (start, end int) {
	phrases := l.byFirstLetter()
	isSmall := func(b byte) bool { return b-'a' < 26 }
	for at := range len(lower) {
		if !utf8.RuneStart(lower[at]) || at > 0 && isSmall(lower[at-1]) && isSmall(lower[at]) {
			continue // No phrase starts inside a letter or a word.
		}
		if end := endOfPhrase(phrases[bucketOf(lower[at:])], lower, at); end >= 0 {
			return at, end
		}
	}
	return -1, -1
}

// Opening returns the end of the phrase that a lower-case text starts with, or -1.
func (l List) Opening(lower string) int {
	if lower == "" {
		return -1
	}
	return endOfPhrase(l.byFirstLetter()[bucketOf(lower)], lower, 0)
}

// endOfPhrase returns the end of the first of some phrases that stands at an offset, or -1.
func endOfPhrase(phrases []string, lower string, at int) int {
	for _, phrase := range phrases {
		stem, open := strings.CutSuffix(phrase, "*")
		if stem != "" && strings.HasPrefix(lower[at:], stem) && standsAlone(lower, at, at+len(stem), open) {
			return at + len(stem)
		}
	}
	return -1
}

const buckets = 64

// bucketOf keeps the small letters apart, and those of other alphabets, which differ in their second byte.
func bucketOf(text string) byte {
	if text[0] >= utf8.RuneSelf && len(text) > 1 {
		return buckets/2 + text[1]%(buckets/2)
	}
	return max(text[0], 'a'-1) % (buckets / 2)
}

// sorted holds the phrases of each List that has been used, by their first letter.
var sorted sync.Map

func (l List) byFirstLetter() *[buckets][]string {
	if known, ok := sorted.Load(l); ok {
		return known.(*[buckets][]string)
	}
	var phrases [buckets][]string
	for phrase := range strings.SplitSeq(string(l), ",") {
		if phrase != "" {
			phrases[bucketOf(phrase)] = append(phrases[bucketOf(phrase)], phrase)
		}
	}
	sorted.Store(l, &phrases)
	return &phrases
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
		if standsAlone(text, start, from, open) {
			return start
		}
	}
	return -1
}

// standsAlone reports whether a part of a text starts a word and, unless it is open, ends one.
func standsAlone(text string, start, end int, open bool) bool {
	return !joins(text[:start], text[start:end]) && (open || !joins(text[start:end], text[end:]))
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
