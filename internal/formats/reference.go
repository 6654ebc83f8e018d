package formats

import (
	"fmt"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
)

// Explanation documents one check for a terminal.
func Explanation(screen display.Screen, check lint.Check) string {
	text := screen.Paint(display.Bold, check.ID) + " (" + check.Level.String() + ")\n"
	for _, paragraph := range []string{
		check.Trigger, check.Advice, "It runs in " + runsIn(check) + ". To allow it in one file:",
	} {
		text += "\n" + strings.Join(display.Wrap(paragraph, min(screen.Width, 100)), "\n") + "\n"
	}
	return text + "\n  <!-- rulekeeper: allow " + check.ID + " because REASON -->\n"
}

// Reference documents every check in Markdown.
func Reference() string {
	var table, sections strings.Builder
	table.WriteString("| Check | Level | Runs in |\n| --- | --- | --- |\n")
	for _, check := range checks.All() {
		fmt.Fprintf(&table, "| [`%s`](#%[1]s) | %s | %s |\n", check.ID, check.Level, runsIn(check))
		fmt.Fprintf(&sections, "\n### %s\n\n%s\n\n%s\n", check.ID, check.Trigger, check.Advice)
	}
	return table.String() + sections.String()
}

func runsIn(check lint.Check) string {
	switch {
	case check.Timely:
		return "`check --advice` and the hook"
	case check.Level == diag.Advice:
		return "`check --advice`"
	case check.RunsOnChange():
		return "`check` and the hook"
	}
	return "`check`"
}
