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

// Finding is a finding as it is printed, in JSON or by Draw.
type Finding struct {
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
	Command  string `json:"command,omitempty"`
	Size     int    `json:"size,omitempty"`
}

// Show turns findings into text, for someone to whom the launch folder is dir.
func Show(place rules.Place, dir string, findings []diag.Finding) []Finding {
	var shown []Finding
	for _, finding := range diag.WithLaunchDir(findings, dir) {
		shown = append(shown, Finding{
			Check: finding.Check, Severity: finding.Level.String(), Path: place.Show(finding.Path), Line: finding.Line,
			Message: finding.FullMessage(), Command: finding.CommandLine(), Size: finding.Size,
		})
	}
	return shown
}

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

const namedLeftOut = 5

// Summary counts a result in one line, and names in another the start files that it left out.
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
	if len(result.LeftOut) > 0 {
		summary += "\nLeft out, because a fresh clone does not load them: " +
			display.Line(display.FirstOf(result.LeftOut, namedLeftOut)) + "."
	}
	return summary
}
