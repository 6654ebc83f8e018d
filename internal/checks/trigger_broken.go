package checks

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
)

var triggerBroken = lint.Check{
	ID:    "trigger-broken",
	Level: diag.Warning,
	Trigger: "A trigger under `before:` cannot be parsed or names no known tool, or a key that was meant as " +
		"`before:` or `keywords:` is not read.",
	Advice: "Such a trigger never fires and never blocks a call, so the rule does not arrive. Write `Tool` or " +
		"`Tool(pattern)`, as in a permission rule: `Bash(git commit *)`. A skill has its triggers under " +
		"`metadata:`.",
	Needs: lint.Text,
	Run:   runTriggerBroken,
}

func runTriggerBroken(p *lint.Pass) {
	for path, document := range triggerHolders(p) {
		for _, written := range document.Triggers.Before {
			if cause, better := trigger.Fault(written); cause != "" {
				p.Report(diag.Finding{Path: path, Line: headerLine(document, written), Key: written, Message: fmt.Sprintf(
					"%s %s, so this trigger never fires. Did you mean %s?",
					display.Shorten(written, 100), cause, headers.Quote(better))})
			}
		}
	}
	for _, file := range p.Selected.Files {
		if _, ignored := headers.IgnoredScope(p.Project, file); file.IsRule() && !ignored {
			reportUnreadKey(p, file, "before", file.Triggers.Before)
			reportUnreadKey(p, file, "keywords", file.Triggers.Keywords)
		}
	}
	for _, skill := range p.Selected.Skills {
		if line := headerLine(skill.Document, "\nbefore:"); line > 0 && skill.Kind != rules.Agent {
			p.Report(diag.Finding{Path: skill.Path, Line: line + 1, Key: "before",
				Message: "A skill's triggers are read only under metadata:, so this one never fires. " +
					"Indent it beneath that key."})
		}
	}
}

// reportUnreadKey finds a key that is misspelt, or whose value YAML takes for something other than text.
func reportUnreadKey(p *lint.Pass, rule *rules.File, key string, read []string) {
	if len(read) > 0 {
		return
	}
	for i, line := range strings.Split(headerOf(rule.Document), "\n") {
		written, value, found := strings.Cut(line, ":")
		if found && len(written) <= len(key)+1 && strings.TrimSpace(value) != "[]" &&
			levenshtein.ComputeDistance(strings.ToLower(written), key) <= 1 {
			p.Report(diag.Finding{Path: rule.Path, Line: i + 1, Key: key, Message: fmt.Sprintf(
				`No trigger can be read from this %s:, so none fires. Write %s: ["…"], with each value in quotes.`,
				written, key)})
		}
	}
}

// triggerHolders returns the selected rules and skills that have a trigger, by their paths.
func triggerHolders(p *lint.Pass) map[string]*rules.Document {
	holders := map[string]*rules.Document{}
	for _, file := range p.Selected.Files {
		if file.IsRule() && !file.Triggers.Empty() {
			holders[file.Path] = file.Document
		}
	}
	for _, skill := range p.Selected.Skills {
		if !skill.Triggers.Empty() {
			holders[skill.Path] = skill.Document
		}
	}
	return holders
}

// headerLine returns the line of the header where a text starts, or 0.
func headerLine(document *rules.Document, text string) int {
	before, _, found := strings.Cut(headerOf(document), text)
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

func headerOf(document *rules.Document) string {
	return strings.TrimSuffix(document.Text(), document.Body())
}
