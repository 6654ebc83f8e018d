package slim

import (
	"regexp"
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
	s.findFootnotes()
	order.Sort(s.references, func(a, b reference) int { return a.Start - b.Start })
}

// findFootnotes reads [^label], which CommonMark takes for plain text.
func (s *Source) findFootnotes() {
	d := s.Markdown
	definitions := map[string]markdown.Range{}
	var uses []markdown.Range
	for _, match := range regexp.MustCompile(`\[\^[^\[\]\s]+\]`).FindAllStringIndex(d.Text, -1) {
		at := match[0]
		label := markdown.Range{Start: at, End: match[1]}
		switch {
		case !d.InProse(at):
		case at == d.LineAt(at).Start && strings.HasPrefix(d.Text[label.End:], ":"):
			definitions[strings.ToLower(d.Slice(label))] = s.footnoteAt(at)
		default:
			uses = append(uses, label)
		}
	}
	for _, use := range uses {
		if lines, ok := definitions[strings.ToLower(d.Slice(use))]; ok {
			s.references = append(s.references, reference{Range: use, definition: lines, meaning: lines})
		}
	}
}

// footnoteAt returns a footnote's lines: the rest of its paragraph and the indented ones after it, up to the next.
func (s *Source) footnoteAt(start int) markdown.Range {
	d := s.Markdown
	lines := d.LineAt(start)
	block, _ := markdown.At(d.Blocks, start)
	for line := range d.Lines(markdown.Range{Start: lines.End, End: len(d.Text)}) {
		text := d.Slice(line)
		if strings.TrimSpace(text) == "" {
			continue
		}
		indented := strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t")
		if strings.HasPrefix(text, "[^") || line.Start >= block.End && !indented {
			break
		}
		lines.End = line.End
	}
	return lines
}

// copyDefinitions repeats the definitions that a piece uses and that do not land in the same file.
func (l *layout) copyDefinitions(id pieceID, home *draft) {
	for _, use := range markdown.Within(id.references, id.piece().Range) {
		holder := id.id(id.pieceAt(use.definition.Start))
		to := l.targets[holder]
		if home.source == id.Source && l.remains[holder] || to != nil && to.Source == home.source {
			continue
		}
		if text := l.adjusted(id.Source, use.definition, home); home.isNew(text) {
			home.definitions = append(home.definitions, text)
		}
	}
}
