package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

var scopeMissing = &lint.Check{
	ID:      "scope-missing",
	Level:   diag.Advice,
	Summary: "A rule has no `paths:`, and no comment at its top that says why.",
	Help: "It is paid for in every conversation and every subagent. If it concerns some files only, add `paths:`. " +
		"Rules for creating files or for acting (deploy, delete) rightly stay global: say so in a comment at the " +
		"top, which costs nothing.",
	Needs:  lint.Text,
	Timely: true,
	Run:    runScopeMissing,
}

func runScopeMissing(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if !file.IsRule() || !file.AtStart || len(file.Written) > 0 || !file.Triggers.Empty() {
			continue
		}
		if headers.IgnoresScope(p.Project, file) || headers.MeantForAll(file) || opensWithReason(file.Markdown()) {
			continue
		}
		p.Report(diag.Finding{Path: file.Path, Message: fmt.Sprintf(
			"This rule has no paths:, so Claude Code loads it at every start (+%s). If it concerns some files only, "+
				"add paths:. If it must be known before any file is touched, say why in a <!-- comment --> at its top.",
			display.Count(file.Tokens, "token"))})
	}
}

// opensWithReason reports whether a comment for people stands before or right after the title.
func opensWithReason(text *markdown.Document) bool {
	if len(text.Comments) == 0 {
		return false
	}
	comment := text.Comments[0]
	from := text.Preamble.Start
	if len(text.Sections) > 0 && text.Sections[0].BodyStart <= comment.Start {
		from = text.Sections[0].BodyStart
	}
	words := text.CommentText(comment)
	isForTool := phrase.List("rulekeeper:*,markdownlint*,prettier*").Opening(words) >= 0
	return strings.TrimSpace(text.Text[from:comment.Start]) == "" && words != "" && !isForTool
}
