package headers

import (
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules"
)

// SHIM: use Lint and Ignored.
type (
	Effect uint8
	Fault  struct {
		Effect                 Effect
		Line                   int
		Pattern, Cause, Remedy string
		Doubtful, Fixable      bool
	}
)

// SHIM
const (
	Ignored Effect = iota
	Never
	Idle
	Unquoted
)

// SHIM
func Faults(p *rules.Project, file *rules.File) (faults []Fault) {
	for _, f := range Lint(p, file) {
		fault := Fault{Effect: Never, Line: f.Line, Pattern: f.Key, Cause: f.Cause, Fixable: f.Edits != nil}
		_, rest, _ := strings.Cut(f.Message[len(f.Cause):], " token")
		_, fault.Remedy, _ = strings.Cut(rest, ". ")
		switch {
		case f.Check == ScopeIgnored:
			fault.Effect, fault.Doubtful = Ignored, f.Level == diag.Warning
		case f.Check == GlobUnquoted:
			fault.Effect = Unquoted
		case f.Level == diag.Warning:
			fault.Effect = Idle
		}
		faults = append(faults, fault)
	}
	return faults
}

// SHIM
func Repair(p *rules.Project, file *rules.File, text string, _ func(Effect) bool) string {
	return newLinter(p, file, text).repaired()
}
