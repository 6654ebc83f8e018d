package slim

import (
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
