package rules

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/jstext"

	"github.com/yuin/goldmark/v2/ast"
)

// Import is an @path that the host tries to load.
type Import struct {
	Target string // without the @, a #fragment or escapes
	Offset int    // of the @, in the whole file
	Line   int
}

// findImports scans the runs of plain text among a node's children.
func (b *body) findImports(n ast.Node) ast.WalkStatus {
	if n.Kind() == ast.KindImage {
		return ast.WalkSkipChildren
	}
	// The host also scans a list item's raw text, so there even a code span can import.
	if paragraph, ok := n.(*ast.Paragraph); ok && n.Parent().Kind() == ast.KindListItem {
		for _, line := range paragraph.Source() {
			b.scanImports(span{line.Start, line.Stop})
		}
	}
	var run span
	for inline := n.FirstChild(); inline != nil; inline = inline.NextSibling() {
		text, ok := inline.(*ast.Text)
		if !ok || text.Value.IsOwned() {
			continue
		}
		at := text.Value.Index()
		if at.Start != run.end {
			b.scanImports(run)
			run.start = at.Start
		}
		run.end = at.Stop
	}
	b.scanImports(run)
	return ast.WalkContinue
}

// scanImports finds each @ that starts the run or follows a space or an escape.
func (b *body) scanImports(run span) {
	text := b.source[run.start:run.end]
	for at := range atSigns(text) {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		if at > 0 && !jstext.IsSpace(before) && (at < 2 || text[at-2] != '\\' || jstext.IsAlphanumeric(text[at-1])) {
			continue
		}
		found := Import{Target: importTarget(text[at+1:]), Offset: b.offset + run.start + at}
		recent := b.imports[max(len(b.imports)-64, 0):] // a list item is scanned twice
		if found.Target != "" && !slices.ContainsFunc(recent, func(by Import) bool { return by.Offset == found.Offset && by.Target == found.Target }) {
			found.Line = b.lineOf(run.start + at)
			b.imports = append(b.imports, found)
		}
	}
}

func atSigns(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			next := strings.IndexByte(text[at:], '@')
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// importTarget reads the path after an @, or gives nothing if the host sees none.
func importTarget(text string) string {
	const longest = 4096 // no system opens a longer path
	text = text[:min(len(text), longest)]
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
		return startsPath(bare)
	}
	return startsPath(target)
}

func startsPath(target string) string {
	if target != "" && target != "/" && (jstext.IsAlphanumeric(target[0]) || strings.IndexByte("._-/", target[0]) >= 0) ||
		strings.HasPrefix(target, "~/") {
		return target
	}
	return ""
}

// mayImport reports whether a text has an @ that could be an import.
// One after a letter cannot, and neither can one that starts a code span.
func mayImport(source string) bool {
	for at := range atSigns(source) {
		if (at == 0 || !jstext.IsAlphanumeric(source[at-1]) && !strings.HasSuffix(source[:at], " `")) && importTarget(source[at+1:min(at+4, len(source))]) != "" {
			return true
		}
	}
	return false
}
