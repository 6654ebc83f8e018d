package formats

import (
	"rulekeeper/internal/diag"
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
