// Package mentions finds the files that a text names, and tells from its wording whether they ought to exist.
package mentions

import (
	"path"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/shell"
)

const maxPath = 300 // bytes

// Path is a path that a text names.
type Path struct {
	markdown.Range        // This is the code span, or the link's destination.
	Target         string // It has slashes, and no line number or fragment.
	Fragment       string // It follows the #. Target is empty for a link that stays in the text.
	IsLink         bool
}

// Paths returns the links to files and the paths in backticks, in the order of the text.
func Paths(d *markdown.Document) []Path {
	var found []Path
	for _, span := range d.CodeSpans {
		// The text of a link is judged by where the link leads.
		if target, ok := spanPath(span.Code); ok && !strings.HasPrefix(d.Text[span.End:], "](") {
			_, fragment, _ := strings.Cut(span.Code, ".md#")
			found = append(found, Path{Range: span.Range, Target: target, Fragment: fragment})
		}
	}
	for _, link := range d.Links {
		file, fragment := link.Parts()
		if target := withoutLineNumber(file); isLinkToFile(target) || file == "" && fragment != "" {
			found = append(found, Path{Range: link.Range, Target: target, Fragment: fragment, IsLink: true})
		}
	}
	order.Sort(found, func(a, b Path) int { return a.Start - b.Start })
	return found
}

// isLinkToFile is false for a placeholder or a page of a site, which has no slash or extension: [title](url).
func isLinkToFile(target string) bool {
	isAddress := strings.HasPrefix(target, "//") || strings.HasPrefix(target, "www.")
	return strings.ContainsAny(target, "./") && !isAddress && IsLiteral(target, " ()',&")
}

// spanPath returns the relative path that a code span consists of, or the script that it runs.
func spanPath(code string) (string, bool) {
	if len(code) > maxPath || !strings.ContainsAny(code, `/\`) {
		return "", false
	}
	if command, rest, spaced := strings.Cut(code, " "); spaced {
		if shell.IsInterpreter(shell.ProgramName(command)) || phrase.Among(command, "source pwsh") {
			command, _, _ = strings.Cut(rest, " ")
		}
		code = command
		if !shell.IsScript(code) {
			return "", false
		}
	}
	code, _, _ = strings.Cut(code, "#")
	if file, _, found := strings.Cut(code, ":"); found && path.Ext(file) != "" { // a line or a symbol
		code = file
	}
	if !strings.Contains(code, "/") && path.Ext(code) != "" {
		code = strings.ReplaceAll(code, `\`, "/")
	}
	target := strings.TrimPrefix(code, "./")
	// Upward, anything but a document is an example of an import.
	if strings.HasPrefix(target, "../") && path.Ext(target) != ".md" {
		return "", false
	}
	return target, strings.IndexByte(strings.TrimSuffix(target, "/"), '/') > 0 && IsLiteral(target, "")
}

func withoutLineNumber(written string) string {
	file, place, _ := strings.Cut(written, ":")
	if place != "" && strings.Trim(place, "0123456789:-,") == "" && strings.Contains(file, ".") {
		return file
	}
	return written
}

// IsLiteral refuses globs, variables, addresses and ellipses.
func IsLiteral(target, alsoAllowed string) bool {
	return !strings.Contains(target, "...") && !strings.ContainsFunc(target, func(r rune) bool {
		return !phrase.IsWordRune(r) && !strings.ContainsRune("/._-+"+alsoAllowed, r)
	})
}
