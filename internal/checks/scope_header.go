package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

func checkFor(effect headers.Effect) string {
	switch effect {
	case headers.Ignored:
		return scopeIgnored
	case headers.Unquoted:
		return globUnquoted
	}
	return scopeNever
}

func headerFaults(p *pass) {
	for _, file := range p.files {
		if file.Foreign {
			continue
		}
		for _, fault := range headers.Faults(p.Project, file) {
			if checkFor(fault.Effect) != p.check.ID {
				continue
			}
			finding := diag.Finding{Path: file.Path, Line: fault.Line, Message: fault.Cause + consequence(file, fault) + " " + fault.Remedy}
			if fault.Effect != headers.Ignored {
				finding.Key = fault.Pattern
			}
			if fault.Effect == headers.Idle || fault.Doubtful {
				finding.Level = diag.Warning
			}
			if fault.Fixable {
				finding.Command = "rulekeeper fix " + p.argument(file.Path)
			}
			p.report(finding)
		}
	}
}

func consequence(file *rules.File, fault headers.Fault) string {
	cost := display.Count(file.Tokens, "token")
	switch fault.Effect {
	case headers.Ignored:
		return fmt.Sprintf(", so Claude Code ignores the scope and loads this rule %s (+%s).", whenUnscoped(file), cost)
	case headers.Never:
		if strings.HasPrefix(fault.Pattern, "!") {
			return fmt.Sprintf(", so Claude Code does not apply it as meant to this rule (%s).", cost)
		}
		return fmt.Sprintf(", so Claude Code never loads this rule (%s) for the files it names.", cost)
	case headers.Idle:
		return fmt.Sprintf(", so it has no effect on when Claude Code loads this rule (%s).", cost)
	}
	return fmt.Sprintf(". That works today, but one unquoted list item that starts with * or { would load this rule at every start (+%s).", cost)
}

func whenUnscoped(file *rules.File) string {
	if file.AtStart {
		return "at every start"
	}
	return "for every file in its folder"
}

func scopeMissing(p *pass) {
	for _, file := range p.files {
		if !file.IsRule() || !file.AtStart || file.Foreign || len(file.Written) > 0 ||
			slices.ContainsFunc(headers.Faults(p.Project, file), func(fault headers.Fault) bool { return fault.Effect == headers.Ignored }) {
			continue
		}
		text, err := p.Read(file.Path)
		if p.fail(err); err != nil || headers.MeantForAll(text) || opensWithReason(text[min(file.BodyOffset, len(text)):]) {
			continue
		}
		p.report(diag.Finding{Path: file.Path, Message: fmt.Sprintf(
			"This rule has no paths:, so Claude Code loads it at every start (+%s). If it concerns some files only, add paths:. "+
				"If it must be known before any file is touched, say why in a <!-- comment --> at its top.", display.Count(file.Tokens, "token"))})
	}
}

// opensWithReason reports whether a comment for people stands before or right after the title.
func opensWithReason(body string) bool {
	body = strings.TrimSpace(body)
	if strings.HasPrefix(body, "#") {
		_, body, _ = strings.Cut(body, "\n")
	}
	rest, opened := strings.CutPrefix(strings.TrimSpace(body), "<!--")
	comment, _, _ := strings.Cut(rest, "-->")
	words := strings.Fields(comment)
	return opened && len(words) > 0 && words[0] != "rulekeeper:" && !strings.HasPrefix(words[0], "markdownlint") && !strings.HasPrefix(words[0], "prettier")
}
