package slim

import (
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules/frontmatter"
)

// head returns the text before the first piece.
func (s *Source) head() string {
	if len(s.Pieces) == 0 {
		return s.Markdown.Text
	}
	return s.Markdown.Text[:s.Pieces[0].Start]
}

// MeantHeader returns the header as it reads once it is repaired.
func (s *Source) MeantHeader() frontmatter.Header { return frontmatter.Read(s.repairedHead()) }

// repairedHead returns the text before the first piece, as fix would leave a header whose scope the host ignores.
// A repair that rewrites a line which the model is sent today is left to fix, since slimming keeps every such line.
func (s *Source) repairedHead() string {
	head := s.head()
	isAllowed := func(comment *lint.Suppression) bool { return comment.Allows(headers.ScopeIgnored) }
	if s.File == nil || slices.ContainsFunc(lint.ParseSuppressions(s.Allows()), isAllowed) {
		return head
	}
	var edits []diag.Edit
	for _, fault := range headers.Faults(s.Project, s.File, headers.ScopeIgnored) {
		edits = append(edits, fault.Edits...)
	}
	repaired, keepsPieces := strings.CutSuffix(diag.Apply(s.Markdown.Text, edits), s.Markdown.Text[len(head):])
	if !keepsPieces {
		return head
	}
	return repaired
}

// KeepsText reports whether a repair takes nothing but a header out of what the model is sent. The host sends a header
// that it does not recognise. What the author has put between two fences, up to a blank line, is surely part of it.
// Any other line must be one that a reader could not take for Markdown, as they would "Note: x", "# API" or "- Do y".
func (e *Editor) KeepsText(before, after string) bool {
	fence := regexp.MustCompile(`^\s*([-–—+. ]{2,}|---.*)\s*$`)
	field := regexp.MustCompile(`^(\s|[\]}]|["']?([a-z][\w-]*|(?i:paths?|globs?|applyTo))["']?\s*[:=]` +
		`|-\s*(["'].*|\S*[/*.]\S+(,.*)?)\s*$)`)
	sent := e.Parse(after).Sent()
	// The text after the header is the same in both, so what differs lies before it.
	was := strings.Split(e.Parse(before).Sent(), "\n")
	is := strings.Split(sent, "\n")
	for len(was) > 0 && len(is) > 0 && strings.TrimSpace(was[len(was)-1]) == strings.TrimSpace(is[len(is)-1]) {
		was = was[:len(was)-1]
		is = is[:len(is)-1]
	}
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
