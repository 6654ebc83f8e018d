package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
)

var triggerAtStart = &lint.Check{
	ID:      "trigger-at-start",
	Level:   diag.Warning,
	Summary: "A rule has `before:` or `keywords:` but no `paths:`, so it still loads at every start.",
	Help: "Claude Code ignores both keys, and only `paths:` keeps a rule out of the start. A rule that is about " +
		"no file names itself there. `rulekeeper fix` adds that line.",
	Needs:   lint.Text,
	Fixes:   true,
	Run:     runTriggerAtStart,
	Shrinks: "keep a rule that has a trigger out of the start.",
}

func runTriggerAtStart(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		// What is wrong with a scope that was written is for scope-ignored and scope-defeated to say.
		if !file.IsRule() || !file.AtStart || file.Triggers.Empty() || len(file.Patterns) > 0 {
			continue
		}
		if headers.IgnoresScope(p.Project, file) {
			continue
		}
		name, inside := fsys.Within(filepath.Join(p.ConfigDir, "rules"), file.Name)
		if !inside {
			name, _ = fsys.Within(filepath.Join(file.Base, ".claude", "rules"), file.Name)
		}
		line := "paths: [" + headers.Quote(pattern.Literal(".claude/rules/"+name)) + "]"
		const cause = "This rule has a trigger but no scope"
		finding := diag.Finding{
			Path: file.Path, Line: cmp.Or(file.Header().KeyLine("before"), file.Header().KeyLine("keywords")),
			Cause: cause,
			Message: fmt.Sprintf("%s, so Claude Code loads it at every start all the same (+%s). Write %s.",
				cause, display.Count(file.Tokens, "token"), line),
		}
		if isCatalogued(file) {
			finding.Level = diag.Advice
		} else if slices.ContainsFunc(file.Triggers.Before, trigger.IsFaulty) {
			finding.Message += " But first mend the trigger that never fires, or the rule would no longer arrive."
		} else if edit, ok := addingScope(p, file, line); ok {
			finding.Edits = []diag.Edit{edit}
			finding.Command = []string{"fix", p.Argument(file.Path)}
		}
		p.Report(finding)
	}
}

// isCatalogued reports whether a rule's keywords stand among keys that only describe it, and so may be no trigger.
func isCatalogued(file *rules.File) bool {
	describes := func(key string) bool { return file.Header().Field(key) != nil }
	return len(file.Triggers.Before) == 0 &&
		slices.ContainsFunc([]string{"title", "tags", "category", "author", "version"}, describes)
}

// addingScope returns the edit that puts a line at the top of a header, or in place of an empty paths:, if that is all
// it takes and all it does.
func addingScope(p *lint.Pass, file *rules.File, line string) (diag.Edit, bool) {
	text := file.Text()
	header := file.Header()
	added := diag.Edit{Start: header.Start, End: header.Start, Text: line + edit.LineEnding(text)}
	if at := strings.Index(text[:header.End], "\npaths:"); at >= 0 {
		added.Start = at + 1
		added.End = added.Start + len(strings.SplitAfter(text[added.Start:header.End], "\n")[0])
	}
	after := p.Parse(diag.Apply(text, []diag.Edit{added}))
	works := len(after.Patterns) == 1 && reflect.DeepEqual(after.Triggers, file.Triggers)
	return added, works && len(header.Scope().Written) == 0 && file.ImportedBy == nil && !headers.MeantForAll(file)
}
