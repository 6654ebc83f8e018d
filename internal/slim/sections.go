package slim

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

func parts(d *markdown.Document) []markdown.Section {
	start := d.Preamble.Start
	all := []markdown.Section{
		{Range: d.Preamble, Line: d.Line(start), BodyStart: start, OwnEnd: d.Preamble.End, Parent: -1},
	}
	for _, section := range d.Sections {
		if section.Parent >= 0 {
			section.Parent++
		}
		all = append(all, section)
	}
	return all
}

// Blank reports whether a part holds nothing, which only the one before the first heading can.
func (s *Source) Blank(part int) bool {
	return strings.TrimSpace(s.Markdown.Slice(s.Parts[part].Own())) == ""
}

// Heading names a part by its level and title.
func (s *Source) Heading(part int) string {
	if part == 0 {
		return "(before the first heading)"
	}
	return strings.TrimSpace(strings.Repeat("#", s.Parts[part].Level) + " " + display.Line(s.Parts[part].Title))
}

// Find returns the part with a heading, the part that holds a line, or the part that fits both. 0 stands for no line.
func (s *Source) Find(heading string, line int) (int, error) {
	found := s.titled(heading)
	if heading != "" && len(found) == 0 {
		return 0, s.noSuchHeading(heading)
	}
	if line != 0 {
		if line < s.Parts[0].Line || line > s.document.Lines {
			return 0, fmt.Errorf("line %d is not in the text of %s, which runs from line %d to %d",
				line, s.Name(), s.Parts[0].Line, s.document.Lines)
		}
		part := len(s.Parts) - 1
		for s.Parts[part].Line > line {
			part--
		}
		if heading != "" && !slices.Contains(found, part) {
			return 0, fmt.Errorf("line %d of %s belongs to %q, not to %q; give only one of the two",
				line, s.Name(), s.Heading(part), heading)
		}
		found = []int{part}
	}
	if len(found) != 1 {
		return 0, s.ambiguous(heading, found)
	}
	if s.Blank(found[0]) {
		return 0, fmt.Errorf("%s has no text before its first heading; name a section with --section", s.Name())
	}
	return found[0], nil
}

// titled returns the parts that a heading names. It may be typed with its markup, its # signs or in another case.
func (s *Source) titled(heading string) []int {
	heading = strings.TrimSpace(heading)
	typed := markdown.Section{Title: heading}
	if sections := markdown.Parse(heading, 0).Sections; len(sections) > 0 {
		typed = sections[0]
	} else if sections := markdown.Parse("# "+heading, 0).Sections; len(sections) > 0 {
		typed.Title = sections[0].Title
	}
	for _, fits := range []func(markdown.Section) bool{
		func(part markdown.Section) bool { return part.Title == heading },
		func(part markdown.Section) bool { return part.Title == typed.Title && part.Level == typed.Level },
		func(part markdown.Section) bool { return part.Title == typed.Title },
		func(part markdown.Section) bool { return strings.EqualFold(part.Title, typed.Title) },
	} {
		var found []int
		for i := 1; i < len(s.Parts); i++ {
			if fits(s.Parts[i]) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (s *Source) noSuchHeading(heading string) error {
	if len(s.Parts) == 1 {
		return fmt.Errorf("%s has no headings; --line %d stands for all of its text", s.Name(), s.Parts[0].Line)
	}
	distance := func(part markdown.Section) int {
		if strings.Contains(strings.ToLower(part.Title), strings.ToLower(heading)) {
			return 0
		}
		return phrase.Distance(part.Title, heading)
	}
	nearest := slices.MinFunc(s.Parts[1:], func(a, b markdown.Section) int { return distance(a) - distance(b) })
	return fmt.Errorf("%s has no heading %q; the nearest is %q on line %d",
		s.Name(), heading, nearest.Title, nearest.Line)
}

func (s *Source) ambiguous(heading string, found []int) error {
	var choices strings.Builder
	for _, part := range found[:min(len(found), 10)] {
		fmt.Fprintf(&choices, "\n  --line %d", s.Parts[part].Line)
		if parent := s.Parts[part].Parent; parent >= 0 {
			fmt.Fprintf(&choices, "  under %q", s.Parts[parent].Title)
		}
	}
	return fmt.Errorf("%s has %s named %q; pick one with%s",
		s.Name(), display.Count(len(found), "section"), heading, choices.String())
}

// Lines returns the range of some lines, which must cut no piece in two. Zero stands for the whole file.
func (s *Source) Lines(first, last int) (markdown.Range, error) {
	d := s.Markdown
	body := markdown.Range{Start: d.Preamble.Start, End: len(d.Text)}
	if first == 0 {
		return body, nil
	}
	if last > s.document.Lines {
		return body, fmt.Errorf("%s has no line %d", s.Name(), last)
	}
	startOf := func(line int) int {
		return max(sort.Search(len(d.Text), func(offset int) bool { return d.Line(offset) >= line }), body.Start)
	}
	lines := markdown.Range{Start: startOf(first), End: startOf(last + 1)}
	for _, edge := range []int{lines.Start, lines.End} {
		if i := s.pieceAt(edge); i < len(s.Pieces) && s.Pieces[i].Start < edge {
			piece := s.Pieces[i]
			if end := piece.Start + len(strings.TrimRight(d.Slice(piece.Range), " \t\r\n")); edge < end {
				return lines, fmt.Errorf("lines %d-%d of %s cut in two what stands in lines %d-%d; take all of that or none",
					first, last, s.Name(), d.Line(piece.Start), d.Line(end))
			}
		}
	}
	return lines, nil
}
