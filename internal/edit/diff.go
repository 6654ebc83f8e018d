package edit

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

// Diff shows the changes as a unified diff that is safe for a terminal. Paths inside base are relative to it.
func Diff(base string, changes ...Change) string {
	var all strings.Builder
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
		unified := diff.Diff(display.Line(from), legible(change.Before), display.Line(to), legible(change.After))
		_, withoutCommand, _ := strings.Cut(string(unified), "\n")
		all.WriteString(withoutCommand)
	}
	return display.Lines(all.String())
}

// legible leaves UTF-8 as it is, so that the diff can be applied.
func legible(content []byte) []byte {
	if utf8.Valid(content) {
		return content
	}
	return []byte(fsys.Decode(string(content)))
}

// LineEnding returns the ending that most lines of text have: "\r\n" or "\n".
func LineEnding(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
