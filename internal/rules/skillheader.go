package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
)

// maxFirstLine is how many characters the host lists of a first line that stands in for a description.
const maxFirstLine = 100

// readSkill fills in a located skill. Its Document stays nil if the host ignores it.
func (p *Project) readSkill(s *Skill) {
	text, err := p.Read(s.Path)
	if err != nil {
		return
	}
	document := p.store.parse(&p.store.skills, text, parseSkill)
	header := document.Header()
	if s.Kind == Agent {
		if s.readAgentHeader(header) {
			s.Document = document
		}
		if p.Settings.Denies("Agent", s.Name) || p.Settings.Denies("Task", s.Name) {
			s.unlist(TurnedOff)
		}
		return
	}
	s.Document = document
	s.readSkillHeader(p.Settings.MaxDescription())
	override := p.Settings.SkillOverride(s.Name)
	isNested := s.Kind == SkillFolder && p.IsSubfolder(s.base)
	if isNested { // The host calls it so where another has its name.
		s.Alias = fsys.Relative(p.Launch, s.base) + ":" + s.Name
		override = cmp.Or(p.Settings.SkillOverride(s.Alias), override)
	}
	if s.Plugin != "" {
		override = ""
	}
	switch {
	case override == "off" || override == "user-invocable-only" || p.Settings.SkillsOff:
		s.unlist(TurnedOff)
	case header.Flag("disable-model-invocation"):
		s.unlist(ManualOnly)
	case s.Plugin != "" && header.Text("description") == "" && header.Text("when_to_use") == "":
		s.unlist(ManualOnly)
	case s.Plugin == "" && s.Kind == SkillFolder && len(s.Patterns) > 0:
		s.unlist(WaitsForPath)
	case isNested: // Its description is cut in the same way once it is listed.
		s.Status = InSubfolder
		s.Listing = ""
	case override == "name-only":
		s.unlist(NameOnly)
		s.Listing = "- " + s.Name
	}
}

func (s *Skill) readSkillHeader(maxDescription int) {
	header := s.Header()
	fallback := "Custom command"
	if s.Kind == SkillFolder {
		fallback = "Skill"
	}
	title := s.Name
	name := header.Text("name")
	if s.Plugin != "" && name != "" {
		name = s.Plugin + ":" + strings.TrimPrefix(name, s.Plugin+":")
	}
	takesAlias := s.Kind == SkillFolder || s.Plugin != ""
	if takesAlias && name != "" && name != s.Name && !strings.ContainsFunc(name, jstext.IsSpace) {
		s.Alias = name
		title += " (" + name + ")"
	}
	description := cmp.Or(header.Text("description"), firstLine(jstext.Trim(s.Body())), fallback)
	if when := header.Text("when_to_use"); when != "" {
		description += " - " + when
	}
	description = flatten(description)
	if jstext.Chars(description) > maxDescription {
		s.CutAt = maxDescription
	}
	s.Listing = "- " + title + ": " + jstext.Cut(description, maxDescription, "…")
}

func firstLine(body string) string {
	line, _, _ := strings.Cut(body, "\n")
	if title := strings.TrimLeft(line, "#"); title != jstext.TrimLeft(title) {
		line = title
	}
	return jstext.Cut(jstext.Trim(line), maxFirstLine, "...")
}

// flatten turns each run of control characters into a space, and escapes angle brackets.
func flatten(text string) string {
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), ">", "&gt;")
}

// IsAgentName reports whether the host accepts a name for an agent outside a plugin.
func IsAgentName(name string) bool {
	return name != "" && name[0] != '-' && !strings.Contains(name, ":")
}

func (s *Skill) readAgentHeader(header frontmatter.Header) bool {
	name := header.Text("name")
	description := strings.ReplaceAll(header.Text("description"), `\n`, "\n")
	if s.Plugin != "" {
		// A plugin's agent keeps its folders in its name, and needs no header.
		last := strings.LastIndexByte(s.Name, ':') + 1
		s.Name = s.Name[:last] + cmp.Or(name, s.Name[last:])
		description = cmp.Or(description, "Agent from "+s.Plugin+" plugin")
	} else {
		s.Name = name
		if !IsAgentName(name) || description == "" || !frontmatter.IsString(header.Field("description")) {
			return false
		}
	}
	s.Preloads = header.Names("skills")
	s.OmitsStart = header.Flag("omitClaudeMd")
	s.memory = header.Text("memory")
	tools := header.Names("tools")
	denied := header.Names("disallowedTools")
	summary := "All tools"
	s.UsesSkills = !slices.Contains(denied, "Skill")
	s.CanRead = !slices.Contains(denied, "Read")
	if len(tools) > 0 && !slices.Contains(tools, "*") {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if s.memory != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		tools = slices.DeleteFunc(tools, func(tool string) bool { return slices.Contains(denied, tool) })
		summary = cmp.Or(strings.Join(tools, ", "), "None")
		s.UsesSkills = slices.Contains(tools, "Skill")
		s.CanRead = slices.Contains(tools, "Read")
	} else if len(denied) > 0 {
		summary += " except " + strings.Join(denied, ", ")
	}
	s.Listing = "- " + s.Name + ": " + description + " (Tools: " + summary + ")"
	return true
}
