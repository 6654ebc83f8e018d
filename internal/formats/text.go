// Package formats writes findings for people, scripts and CI systems, and the checks' documentation.
package formats

import (
	"fmt"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

// Text gives one line for each finding, in the form that editors and terminals link to.
func Text(screen display.Screen, place rules.Place, findings []diag.Finding) string {
	var out strings.Builder
	for _, finding := range findings {
		style := [...]display.Style{diag.Advice: display.Cyan, diag.Warning: display.Yellow, diag.Error: display.Red}[finding.Level]
		fmt.Fprintf(&out, "%s %s %s %s\n",
			screen.Paint(display.Bold, fmt.Sprintf("%s:%d:", display.Line(place.Show(finding.Path)), finding.Line)),
			screen.Paint(style, finding.Level.String()+":"),
			display.Line(finding.FullMessage()),
			screen.Paint(display.Dim, "["+finding.Check+"]"))
	}
	return out.String()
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
