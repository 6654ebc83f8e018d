package formats

import (
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
)

// Explanation is the documentation of one check.
type Explanation struct {
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Trigger  string `json:"trigger"`
	Advice   string `json:"advice"`
	runsIn   string
}

// Explain returns a check's documentation.
func Explain(check *lint.Check) Explanation {
	return Explanation{
		Check: check.ID, Severity: check.Level.String(), Trigger: check.Summary, Advice: check.Help,
		runsIn: runsIn(check),
	}
}

// Draw writes the explanation for people.
func (e Explanation) Draw(page *display.Page) {
	page.Spans(display.Bold.Span(e.Check), display.Plain.Span(" ("+e.Severity+")"))
	for _, paragraph := range []string{e.Trigger, e.Advice, "It runs in " + e.runsIn + ". To allow it in one file:"} {
		page.Blank()
		page.Prose("", display.Plain, paragraph)
	}
	page.Blank()
	page.Verbatim("  ", display.Plain, strings.Replace(lint.SuppressionForm, "ID", e.Check, 1))
}

func runsIn(check *lint.Check) string {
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
