package headers

import (
	"regexp"
	"slices"
	"strings"
)

// keepsText reports whether a repair takes nothing but a header out of what the model is sent. The host sends a header
// that it does not recognise. What the author has put between two fences, up to a blank line, is surely part of it.
// Any other line must be one that a reader could not take for Markdown, as they would "Note: x", "# API" or "- Do y".
func (l *linter) keepsText(repaired *linter) bool {
	if l.text[l.host.BodyOffset:] == repaired.text[repaired.host.BodyOffset:] {
		return true
	}
	sent := l.project.Parse(repaired.text).Sent()
	// The text after the header is the same in both, so what differs lies before it.
	was := strings.Split(l.file.Sent(), "\n")
	is := strings.Split(sent, "\n")
	for len(was) > 0 && len(is) > 0 && strings.TrimSpace(was[len(was)-1]) == strings.TrimSpace(is[len(is)-1]) {
		was = was[:len(was)-1]
		is = is[:len(is)-1]
	}
	fence := regexp.MustCompile(`^\s*([-–—+. ]{2,}|---.*)\s*$`)
	field := regexp.MustCompile(`^(\s|\p{Cf}+---|<!--|[\]}]|["']?([a-z][\w-]*|(?i:paths?|globs?|applyTo))["']?\s*[:=]` +
		`|-\s*(["'].*|\S*[/*.]\S+(,.*)?)\s*$)`)
	fenced := false
	for i, line := range was {
		switch {
		case fence.MatchString(line):
			fenced = slices.ContainsFunc(was[i+1:], fence.MatchString)
		case strings.TrimSpace(line) == "":
			fenced = false
		case !fenced && !field.MatchString(line) && !strings.Contains(strings.Join(is, "\n"), strings.TrimSpace(line)):
			return false
		}
	}
	return sent != ""
}
