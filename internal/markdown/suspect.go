package markdown

import (
	"strings"
)

// MayHeadRecord reports whether a title can make its section, with all of its subsections, part of a record.
func MayHeadRecord(title string) bool {
	return titleKind(title) != "" || hasYear(title) || hasWord(title, "unreleased")
}

// MayBeRecord reports whether a section's own text has the entries that a record needs without such a title.
// It is many times faster than parsing.
func MayBeRecord(text string) bool {
	const fewestDated, fewestListed = minDated * 7 / 10, minFiles * 7 / 10
	lines := strings.Count(text, "\n") + 1
	dated, listed, rows := 0, 0, 0
	for line := range strings.Lines(text) {
		if hasYear(line) {
			dated++
		}
		if lines < minFiles || len(line) <= len("\r\n") {
			continue
		}
		isRow := strings.Contains(line, "|")
		if isRow || isBranch(line) {
			rows++
		}
		if opensInThePast(line) || namesFile(line) || isRow && endsWithFile(line) {
			listed++
		}
	}
	return dated >= fewestDated || listed >= fewestListed || rows >= minRows
}

// hasYear looks for four digits in a row, which every date has. One of them is at every fourth byte.
func hasYear(text string) bool {
	for i := 3; i < len(text); i += 4 {
		if '0' <= text[i] && text[i] <= '9' && hasShape(text[i-3:min(i+4, len(text))], "9999") {
			return true
		}
	}
	return false
}
