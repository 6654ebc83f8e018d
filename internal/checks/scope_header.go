package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

func checkFor(effect headers.Effect) string {
	switch effect {
	case headers.Ignored:
		return "scope-ignored"
	case headers.Unquoted:
		return "glob-unquoted"
	}
	return "scope-never"
}

var scopeIgnored = lint.Check{
	ID:    "scope-ignored",
	Level: diag.Error,
	Trigger: "A rule has file patterns in its header, but Claude Code finds none and loads the rule at every start. " +
		"Not when the header says `alwaysApply: true` or a pattern means every file. A header over 32 KB is not " +
		"examined.",
	Advice: "Claude Code reads only `paths:`, in a header that starts on the first line, and drops the whole header " +
		"without a word if one line of it is not valid YAML. `rulekeeper fix` repairs what has one reading. For " +
		"another tool's key, such as `globs:`, it adds `paths:` and keeps that key.",
	Fixes: true,
	Run:   headerFaults,
}

var scopeNever = lint.Check{
	ID:    "scope-never",
	Level: diag.Error,
	Trigger: "A pattern cannot match as it is written: `./src/**`, backslashes as separators, curly quotes, an " +
		"unescaped `app/[id]/**` where that folder exists. A negation without effect, or a `paths:` that a second " +
		"one replaces, is a warning.",
	Advice: "The rule silently stays away from the files that it was written for. Patterns are lines of a " +
		"`.gitignore` with braces, relative to the folder that holds `.claude`. `rulekeeper fix` repairs those " +
		"with one right spelling.",
	Fixes: true,
	Run:   headerFaults,
}

var globUnquoted = lint.Check{
	ID:      "glob-unquoted",
	Level:   diag.Warning,
	Trigger: "An unquoted glob that happens to work.",
	Advice: "In YAML a value that starts with `*`, `{` or `[` is not text. One more pattern in the same style, and " +
		"Claude Code can drop the header and load the rule at every start. `rulekeeper fix` adds the quotes.",
	Fixes: true,
	Run:   headerFaults,
}

func headerFaults(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if file.Foreign {
			continue
		}
		for _, fault := range headers.Faults(p.Project, file) {
			if checkFor(fault.Effect) != p.Check.ID {
				continue
			}
			finding := diag.Finding{Path: file.Path, Line: fault.Line, Cause: fault.Cause, Message: fault.Cause + consequence(file, fault) + " " + fault.Remedy}
			if fault.Effect != headers.Ignored {
				finding.Key = fault.Pattern
			}
			if fault.Effect == headers.Idle || fault.Doubtful {
				finding.Level = diag.Warning
			}
			if fault.Fixable {
				finding.Command = []string{"fix", p.Argument(file.Path)}
				text := file.Text()
				after := headers.Repair(p.Project, file, text, func(headers.Effect) bool { return true })
				finding.Edits = []diag.Edit{{Range: diag.Range{End: len(text)}, Text: after}}
			}
			p.Report(finding)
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

// ScopeMissing is the id of the one piece of advice that the hook gives.
const ScopeMissing = "scope-missing"

var scopeMissing = lint.Check{
	ID:      ScopeMissing,
	Level:   diag.Advice,
	Trigger: "A rule has no scope and no comment at its top that says why.",
	Advice: "It is paid for in every conversation and every subagent. If it concerns some files only, add `paths:`. " +
		"Rules for creating files or for acting (deploy, delete) rightly stay global: say so in a comment at the " +
		"top, which costs nothing.",
	Needs:  lint.Text,
	Timely: true,
	Run:    runScopeMissing,
}

func runScopeMissing(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if !file.IsRule() || !file.AtStart || file.Foreign || len(file.Written) > 0 ||
			slices.ContainsFunc(headers.Faults(p.Project, file), func(fault headers.Fault) bool { return fault.Effect == headers.Ignored }) {
			continue
		}
		text, err := p.Read(file.Path)
		if p.Fail(err); err != nil || headers.MeantForAll(text) || opensWithReason(text[min(file.BodyOffset, len(text)):]) {
			continue
		}
		p.Report(diag.Finding{Path: file.Path, Message: fmt.Sprintf(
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
