package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"rulekeeper/internal/tokens"
)

// How many characters the host lists of a skill's description, and of the first line that stands in for one.
const (
	maxDescription = 1536
	maxFirstLine   = 100
)

// parse reads a skill's text. Document stays nil for an agent that the host ignores.
func (s *Skill) parse(text string, tokenizer tokens.Tokenizer) {
	header := readHeader(text)
	body := trim(text[header.bodyOffset:])
	if s.Kind != Agent {
		s.readSkillHeader(header, body)
	} else if !s.readAgentHeader(header) {
		return
	}
	// The host sends the body as it is, comments and all, and follows no imports at start.
	document := &Document{BodyOffset: header.bodyOffset}
	document.measure(text, body, tokenizer)
	if strings.Contains(text, "rulekeeper:") {
		document.Allows = readBody(text, header.bodyOffset).allows
	}
	s.Document = document
}

func (s *Skill) readSkillHeader(header header, body string) {
	if header.flag("disable-model-invocation") || s.Kind == SkillFolder && len(header.scope().Patterns) > 0 {
		return
	}
	title, fallback := s.Name, "Custom command"
	if s.Kind == SkillFolder {
		fallback = "Skill"
		if name := header.text("name"); name != "" && name != s.Name && !strings.ContainsFunc(name, isSpace) {
			s.Alias, title = name, title+" ("+name+")"
		}
	}
	description := cmp.Or(header.text("description"), firstLine(body), fallback)
	if when := header.text("when_to_use"); when != "" {
		description += " - " + when
	}
	s.Listing = "- " + title + ": " + cut(flatten(description), maxDescription, "…")
}

func firstLine(body string) string {
	line, _, _ := strings.Cut(body, "\n")
	if title := strings.TrimLeft(line, "#"); title != trimLeft(title) {
		line = title
	}
	return cut(trim(line), maxFirstLine, "...")
}

// flatten turns each run of control characters into a space, and escapes angle brackets.
func flatten(text string) string {
	return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

// cut shortens text to limit characters, as the host counts them, of which the mark is the last.
func cut(text string, limit int, mark string) string {
	if Chars(text) <= limit {
		return text
	}
	return string(utf16.Decode(utf16.Encode([]rune(text))[:limit-Chars(mark)])) + mark
}

func (s *Skill) readAgentHeader(header header) bool {
	s.Name = header.text("name")
	description := strings.ReplaceAll(header.text("description"), `\n`, "\n")
	if s.Name == "" || s.Name[0] == '-' || strings.Contains(s.Name, ":") || description == "" || !isString(header.field("description")) {
		return false
	}
	s.Preloads, s.OmitsStart, s.memory = header.names("skills"), header.flag("omitClaudeMd"), header.text("memory")
	tools, denied := header.names("tools"), header.names("disallowedTools")
	summary := "All tools"
	s.UsesSkills = !slices.Contains(denied, "Skill")
	if len(tools) > 0 && !slices.Contains(tools, "*") {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if s.memory != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		tools = slices.DeleteFunc(tools, func(tool string) bool { return slices.Contains(denied, tool) })
		summary, s.UsesSkills = cmp.Or(strings.Join(tools, ", "), "None"), slices.Contains(tools, "Skill")
	} else if len(denied) > 0 {
		summary += " except " + strings.Join(denied, ", ")
	}
	s.Listing = "- " + s.Name + ": " + description + " (Tools: " + summary + ")"
	return true
}

func (h header) flag(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(h.text(key)))
}

// names splits a field at the commas and spaces outside parentheses: Read, Bash(git add).
func (h header) names(key string) []string {
	var names []string
	for _, item := range h.strings(key) {
		start, inside := 0, false
		for i, r := range item + "," {
			if r == '(' || r == ')' {
				inside = r == '('
			} else if i == len(item) || !inside && (r == ',' || r == ' ') {
				if name := trim(item[start:i]); name != "" {
					names = append(names, name)
				}
				start = i + 1
			}
		}
	}
	return names
}
