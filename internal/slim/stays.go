package slim

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// stay is something that remains in the source when its section leaves: the written map, or an import,
// which a document would not load and a scoped rule would load at every start.
type stay struct {
	markdown.Range        // what is cut from the section
	text           string // what the source keeps
	isImport       bool
}

func findWrittenMap(d *markdown.Document) markdown.Range {
	if start, end, ok := rulemap.Span(d.Text); ok {
		return markdown.Range{Start: start, End: d.LineAt(end - 1).End}
	}
	return markdown.Range{}
}

// Written gives a part as its author wrote it: without the map, which map --write appends to the last section.
func (s *Source) Written(part int) markdown.Section {
	section := s.Parts[part]
	if at := s.writtenMap; at.Len() > 0 && section.Own().Contains(at.Start) && strings.TrimSpace(s.Markdown.Text[at.End:max(at.End, section.OwnEnd)]) == "" {
		section.OwnEnd = at.Start
	}
	return section
}

func (s *Source) findStays() []stay {
	d := s.Markdown
	var stays []stay
	writtenMap := s.writtenMap
	if writtenMap.Len() > 0 {
		stays = append(stays, stay{Range: writtenMap, text: d.Slice(writtenMap)})
	}
	for _, by := range s.parsed.Imports {
		if !s.importsAFile(by) || writtenMap.Contains(by.Offset) {
			continue
		}
		written := "@" + strings.ReplaceAll(by.Target, " ", `\ `)
		line := d.LineAt(by.Offset)
		line.Start = max(line.Start, d.Preamble.Start)
		if strings.TrimSpace(d.Slice(line)) == written && line.Start >= s.Parts[s.partAt(by.Offset)].BodyStart {
			stays = append(stays, stay{line, written, true})
		} else { // the sentence around it leaves, and still names the file
			stays = append(stays, stay{markdown.Range{Start: by.Offset, End: by.Offset + len("@")}, written, true})
		}
	}
	slices.SortStableFunc(stays, func(a, b stay) int { return cmp.Compare(a.Start, b.Start) })
	return slices.CompactFunc(stays, func(a, b stay) bool { return a.Start == b.Start })
}

// importsAFile tells an import from @scope/package or @name. A missing document may exist on a teammate's machine.
func (s *Source) importsAFile(by rules.Import) bool {
	if s.File == nil {
		return false
	}
	_, entry := s.Resolve(s.ImportPath(s.File, by))
	return entry.Type == fsys.Regular || strings.HasSuffix(by.Target, ".md")
}

// Anchored gives the parts that hold an import, or the written map amid their own text.
func (s *Source) Anchored() map[int]bool {
	parts := map[int]bool{}
	for _, stay := range s.findStays() {
		if part := s.partAt(stay.Start); s.Written(part).Own().Contains(stay.Start) {
			parts[part] = true
		}
	}
	return parts
}

func (l *layout) staysIn(part int) []stay {
	if l.targets[part] == nil {
		return nil
	}
	return markdown.Within(l.stays, l.Parts[part].Own())
}

func (l *layout) cuts(part int) []replacement {
	var cuts []replacement
	for _, stay := range l.staysIn(part) {
		cuts = append(cuts, replacement{Range: stay.Range})
	}
	return cuts
}
