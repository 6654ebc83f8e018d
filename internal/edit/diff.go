package edit

import (
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"rulekeeper/internal/display"
)

// Diff shows the changes as a unified diff that is safe for a terminal. Paths inside base are relative to it.
func Diff(base string, changes ...Change) string {
	var diff strings.Builder
	for _, change := range changes {
		from := change.Path
		to := change.Path
		if relative, err := filepath.Rel(base, change.Path); err == nil && filepath.IsLocal(relative) {
			from = "a/" + filepath.ToSlash(relative)
			to = "b/" + filepath.ToSlash(relative)
		}
		if change.Before == nil {
			from = "/dev/null"
		}
		if change.After == nil {
			to = "/dev/null"
		}
		diff.WriteString(udiff.Unified(display.Line(from), display.Line(to), string(change.Before), string(change.After)))
	}
	return display.Lines(diff.String())
}

// LineEnding returns the ending that most lines of text have: "\r\n" or "\n".
func LineEnding(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
