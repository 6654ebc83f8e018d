package checks

import (
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
)

var scopeNever = &lint.Check{
	ID:    headers.ScopeNever,
	Level: diag.Error,
	Summary: "A pattern cannot match as it is written: `./src/**`, backslashes as separators, curly quotes, an " +
		"unescaped `app/[id]/**` where that folder exists. A negation without effect, or a `paths:` that a second " +
		"one replaces, is a warning.",
	Help: "The rule silently stays away from the files that it was written for. Patterns are lines of a " +
		"`.gitignore` with braces, relative to the folder that holds `.claude`. `rulekeeper fix` repairs those " +
		"with one right spelling.",
	Fixes: true,
	Run:   reportHeaderFaults,
}
