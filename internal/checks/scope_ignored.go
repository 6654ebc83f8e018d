package checks

import (
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
)

var scopeIgnored = &lint.Check{
	ID:    headers.ScopeIgnored,
	Level: diag.Error,
	Summary: "A rule has file patterns in its header, but Claude Code finds none and loads the rule at every start. " +
		"An empty `paths:` is a warning, and so is a scope in JSON, in a comment or in a header of one line. A header is " +
		"left alone if it says `alwaysApply: true`, has a pattern for every file, or is over 32 KB.",
	Help: "Claude Code reads only `paths:`, in a header that starts on the first line, and drops the whole header " +
		"without a word if one line of it is not valid YAML. `rulekeeper fix` repairs what has one reading. For " +
		"another tool's key, such as `globs:`, it adds `paths:` and keeps that key.",
	Fixes:   true,
	Run:     reportHeaderFaults,
	Shrinks: "repair a header whose scope Claude Code ignores.",
}

// reportHeaderFaults reports what the header linter has for the running check.
func reportHeaderFaults(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		for _, finding := range headers.Faults(p.Project, file, p.Check.ID) {
			if finding.Edits != nil {
				finding.Command = []string{"fix", p.Argument(file.Path)}
			}
			p.Report(finding)
		}
	}
}
