package markdown

import (
	"regexp"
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

// WrittenAnchor is an anchor that is spelt out, in a tag or as {#name} after a title.
type WrittenAnchor struct {
	Offset int
	Name   string
	Above  int // the index of the section whose heading follows a tag that has its line to itself, or -1
}

// WrittenAnchors returns those in code too, since some sites take an indented tag for HTML.
func (d *Document) WrittenAnchors() []WrittenAnchor {
	var anchors []WrittenAnchor
	for _, form := range [...]string{
		`<(?:\w+(?:\s[^<>]*)?\sid|(?:a|h\d|span|div)(?:\s[^<>]*)?\sname)=["']?([^"'<>\s]+)[^<>]*>(?:</\w+>)?\s*`,
		`(?m)\{:? ?#([^\s{}]+)[^{}\n]*\}(?: ?-->)?[ \t#]*\r?$`,
	} {
		for _, match := range regexp.MustCompile(form).FindAllStringSubmatchIndex(d.Text, -1) {
			anchor := WrittenAnchor{Offset: match[0], Name: d.Text[match[2]:match[3]], Above: -1}
			if next := d.SectionAt(match[1]); next >= 0 && d.Sections[next].Start == match[1] && d.startsLine(match[0]) {
				anchor.Above = next
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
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
