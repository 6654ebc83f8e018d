package rules

import (
	"regexp"
	"strings"
)

const (
	namedPlaceholder    = "\\$ARGUMENTS|\\$\\{CLAUDE_\\w+\\}|(?:^|\\s)!`[^`]+`|```!"
	numberedPlaceholder = `\$\d+`
)

// Placeholder returns the first thing in a text that the host would replace or run in a skill's body, or "".
func Placeholder(text string) string {
	return strings.TrimSpace(regexp.MustCompile(namedPlaceholder + "|" + numberedPlaceholder).FindString(text))
}

// Placeholder returns the first thing in a part of the skill that works only in its body, or "". In a skill that
// hints at no arguments, $1 is a shell's or a price.
func (s *Skill) Placeholder(text string) string {
	switch {
	case s.Kind == Agent:
		return ""
	case s.Kind == Command || s.Header().Field("argument-hint") != nil:
		return Placeholder(text)
	}
	return strings.TrimSpace(regexp.MustCompile(namedPlaceholder).FindString(text))
}
