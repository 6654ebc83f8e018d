package frontmatter

import (
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
)

// parseLeniently reads a header as the host does: as YAML or, failing that, with risky values quoted.
// That second try passes over lines that end in CRLF. They get a third, unless quoting could change a meaning.
func parseLeniently(text string) *yaml.Node {
	root, ok := parseYAML(text)
	if !ok {
		root, ok = parseYAML(mapLines(text, quoteRiskyValue))
	}
	if !ok && strings.Contains(text, "\r\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		if !slices.ContainsFunc(strings.Split(text, "\n"), quotingCouldMislead) {
			root, ok = parseYAML(mapLines(text, quoteRiskyValue))
		}
	}
	if !ok || root == nil || root.Kind != yaml.MappingNode {
		return nil
	}
	return root
}

func mapLines(text string, change func(string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}

// quoteRiskyValue is the host's second try at one line. It also indents with spaces in place of tabs.
func quoteRiskyValue(line string) string {
	if rest := strings.TrimLeft(line, "\t"); rest != line {
		return strings.Repeat("  ", len(line)-len(rest)) + rest
	}
	key, value, risky := riskyValue(line)
	if !risky {
		return line
	}
	return key + `: "` + strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), `"`, `\"`) + `"`
}

// riskyValue finds a value that the host would quote. It reaches only top-level values, never list items.
func riskyValue(line string) (key, value string, risky bool) {
	key, rest, _ := strings.Cut(line, ":")
	value = jstext.Trim(rest)
	isOdd := func(r rune) bool { return r != '_' && r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r)) }
	spaced := jstext.TrimLeft(rest) != rest
	if key == "" || value == "" || !spaced || strings.Contains(rest, "\r") || strings.ContainsFunc(key, isOdd) {
		return "", "", false
	}
	quoted := value[0] == '"' || value[0] == '\''
	hasSyntax := strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")
	if quoted && rest[len(rest)-1] == value[0] || !hasSyntax {
		return "", "", false
	}
	if quoted || value[0] == '[' {
		if _, valid := parseYAML(key + ": " + value); valid {
			return "", "", false
		}
	}
	return key, value, true
}

// quotingCouldMislead reports whether a line has a risky value that may be meant as YAML syntax, not as text.
func quotingCouldMislead(line string) bool {
	_, value, risky := riskyValue(line)
	if !risky {
		return false
	}
	if strings.Contains(value, " #") || strings.Contains(value, "\t#") {
		return true
	}
	switch value[0] {
	case '"', '\'':
		return value[len(value)-1] != value[0]
	case '>', '|', '&', '!', '#':
		return true
	case '[':
		return !strings.HasSuffix(value, "]")
	case '{':
		_, after, _ := pattern.CutGroup(value[1:])
		return after == ""
	case '*':
		alias := strings.Fields(value)[0][1:]
		return alias != "" && !strings.ContainsFunc(alias, func(r rune) bool {
			return r != '_' && r != '-' && (r > unicode.MaxASCII || !jstext.IsAlphanumeric(byte(r)))
		})
	}
	return false
}

// Readable reports whether the host can read the text as the fields of a header, at any of its tries.
func Readable(text string) bool { return parseLeniently(text) != nil }

// Strict reports whether the host can read the text at its first try.
func Strict(text string) bool {
	_, ok := parseYAML(text)
	return ok
}
