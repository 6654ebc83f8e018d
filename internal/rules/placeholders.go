package rules

import (
	"regexp"
	"strings"
)

const namedPlaceholder = "\\$ARGUMENTS|\\$\\{CLAUDE_\\w+\\}|(?:^|\\s)!`[^`]+`|```!"

var compiled OnceMap[string, *regexp.Regexp]

func findFirst(expression, text string) string {
	search := compiled.Get(expression, func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return strings.TrimSpace(search.FindString(text))
}

// Placeholder returns the first thing in a text that the host would replace or run in a skill's body, or "".
func Placeholder(text string) string { return findFirst(namedPlaceholder+`|\$\d+`, text) }

// Placeholder returns the first thing in a part of the skill that works only in its body, or "". In a skill that
// hints at no arguments, $1 is a shell's or a price.
func (s *Skill) Placeholder(text string) string {
	switch {
	case s.Kind == Agent:
		return ""
	case s.Kind == Command || s.Header().Field("argument-hint") != nil:
		return Placeholder(text)
	}
	return findFirst(namedPlaceholder, text)
}
