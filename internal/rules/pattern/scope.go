package pattern

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/jstext"
)

// MaxExpansions is how many patterns the braces of one header may yield. The host leaves the rest unexpanded.
const MaxExpansions = 1000

// BraceRoom is what the braces of one header may still use up.
type BraceRoom struct{ patterns, bytes int }

// NewBraceRoom returns the room that one header starts with.
func NewBraceRoom() BraceRoom { return BraceRoom{patterns: MaxExpansions, bytes: 4 << 20} }

// Scope is the value of paths: as the host reads it. Without Patterns a rule loads always.
type Scope struct {
	Written  []string  // the patterns as the header has them, split at commas
	Patterns []Pattern // what the host matches
}

// NewScope reads the items of a paths: list.
func NewScope(items ...string) Scope {
	var scope Scope
	room := NewBraceRoom()
	for _, item := range items {
		scope.Written = append(scope.Written, SplitAtCommas(item)...)
	}
	for i, written := range scope.Written {
		for _, line := range ExpandBraces(written, &room) {
			line = strings.TrimSuffix(line, "/**")
			if line != "" {
				scope.Patterns = append(scope.Patterns, compile(line, i))
			}
		}
	}
	if !slices.ContainsFunc(scope.Patterns, func(pattern Pattern) bool { return pattern.Line != "**" }) {
		scope.Patterns = nil
	}
	return scope
}

// NewLine reads the pattern of a permission rule, in which commas and braces are plain text.
func NewLine(line string) Scope {
	return Scope{Written: []string{line}, Patterns: []Pattern{compile(cmp.Or(strings.TrimSuffix(line, "/**"), "**"), 0)}}
}

// SplitAtCommas splits at the commas outside braces.
func SplitAtCommas(list string) []string {
	var parts []string
	var depth, start int
	for i := 0; i <= len(list); i++ {
		switch {
		case i == len(list) || list[i] == ',' && depth == 0:
			if part := jstext.Trim(list[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case list[i] == '{':
			depth++
		case list[i] == '}':
			depth--
		}
	}
	return parts
}

// ExpandBraces knows no ranges and no escapes, like the host.
func ExpandBraces(pattern string, room *BraceRoom) []string {
	if !strings.Contains(pattern, "{") || strings.Count(pattern, "{") > MaxExpansions {
		return []string{pattern}
	}
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		before, rest, _ := strings.Cut(next, "{")
		choices, after, closed := CutGroup(rest)
		if !closed {
			done = append(done, next)
			continue
		}
		for _, choice := range slices.Backward(choices) {
			todo = append(todo, before+jstext.Trim(choice)+after)
			room.bytes -= len(next)
			if len(done)+len(todo) > room.patterns || room.bytes < 0 {
				return []string{pattern}
			}
		}
	}
	room.patterns -= len(done)
	return done
}

// CutGroup splits what follows a "{" into its choices and the text after its "}".
func CutGroup(text string) (choices []string, after string, closed bool) {
	var depth, start int
	for i := range len(text) {
		switch {
		case text[i] == '{':
			depth++
		case text[i] == '}' && depth > 0:
			depth--
		case text[i] == '}':
			return append(choices, text[start:i]), text[i+1:], i > 0
		case text[i] == ',' && depth == 0:
			choices = append(choices, text[start:i])
			start = i + 1
		}
	}
	return nil, "", false
}

// MayMatch rules most scopes out by the literal text of their patterns alone.
func (s Scope) MayMatch(foldedPath string) bool {
	for i := range s.Patterns {
		if strings.Contains(foldedPath, s.Patterns[i].Literal) {
			return true
		}
	}
	return false
}

// Match reports whether a path, relative and with slashes, is in scope, and returns the written pattern that decides.
// As in a .gitignore, the last pattern to match decides, and a folder that matches takes in all beneath it.
func (s Scope) Match(path string) (string, bool) {
	if strings.HasPrefix(path, "..") { // The host takes even "..x/a" to lead outside.
		return "", false
	}
	path = Fold(path)
	for start := 0; start < len(path); {
		end := len(path)
		if slash := strings.IndexByte(path[start:], '/'); slash >= 0 {
			end = start + slash
		}
		for i := len(s.Patterns) - 1; i >= 0; i-- {
			if pattern := &s.Patterns[i]; pattern.matches(path[:end], path[start:end], end < len(path)) {
				if !pattern.Negated {
					return s.Written[pattern.Source], true
				}
				break
			}
		}
		start = end + 1
	}
	return "", false
}

// Has reports whether a path is in scope.
func (s Scope) Has(path string) bool {
	_, ok := s.Match(path)
	return ok
}

// Sample makes up a path that a pattern names.
func Sample(glob string) string {
	name := strings.ReplaceAll(strings.ReplaceAll(glob, "**/", ""), `\`, "")
	for _, wildcard := range []string{"**", "*", "?"} {
		name = strings.ReplaceAll(name, wildcard, "x")
	}
	return strings.Trim(name, "/")
}

// HasExtension reports whether a path or pattern ends like the name of a file.
func HasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && extension != path.Base(name) && strings.TrimRightFunc(extension, unicode.IsLetter) == "."
}
