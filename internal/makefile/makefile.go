// Package makefile reads the rules of a makefile as they are written. It expands and runs nothing.
package makefile

import (
	"strings"

	"rulekeeper/internal/fsys"
)

// File is what a makefile declares.
type File struct {
	Rules    []Rule
	Includes []string
}

// Rule is a line with targets, and the commands beneath it.
type Rule struct {
	Targets, Needs []string
	Commands       string
}

// Parse reads a makefile's content.
func Parse(content string) File {
	var file File
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(fsys.Decode(content))) {
		if strings.HasPrefix(line, "\t") {
			if last := len(file.Rules) - 1; last >= 0 {
				file.Rules[last].Commands += line
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 && strings.HasSuffix(words[0], "include") {
			file.Includes = append(file.Includes, words[1:]...)
		} else if rule, ok := parseRule(line); ok {
			file.Rules = append(file.Rules, rule)
		}
	}
	return file
}

// parseRule allows for a colon in a name, as in test\:unit.
func parseRule(line string) (Rule, bool) {
	const escaped = "\x00"
	targets, needs, isRule := strings.Cut(strings.ReplaceAll(line, `\:`, escaped), ":")
	needs = strings.TrimLeft(needs, ":")
	names := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, escaped, ":")) }
	isAssignment := strings.Contains(targets, "=") || strings.HasPrefix(needs, "=")
	return Rule{Targets: names(targets), Needs: names(needs)}, isRule && !isAssignment
}
