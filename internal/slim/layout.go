package slim

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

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
	source := &sheet{path: s.Path, before: []byte(s.Markdown.Text), ending: s.ending, lastPart: -1}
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
		for _, stay := range l.staysIn(part) {
			source.paragraph(stay.text)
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
	if to.Document && len(to.before) == 0 {
		opened.paragraph(s.documentHeader())
	}
	opened.separate()
	opened.addedAt = opened.Len()
	return opened
}

// fromBase gives a path as the model would pass it to a tool.
func (s *Source) fromBase(path string) string {
	if !s.ForEveryProject() {
		return relativePath(s.Base, path)
	}
	if rest, ok := fsys.Within(s.Home, path); ok && s.Home != "" {
		return "~/" + rest
	}
	return filepath.ToSlash(path)
}

// remains tells for each part whether anything of it, or of its subsections, is left in the source.
func (l *layout) remains() []bool {
	remains := make([]bool, len(l.Parts))
	for part, section := range slices.Backward(l.Parts) {
		imports := slices.ContainsFunc(l.staysIn(part), func(s stay) bool { return s.isImport })
		if remains[part] || l.targets[part] == nil || l.needsPointer(part) || imports {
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
		source.paragraph(l.pointer(l.targets[part]))
	}
}

// pointsTo reports whether a part is the pointer that an earlier move to this file left.
func (s *Source) pointsTo(part int, to *Destination) bool {
	body := strings.TrimSpace(s.Markdown.Text[s.Parts[part].BodyStart:s.Parts[part].OwnEnd])
	return strings.HasPrefix(body, s.pointer(to))
}

func (s *Source) pointer(to *Destination) string {
	return "Moved to `" + s.fromBase(to.name) + "`. Search that file for what you need; do not read it whole."
}

func (s *Source) documentHeader() string {
	return "> Moved here from `" + strings.ReplaceAll(s.fromBase(s.Path), "`", "'") + "`. Search this file for what you need; do not read it whole."
}
