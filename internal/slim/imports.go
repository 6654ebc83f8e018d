package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// importSign is the @ of an import that names a file.
type importSign struct {
	markdown.Range
	written string // the whole import, for a line of its own
	target  string // with links resolved
}

// findImports leaves out @scope/package and @name. A missing document may exist on a teammate's machine.
func (s *Source) findImports() {
	if s.File == nil {
		return
	}
	for _, by := range s.document.Imports {
		target, entry := s.Resolve(s.ImportPath(s.File, by))
		if entry.Type == fsys.Regular || strings.HasSuffix(by.Target, ".md") {
			s.imports = append(s.imports, importSign{
				Range:   markdown.Range{Start: by.Offset, End: by.Offset + len("@")},
				written: "@" + strings.ReplaceAll(by.Target, " ", `\ `),
				target:  target,
			})
		}
	}
	order.Sort(s.imports, func(a, b importSign) int { return a.Start - b.Start })
	s.imports = slices.Compact(s.imports)
}

func (s *Source) onlyImports(lines markdown.Range) bool {
	rest := s.Markdown.Slice(lines)
	for _, sign := range markdown.Within(s.imports, lines) {
		rest = strings.TrimPrefix(strings.TrimSpace(rest), sign.written)
	}
	return strings.TrimSpace(rest) == ""
}

// endImports stops the import of a rule that gains a scope, which would load at start all the same, and of a file
// that has no text left. Each such import loses its @, and so still names the file.
func (p *placement) endImports() {
	keepsText := map[*Source]bool{}
	for id := range p.remains {
		keepsText[id.Source] = true
	}
	for _, source := range p.origins {
		to := p.byFile[source]
		isEmptied := to == nil && len(source.imports) == 0 && !source.isMain() && !keepsText[source]
		if !isEmptied && (to == nil || !to.inPlace) {
			continue
		}
		for _, file := range p.Files() {
			names := func(by rules.Import) bool {
				target, _ := p.Resolve(p.ImportPath(file, by))
				return target == source.Path
			}
			if !slices.ContainsFunc(file.Imports, names) {
				continue
			}
			// An importer that cannot be edited is found when the result is checked.
			if importer, err := p.Open(file.Name); err == nil {
				p.unimported[source.Path] = true
				p.include(importer)
			}
		}
	}
}

// lastingImports returns the imports in a piece that do not end. They stay in its file, wherever the piece goes.
func (p *placement) lastingImports(id pieceID) []importSign {
	signs := slices.Clone(markdown.Within(id.imports, id.piece().Range))
	return slices.DeleteFunc(signs, func(sign importSign) bool { return p.unimported[sign.target] })
}

// lostImports returns the signs that a range of a source loses in a file. Nothing is imported into another file.
func (p *placement) lostImports(from *Source, within markdown.Range, home *Source) []diag.Edit {
	var signs []diag.Edit
	for _, sign := range markdown.Within(from.imports, within) {
		if home != from || p.unimported[sign.target] {
			signs = append(signs, diag.Edit{Start: sign.Start, End: sign.End})
		}
	}
	return signs
}
