package markdown

import (
	"strconv"
	"strings"
	"unicode"
)

// Anchors returns the name of each section in a link, as GitHub makes it.
func (d *Document) Anchors() []string {
	anchors := make([]string, len(d.Sections))
	seen := map[string]int{}
	for i, section := range d.Sections {
		anchor := strings.Map(inAnchor, section.Title)
		anchors[i] = anchor
		if seen[anchor] > 0 {
			anchors[i] += "-" + strconv.Itoa(seen[anchor])
		}
		seen[anchor]++
	}
	return anchors
}

// WrittenAnchors returns the names of the anchors that are spelt out, in a tag or as {#name} after a title.
func (d *Document) WrittenAnchors() []Range {
	var names []Range
	for _, opener := range [...]string{" id=", " name=", "{#"} {
		for _, rest, found := strings.Cut(d.Text, opener); found; _, rest, found = strings.Cut(rest, opener) {
			rest = strings.TrimLeft(rest, `"'`)
			start := len(d.Text) - len(rest)
			length := strings.IndexAny(rest, "\"'>}\n")
			if length < 0 {
				break
			}
			if d.InProse(start) {
				names = append(names, Range{Start: start, End: start + length})
			}
			rest = rest[length:]
		}
	}
	return names
}

// AnchorKey returns what counts of an anchor or a title: its letters and digits. Sites spell the anchors of headings in
// different ways, and the model reads none of them.
func AnchorKey(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimPrefix(text, "user-content-"))
}

func inAnchor(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.Nd):
		return unicode.ToLower(r)
	}
	return -1
}
