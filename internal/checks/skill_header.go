package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
)

var skillHeader = &lint.Check{
	ID:    "skill-header",
	Level: diag.Warning,
	Summary: "Claude Code does not read the header of a skill, command or agent, or not its whole description: a `#` " +
		"or a `---` ends the text early, or it is longer than 1,536 characters. An agent without a valid `name` and " +
		"`description` is skipped.",
	Help: "The model chooses a skill by its description alone. Without one it is shown the first line of the " +
		"file, and the header's other keys are lost too. Start the file with `---`, close the header with " +
		"`---`, and quote the text.",
	Needs: lint.Text,
	Run:   runSkillHeader,
}

func runSkillHeader(p *lint.Pass) {
	for _, skill := range p.Selected.Skills {
		if line := keyLine(skill.Document); line > 0 {
			if message := whyDescriptionIsLost(skill); message != "" {
				p.Report(diag.Finding{Path: skill.Path, Line: line, Message: message})
			}
		}
	}
	for _, name := range p.SelectedNames() {
		if strings.Contains(name, ".claude/agents/") && path.Ext(name) == ".md" && !isElsewhere(p, name) {
			reportSkippedAgent(p, filepath.Join(p.Root, name))
		}
	}
	for named := range p.Selected.Named {
		if isOwnAgent(p.Project, named) {
			reportSkippedAgent(p, named)
		}
	}
}

// isOwnAgent reports whether a path is where the user keeps an agent for all projects.
func isOwnAgent(project *rules.Project, file string) bool {
	return filepath.Ext(file) == ".md" && !project.InRepository(file) &&
		fsys.Holds(filepath.Join(project.ConfigDir, "agents"), file)
}

func whyDescriptionIsLost(skill *rules.Skill) string {
	header := skill.Header()
	switch value := header.Field("description"); {
	case header.Text("description") == "":
		return whyUnread(skill.Document, "lists this "+skillNoun(skill)+" by its first line instead")
	case endsEarly(skill.Document):
		return whyUnread(skill.Document, "drops the rest of it")
	case value.Style == 0 && isMeantAsText(value.LineComment):
		return fmt.Sprintf(`In YAML a # starts a comment, so Claude Code drops "%s" from the description. `+
			"Put the description in quotes.", display.Shorten(value.LineComment, 40))
	case skill.CutAt > 0:
		return fmt.Sprintf("Claude Code cuts this description after %s characters, so the model chooses "+
			"without the rest. Say first when to use it, and move the detail to the body.", display.Number(skill.CutAt))
	}
	return ""
}

// isMeantAsText tells "#tag" and "# 12" from a remark.
func isMeantAsText(comment string) bool {
	return len(comment) > 1 && comment[1] != ' ' || strings.IndexAny(comment, "0123456789") == len("# ")
}

func reportSkippedAgent(p *lint.Pass, path string) {
	isListed := func(skill *rules.Skill) bool { return skill.Path == path }
	if slices.ContainsFunc(p.Selected.Skills, isListed) || p.SkillAt(path) != nil {
		return
	}
	agent := p.DocumentAt(path)
	name := agent.Header().Text("name")
	switch line := keyLine(agent); {
	case len(agent.Header().Strings("description")) == 0 || agent.Header().Text("description") == "":
		if line > 0 || name != "" {
			p.Report(diag.Finding{Path: path, Line: line, Message: whyUnread(agent, "skips this agent")})
		}
	case !rules.IsAgentName(name):
		p.Report(diag.Finding{Path: path, Message: "The header has no name: that Claude Code accepts, so it skips this " +
			"agent. Write one such as code-reviewer, without a colon."})
	}
}

// keyLine returns the line near the top where the author wrote a description, wherever the host looks, or 0.
// Where the host reads no header, another key of a skill counts too.
func keyLine(document *rules.Document) int {
	const (
		nearTop               = 12
		otherKeys phrase.List = "disable-model-invocation,user-invocable,allowed-tools,argument-hint"
	)
	offset := frontmatter.Top(document.Text())
	text := document.Text()[offset:]
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	// A header in JSON or TOML, on one line or in a code fence has its keys anywhere, up to its first gap.
	inAttempt := document.Header().Fields == nil && slices.ContainsFunc([]string{"---", "+++", "{", "```yaml"},
		func(mark string) bool { return strings.HasPrefix(text, mark) })
	number := 0
	for line := range strings.Lines(text) {
		number++
		inHeader := offset < document.BodyOffset
		if number > nearTop && !inHeader {
			break
		}
		inAttempt = inAttempt && strings.TrimSpace(line) != ""
		if inAttempt && strings.Contains(line, "description") {
			return number
		}
		key, _, found := strings.Cut(line, ":")
		isKey := key == "description" || document.Header().Fields == nil && otherKeys.Has(key)
		if found && (isKey && (inHeader || !document.Markdown().InCodeBlock(offset)) ||
			inHeader && isTypo(strings.Trim(key, " \t\"'"), "description")) {
			return number
		}
		offset += len(line)
	}
	return 0
}

// endsEarly reports whether the host ends a header at dashes within a line, before the line that was meant to.
func endsEarly(document *rules.Document) bool {
	end := document.Header().End
	text := document.Text()
	if end == 0 || text[end-1] == '\n' {
		return false
	}
	rest, _, closed := strings.Cut(text[end:], "\n"+frontmatter.Fence)
	return closed && !strings.Contains(rest, "\n#")
}

func whyUnread(document *rules.Document, effect string) string {
	cause := "The header has no description: with a text"
	remedy := `Write description: "…", spelt like that and not indented.`
	switch text := document.Text(); {
	case strings.HasPrefix(text, fsys.BOM+fsys.BOM):
		cause = "The file starts with two byte order marks, which hide the header"
		remedy = "Save it without them."
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		cause = "The lines end in a carriage return alone, which hides the header"
		remedy = "Save the file with LF line endings."
	case document.Header().End == 0:
		cause = "The header is not between two --- lines at the very top"
		remedy = "Make --- the file's first line, and close the header with another."
	case endsEarly(document):
		cause = "A --- within the header ends it early"
		remedy = "Write it without three dashes in a row."
	case document.Header().Fields == nil:
		cause = "The header is not valid YAML"
		remedy = "Put its values in quotes, or indent a long one beneath description: |."
	}
	return cause + ", so Claude Code " + effect + ". " + remedy
}
