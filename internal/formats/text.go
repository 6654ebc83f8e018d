// Package formats writes findings for people, scripts and CI systems, and the checks' documentation.
package formats

import (
	"fmt"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
)

// Draw writes one line for each finding, in the form that editors and terminals link to.
func Draw(page *display.Page, findings []Finding) {
	styles := map[string]display.Style{"advice": display.Cyan, "warning": display.Yellow, "error": display.Red}
	for _, finding := range findings {
		page.Spans(
			display.Bold.Span(fmt.Sprintf("%s:%d:", finding.Path, finding.Line)),
			display.Plain.Span(" "),
			styles[finding.Severity].Span(finding.Severity+":"),
			display.Plain.Span(" "+finding.Message+" "),
			display.Dim.Span("["+finding.Check+"]"))
	}
}

// Summary counts a result in one line.
func Summary(result lint.Result) string {
	var counts [diag.Error + 1]int
	for _, finding := range result.Findings {
		counts[finding.Level]++
	}
	var parts []string
	for _, level := range []diag.Level{diag.Error, diag.Warning} {
		if counts[level] > 0 {
			parts = append(parts, display.Count(counts[level], level.String()))
		}
	}
	if counts[diag.Advice] > 0 {
		parts = append(parts, display.Count(counts[diag.Advice], "piece")+" of advice")
	}
	if parts == nil {
		parts = []string{"no findings"}
	}
	summary := "Checked " + display.Count(result.Files, "instruction file") + ": " + strings.Join(parts, ", ") + "."
	if result.Accepted > 0 {
		summary += " The baseline accepts " + display.Count(result.Accepted, "finding") + "."
	}
	return summary
}
