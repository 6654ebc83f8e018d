package rules

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
)

// Import is an @path that the host tries to load.
type Import struct {
	Target string // without the @, a #fragment or escapes
	Offset int    // of the @, in the whole file
	Line   int
}

// findImports reads the imports of the body. Only the blocks with an @ that could be one are looked into.
func (d *Document) findImports() []Import {
	body := d.Body()
	var signs []int
	for at := range AtSigns(body) {
		// Neither an address nor the start of a code span is one.
		before := body[:at]
		inWord := at > 0 && jstext.IsAlphanumeric(before[at-1]) || strings.HasSuffix(before, " `")
		if !inWord && startsPath(body[at+1:]) {
			signs = append(signs, d.BodyOffset+at)
		}
	}
	var imports []Import
	seen := map[Import]bool{}
	for _, block := range d.parse().TextAround(signs) {
		// The host also scans a list item's raw text, so there even a code span can import.
		for _, run := range slices.Concat(block.ItemLines, block.Runs) {
			for found := range importsIn(d.Text(), run) {
				found.Line = d.parse().Source().Line(found.Offset)
				if !seen[found] {
					seen[found] = true
					imports = append(imports, found)
				}
			}
		}
	}
	return imports
}

// importsIn yields each @ that starts a run of text or follows a space or an escape, and is followed by a path.
func importsIn(text string, run markdown.Range) iter.Seq[Import] {
	return func(yield func(Import) bool) {
		text := text[run.Start:run.End]
		for at := range AtSigns(text) {
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			afterEscape := at >= 2 && text[at-2] == '\\' && !jstext.IsAlphanumeric(text[at-1])
			if at > 0 && !jstext.IsSpace(before) && !afterEscape {
				continue
			}
			target := importTarget(text[at+1:])
			if target != "/" && startsPath(target) && !yield(Import{Target: target, Offset: run.Start + at}) {
				return
			}
		}
	}
}

// AtSigns yields the offset of each @ in a text.
func AtSigns(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, rest, found := strings.Cut(text, "@"); found; _, rest, found = strings.Cut(rest, "@") {
			if !yield(len(text) - len(rest) - len("@")) {
				return
			}
		}
	}
}

// importTarget reads the path after an @.
func importTarget(text string) string {
	text = text[:min(len(text), fsys.MaxPath)]
	end := 0
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if strings.HasPrefix(text[end:], `\ `) {
			size = 2
		} else if r == '\\' || r == '#' || jstext.IsSpace(r) {
			break
		}
		end += size
	}
	target := strings.ReplaceAll(text[:end], `\ `, " ")
	if bare := strings.TrimRight(target, ".,;:!?)]}"); strings.HasSuffix(bare, ".md") {
		return bare
	}
	return target
}

// startsPath reports whether a text begins as the host wants the path of an import to.
func startsPath(text string) bool {
	return text != "" && (jstext.IsAlphanumeric(text[0]) || strings.IndexByte("._-/", text[0]) >= 0) ||
		strings.HasPrefix(text, "~/")
}
