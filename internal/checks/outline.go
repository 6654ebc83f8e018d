package checks

import (
	"sort"

	"rulekeeper/internal/markdown"
)

// sectionParser parses one section of a text at a time, for a check that has a question about a few places only.
type sectionParser struct {
	subject
	headings []heading
	last     markdown.Range
	outline  *markdown.Document
}

// around gives the structure of the section that holds a range, without its subsections, and the range within it.
func (s *sectionParser) around(part markdown.Range) (*markdown.Document, markdown.Range) {
	if offset := part.Start; !s.last.Contains(offset) {
		s.last = markdown.Range{Start: s.BodyOffset, End: len(s.text)}
		next := sort.Search(len(s.headings), func(i int) bool { return s.headings[i].Start > offset })
		if next > 0 {
			s.last.Start = s.headings[next-1].Start
		}
		if next < len(s.headings) {
			s.last.End = s.headings[next].Start
		}
		s.outline = markdown.Parse(s.text[s.last.Start:s.last.End], 0)
	}
	return s.outline, markdown.Range{Start: part.Start - s.last.Start, End: part.End - s.last.Start}
}
