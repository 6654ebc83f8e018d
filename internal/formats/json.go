package formats

import (
	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules"
)

// Finding is a finding as JSON gives it.
type Finding struct {
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
	Command  string `json:"command,omitempty"`
	Size     int    `json:"size,omitempty"`
}

// JSON gives findings in the shape to encode. It is never nil, so that no findings are [] and not null.
func JSON(place rules.Place, findings []diag.Finding) []Finding {
	listed := make([]Finding, len(findings))
	for i, f := range findings {
		listed[i] = Finding{f.Check, f.Level.String(), place.Show(f.Path), f.Line, f.FullMessage(), f.CommandLine(), f.Size}
	}
	return listed
}
