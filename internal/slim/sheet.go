package slim

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
)

// sheet is the new text of one file.
type sheet struct {
	strings.Builder
	path     string
	before   []byte
	ending   string
	addedAt  int          // where the parts begin
	lastPart int          // the part written last, or -1 after text of our own
	stubs    int          // headings kept for parts that left
	defined  map[int]bool // the link definitions that were copied here

	parsed *markdown.Document
}

// separate ends the text with a blank line, so that what follows cannot run into it.
func (s *sheet) separate() {
	text := s.String()
	if strings.TrimPrefix(text, "\ufeff") == "" {
		return
	}
	gap := text[len(strings.TrimRight(text, " \t\r\n")):]
	s.WriteString(strings.Repeat(s.ending, max(2-strings.Count(gap, "\n"), 0)))
}

func (s *sheet) paragraph(text string) {
	s.separate()
	s.WriteString(strings.TrimRight(text, "\r\n") + s.ending)
	s.lastPart = -1
}

// replacement puts other text in the place of a range.
type replacement struct {
	markdown.Range
	text string
}

// replace gives text[within] with the replacements made. Of two that overlap, the first counts.
func replace(text string, within markdown.Range, replacements []replacement) string {
	slices.SortStableFunc(replacements, func(a, b replacement) int { return cmp.Compare(a.Start, b.Start) })
	var result strings.Builder
	at := within.Start
	for _, r := range replacements {
		if r.Start >= at && r.End <= within.End {
			result.WriteString(text[at:r.Start] + r.text)
			at = r.End
		}
	}
	return result.String() + text[at:within.End]
}
