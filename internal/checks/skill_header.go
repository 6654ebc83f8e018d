package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
)

var skillHeader = lint.Check{
	ID:    "skill-header",
	Level: diag.Warning,
	Trigger: "Claude Code does not get the whole description of a skill, command or agent: the header is not read, a " +
		"`#` ends the text early, or it is longer than 1,536 characters. An agent without `name` or " +
		"`description` is skipped.",
	Advice: "The model chooses a skill by its description alone. Without one it is shown the first line of the " +
		"file, and the header's other keys are lost too. Start the file with `---`, close the header with " +
		"`---`, and quote the text.",
	Needs: lint.Text,
	Run:   runSkillHeader,
}

func runSkillHeader(p *lint.Pass) {
	for _, skill := range p.Selected.Skills {
		header := frontmatter.Read(skill.Text())
		line := descriptionLine(skill.Document)
		finding := diag.Finding{Path: skill.Path, Line: line}
		switch value := header.Field("description"); {
		case line == 0:
			continue
		case header.Text("description") == "":
			finding.Message = whyUnread(skill.Text(), "lists this "+skillNoun(skill)+" by its first line instead")
		case value.Style == 0 && len(value.LineComment) > 1 && value.LineComment[1] != ' ':
			finding.Message = fmt.Sprintf(`In YAML a # starts a comment, so Claude Code drops "%s" from the description. `+
				"Put the description in quotes.", display.Shorten(value.LineComment, 40))
		case skill.CutAt > 0:
			finding.Message = fmt.Sprintf("Claude Code cuts this description after %s characters, so the model chooses "+
				"without the rest. Say first when to use it, and move the detail to the body.", display.Number(skill.CutAt))
		default:
			continue
		}
		p.Report(finding)
	}
	for _, name := range p.SelectedNames() {
		if strings.Contains(name, ".claude/agents/") && path.Ext(name) == ".md" && !isElsewhere(p, name) {
			reportSkippedAgent(p, filepath.Join(p.Root, name))
		}
	}
}

func reportSkippedAgent(p *lint.Pass, path string) {
	if _, entry := p.Resolve(path); entry.Type != fsys.Regular || !p.Trusted(path) || p.SkillAt(path) != nil {
		return
	}
	text, _ := p.Read(path) // One that cannot be read has no header to judge.
	header := frontmatter.Read(text)
	line := descriptionLine(rules.Parse(text, p.Tokenizer))
	switch hasName := header.Text("name") != ""; {
	case hasName && header.Text("description") != "":
		// The header is sound, and the host has some other reason.
	case header.Text("description") != "":
		p.Report(diag.Finding{Path: path, Message: "The header has no name:, so Claude Code skips this agent. Add one."})
	case line > 0 || hasName:
		p.Report(diag.Finding{Path: path, Line: line, Message: whyUnread(text, "skips this agent")})
	}
}

// descriptionLine returns the line near the top where the author wrote a description, wherever the host looks, or 0.
func descriptionLine(document *rules.Document) int {
	const nearTop = 12
	offset := 0
	for i, line := range strings.SplitAfter(document.Text(), "\n") {
		key, _, found := strings.Cut(fsys.TrimBOM(line), ":")
		inHeader := offset < document.BodyOffset
		switch {
		case i >= nearTop && !inHeader:
			return 0
		case found && inHeader && strings.EqualFold(strings.Trim(key, " \t\"'"), "description"),
			found && key == "description" && !document.Markdown().InCodeBlock(offset):
			return i + 1
		}
		offset += len(line)
	}
	return 0
}

func whyUnread(text, effect string) string {
	header := frontmatter.Read(text)
	cause := "The header has no description: with a text"
	remedy := `Write description: "…", in lower case and not indented.`
	switch {
	case strings.HasPrefix(text, fsys.BOM+fsys.BOM):
		cause = "The file starts with two byte order marks, which hide the header"
		remedy = "Save it without them."
	case header.End == 0:
		cause = "The header is not between two --- lines at the very top"
		remedy = "Make --- the file's first line, and close the header with another."
	case header.Fields == nil:
		cause = "The header is not valid YAML"
		remedy = "Put its values in quotes, or indent a long one beneath description: |."
	}
	return cause + ", so Claude Code " + effect + ". " + remedy
}
