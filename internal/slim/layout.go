package slim

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

const (
	pointerLead = "Moved to `"
	pointerTail = "`. Search that file for what you need; do not read it whole."
	headerLead  = "> Moved here from `"
	headerTail  = "`. Search this file for what you need; do not read it whole."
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

func (s *sheet) alreadyHoldsAddition() bool {
	return bytes.HasSuffix(s.before, []byte(s.String()[s.addedAt:]))
}

// layout is the text of every file after the moves.
type layout struct {
	*Source
	sheets   []*sheet // the source's comes last
	targets  []*Destination
	homes    []*sheet         // for each part, the sheet that it lands on
	landings []markdown.Range // and where
	stays    []stay
	// oldAnchors names the parts in the source, and newAnchors where they land. A draft has no newAnchors.
	oldAnchors map[string]int
	newAnchors []string
}

func (s *Source) layOut(destinations []*Destination, anchors []string) *layout {
	l := &layout{
		Source: s, stays: s.findStays(), oldAnchors: map[string]int{}, newAnchors: anchors,
		targets: make([]*Destination, len(s.Parts)), landings: make([]markdown.Range, len(s.Parts)),
	}
	for i, anchor := range anchorsOf(s.Markdown) {
		l.oldAnchors[anchor] = i + 1
	}
	source := &sheet{path: s.Path, before: []byte(s.Markdown.Text), ending: s.endingFor(nil), lastPart: -1}
	source.WriteString(s.Markdown.Text[:s.Parts[0].Start])
	l.homes = slices.Repeat([]*sheet{source}, len(s.Parts))
	for _, to := range destinations {
		l.sheets = append(l.sheets, s.openSheet(to))
		for _, part := range to.Parts {
			l.targets[part], l.homes[part] = to, l.sheets[len(l.sheets)-1]
		}
	}
	l.sheets = append(l.sheets, source)

	remains := l.remains()
	for part := range s.Parts {
		l.writePart(part)
		if l.targets[part] != nil && remains[part] {
			l.writeStub(part, source)
		}
	}
	if strings.TrimSpace(source.String()[s.Parts[0].Start:]) == "" {
		var names []string
		for _, to := range destinations {
			names = append(names, s.fromBase(to.name))
		}
		source.paragraph("<!-- Moved to " + strings.Join(names, ", ") + ". -->") // the host strips it
	}
	for _, sheet := range l.sheets {
		sheet.parsed = s.parseBody(sheet.String())
	}
	return l
}

func (s *Source) parseBody(text string) *markdown.Document {
	return markdown.Parse(text, rules.Parse(text, s.Tokenizer).BodyOffset)
}

func (s *Source) openSheet(to *Destination) *sheet {
	opened := &sheet{path: to.Path, before: to.before, ending: s.endingFor(to.before), lastPart: -1}
	opened.Write(to.before)
	opened.WriteString(to.header)
	if to.Document && to.isBlank() {
		opened.paragraph(headerLead + strings.ReplaceAll(s.fromBase(s.Path), "`", "'") + headerTail)
	}
	opened.separate()
	opened.addedAt = opened.Len()
	return opened
}

// fromBase gives a path as the model would pass it to a tool.
func (s *Source) fromBase(path string) string {
	relative, err := filepath.Rel(s.Base, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

// remains tells for each part whether anything of it, or of its subsections, is left in the source.
func (l *layout) remains() []bool {
	remains := make([]bool, len(l.Parts))
	for part, section := range slices.Backward(l.Parts) {
		if remains[part] || l.targets[part] == nil || l.needsPointer(part) || len(l.staysIn(part)) > 0 {
			remains[part] = true
			if section.Parent >= 0 {
				remains[section.Parent] = true
			}
		}
	}
	return remains
}

func (l *layout) needsPointer(part int) bool {
	parent := l.Parts[part].Parent
	return l.targets[part].Document && (parent < 0 || l.targets[parent] != l.targets[part])
}

func (l *layout) writePart(part int) {
	home, own := l.homes[part], l.Parts[part].Own()
	if part > 0 && home.lastPart != part-1 {
		home.separate()
	}
	start := home.Len()
	home.WriteString(l.adjusted(own, home, l.cuts(part)))
	l.landings[part], home.lastPart = markdown.Range{Start: start, End: home.Len()}, part
	l.copyDefinitions(own, home)
}

// writeStub keeps the heading of a part that left, so that what remains of it does not join the section before.
func (l *layout) writeStub(part int, source *sheet) {
	if section := l.Parts[part]; part > 0 {
		heading := markdown.Range{Start: section.Start, End: section.BodyStart}
		source.paragraph(l.adjusted(heading, source, nil))
		source.stubs++
	}
	if l.needsPointer(part) {
		source.paragraph(pointerLead + l.fromBase(l.targets[part].name) + pointerTail)
	}
	for _, stay := range l.staysIn(part) {
		source.paragraph(stay.text)
	}
}

func (s *Source) isPointer(part int) bool {
	body := strings.TrimSpace(s.Markdown.Text[s.Parts[part].BodyStart:s.Parts[part].OwnEnd])
	return strings.HasPrefix(body, pointerLead) && strings.HasSuffix(body, pointerTail)
}

func (s *Source) pointerTarget(part int) string {
	_, rest, _ := strings.Cut(s.Markdown.Text[s.Parts[part].BodyStart:], pointerLead)
	name, _, _ := strings.Cut(rest, "`")
	path, _ := s.Resolve(filepath.Join(s.Base, name))
	return path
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
