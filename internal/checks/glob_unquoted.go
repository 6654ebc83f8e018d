package checks

import (
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
)

var globUnquoted = &lint.Check{
	ID:      headers.GlobUnquoted,
	Level:   diag.Warning,
	Summary: "An unquoted glob that happens to work.",
	Help: "In YAML a value that starts with `*`, `{` or `[` is not text. One more pattern in the same style, and " +
		"Claude Code can drop the header and load the rule at every start. `rulekeeper fix` adds the quotes.",
	Fixes: true,
	Run:   reportHeaderFaults,
}
