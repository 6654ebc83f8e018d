package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/tokens"
)

// How many characters the host lists of a skill's description, and of the first line that stands in for one.
const (
	maxDescription = 1536
	maxFirstLine   = 100
)

// parse reads a skill's text. Document stays nil for an agent that the host ignores.
func (s *Skill) parse(text string, tokenizer tokens.Tokenizer) {
	header := frontmatter.Read(text)
	body := jstext.Trim(text[header.BodyOffset:])
	if s.Kind != Agent {
		s.readSkillHeader(header, body)
	} else if !s.readAgentHeader(header) {
		return
	}
	s.Document = parseSkill(text, header.BodyOffset, tokenizer)
}

func (s *Skill) readSkillHeader(header frontmatter.Header, body string) {
	if header.Flag("disable-model-invocation") || s.Kind == SkillFolder && len(header.Scope().Patterns) > 0 {
		return
	}
	title := s.Name
	fallback := "Custom command"
	if s.Kind == SkillFolder {
		fallback = "Skill"
		if name := header.Text("name"); name != "" && name != s.Name && !strings.ContainsFunc(name, jstext.IsSpace) {
			s.Alias = name
			title += " (" + name + ")"
		}
	}
	description := cmp.Or(header.Text("description"), firstLine(body), fallback)
	if when := header.Text("when_to_use"); when != "" {
		description += " - " + when
	}
	s.Listing = "- " + title + ": " + cut(flatten(description), maxDescription, "…")
}

func firstLine(body string) string {
	line, _, _ := strings.Cut(body, "\n")
	if title := strings.TrimLeft(line, "#"); title != jstext.TrimLeft(title) {
		line = title
	}
	return cut(jstext.Trim(line), maxFirstLine, "...")
}

// flatten turns each run of control characters into a space, and escapes angle brackets.
func flatten(text string) string {
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), ">", "&gt;")
}

// cut shortens text to limit characters, as the host counts them, of which the mark is the last.
func cut(text string, limit int, mark string) string {
	if jstext.Chars(text) <= limit {
		return text
	}
	return string(utf16.Decode(utf16.Encode([]rune(text))[:limit-jstext.Chars(mark)])) + mark
}

func (s *Skill) readAgentHeader(header frontmatter.Header) bool {
	s.Name = header.Text("name")
	description := strings.ReplaceAll(header.Text("description"), `\n`, "\n")
	badName := s.Name == "" || s.Name[0] == '-' || strings.Contains(s.Name, ":")
	if badName || description == "" || !frontmatter.IsString(header.Field("description")) {
		return false
	}
	s.Preloads = header.Names("skills")
	s.OmitsStart = header.Flag("omitClaudeMd")
	s.memory = header.Text("memory")
	tools := header.Names("tools")
	denied := header.Names("disallowedTools")
	summary := "All tools"
	s.UsesSkills = !slices.Contains(denied, "Skill")
	if len(tools) > 0 && !slices.Contains(tools, "*") {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if s.memory != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		tools = slices.DeleteFunc(tools, func(tool string) bool { return slices.Contains(denied, tool) })
		summary = cmp.Or(strings.Join(tools, ", "), "None")
		s.UsesSkills = slices.Contains(tools, "Skill")
	} else if len(denied) > 0 {
		summary += " except " + strings.Join(denied, ", ")
	}
	s.Listing = "- " + s.Name + ": " + description + " (Tools: " + summary + ")"
	return true
}
