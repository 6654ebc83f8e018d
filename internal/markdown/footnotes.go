package markdown

import (
	"regexp"
	"strings"
)

// Footnote is a use of [^label], with the lines that define it.
type Footnote struct {
	Range
	Definition Range
}

// Footnotes returns those that are defined. CommonMark takes them for plain text, so they are looked for in the prose.
func (d *Document) Footnotes() []Footnote {
	definitions := map[string]Range{}
	var uses []Range
	for _, match := range regexp.MustCompile(`\[\^[^\[\]\s]+\]`).FindAllStringIndex(d.Text, -1) {
		label := Range{Start: match[0], End: match[1]}
		switch {
		case !d.InProse(label.Start):
		case d.startsLine(label.Start) && strings.HasPrefix(d.Text[label.End:], ":"):
			definitions[strings.ToLower(d.Slice(label))] = d.footnoteAt(label.Start)
		default:
			uses = append(uses, label)
		}
	}
	var found []Footnote
	for _, use := range uses {
		if lines, ok := definitions[strings.ToLower(d.Slice(use))]; ok {
			found = append(found, Footnote{Range: use, Definition: lines})
		}
	}
	return found
}

// footnoteAt returns a footnote's lines: the rest of its paragraph and the indented ones after it, up to the next.
func (d *Document) footnoteAt(start int) Range {
	lines := Range{Start: start, End: d.LineAt(start).End}
	block, _ := At(d.Blocks, start)
	for line := range d.Lines(Range{Start: lines.End, End: len(d.Text)}) {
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
