package slim

import (
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
)

// reference is a use of a label that is defined elsewhere in the file: [text][label], or a footnote.
type reference struct {
	markdown.Range
	definition markdown.Range
	meaning    markdown.Range // a link's destination, or all of a footnote
}

func (s *Source) findReferences() {
	d := s.Markdown
	for _, use := range d.Uses {
		link, _ := markdown.At(d.Links, use.Definition)
		lines := link.Lines
		lines.Start += strings.IndexByte(d.Slice(lines), '[') // It may follow a list marker.
		at := markdown.Range{Start: use.Offset, End: use.Offset + 1}
		s.references = append(s.references, reference{Range: at, definition: lines, meaning: link.Range})
	}
	for _, note := range d.Footnotes() {
		use := reference{Range: note.Range, definition: note.Definition, meaning: note.Definition}
		s.references = append(s.references, use)
	}
	order.Sort(s.references, func(a, b reference) int { return a.Start - b.Start })
}

// copyDefinitions repeats the definitions that a range uses and that do not land in the same file.
func (l *layout) copyDefinitions(from *Source, within markdown.Range, home *draft) {
	for _, use := range markdown.Within(from.references, within) {
		holder := from.id(from.pieceAt(use.definition.Start))
		to := l.targets[holder]
		if home.source == from && l.remains[holder] || to != nil && to.Source == home.source {
			continue
		}
		if text := l.adjusted(from, use.definition, home); home.isNew(text) {
			home.definitions = append(home.definitions, text)
			l.copyDefinitions(from, use.definition, home) // A footnote may cite another, or use a link.
		}
	}
}
