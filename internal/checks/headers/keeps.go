package headers

import (
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/jstext"
)

// keepsText reports whether a repair takes nothing but a header out of what the model is sent. The host sends a header
// that it does not recognise. What the author has put between a fence and the scope or another fence, up to a
// blank line, is surely part of it. Any other line must be one that a reader could not take for Markdown, as they would
// "Note: x", "# API" or "- Do y".
func (l *linter) keepsText(repaired *linter) bool {
	before := jstext.Trim(l.text[l.host.BodyOffset:])
	after := jstext.Trim(repaired.text[repaired.host.BodyOffset:])
	if after == "" || after == before {
		return after != ""
	}
	// The text after the header is the same in both, so what differs lies before it.
	was := strings.Split(before, "\n")
	is := strings.Split(after, "\n")
	for len(was) > 0 && len(is) > 0 && strings.TrimSpace(was[len(was)-1]) == strings.TrimSpace(is[len(is)-1]) {
		was = was[:len(was)-1]
		is = is[:len(is)-1]
	}
	fence := regexp.MustCompile(`^[\s\p{Cf}]*([-–—+. ]{2,}|---.*)\s*$`)
	isInHeader := func(line string) bool { return fence.MatchString(line) || strings.HasPrefix(line, l.meant.name+":") }
	field := regexp.MustCompile(`^(\s|[\]}]|["']?([a-z][\w-]*|(?i:paths?|globs?|applyTo))["']?\s*[:=]` +
		`|-\s*(["'].*|\S*[/*.]\S+(,.*)?)\s*$)`)
	fenced := false
	for i, line := range was {
		switch {
		case fence.MatchString(line):
			fenced = slices.ContainsFunc(was[i+1:], isInHeader)
		case strings.TrimSpace(line) == "":
			fenced = false
		case !fenced && !field.MatchString(line) && !strings.Contains(strings.Join(is, "\n"), strings.TrimSpace(line)):
			return false
		}
	}
	return true
}
