package markdown

import (
	"iter"
	"sort"
	"strings"
)

// Source is a text that knows where its lines begin.
type Source struct {
	Text       string
	lineStarts []int
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}

// Slice returns the text of a range.
func (s *Source) Slice(r Range) string { return s.Text[r.Start:r.End] }

// Line returns the 1-based line of an offset.
func (s *Source) Line(offset int) int { return sort.SearchInts(s.lineStarts, offset+1) }

// LineAt returns the line around an offset, with its line ending.
func (s *Source) LineAt(offset int) Range {
	line := s.Line(offset)
	if line == len(s.lineStarts) {
		return Range{Start: s.lineStarts[line-1], End: len(s.Text)}
	}
	return Range{Start: s.lineStarts[line-1], End: s.lineStarts[line]}
}

// Lines yields the lines of a range, with their line endings.
func (s *Source) Lines(r Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for line := range strings.Lines(s.Slice(r)) {
			r.End = r.Start + len(line)
			if !yield(r) {
				return
			}
			r.Start = r.End
		}
	}
}

// CommentText returns what a comment says, without its delimiters and the space around it.
func (s *Source) CommentText(comment Range) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(s.Slice(comment), commentClose), commentOpen))
}
