package slim

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/rules"
)

// makeSkill gives a new skill the header that the host lists it by.
func (to *Destination) makeSkill(skill *rules.Skill) error {
	to.Document = true
	to.Skill = skill
	if to.Markdown.Text != "" {
		to.keys = textKey("description", to.asked.Topic)
		if !to.Triggers.Empty() && !strings.Contains(to.Markdown.Text[:to.document.BodyOffset], "metadata:") {
			to.addMetadata()
		} else if !to.Triggers.Empty() {
			return fmt.Errorf("%s has a key metadata already; add the triggers under it by hand", to.Name())
		}
		return nil
	}
	description := to.asked.Topic
	if chain := to.first.headingsAbove(to.first.index); description == "" && len(chain) > 0 {
		description = chain[len(chain)-1].title + ". Use when the task is about that."
	}
	if description == "" {
		return fmt.Errorf("the text has no heading that says what the skill %s is for; give it a description", skill.Name)
	}
	to.keys = textKey("description", description)
	if skill.Kind == rules.SkillFolder {
		to.keys = append(textKey("name", skill.Name), to.keys...)
	}
	to.addMetadata()
	return nil
}

// addMetadata puts the triggers where a skill carries them.
func (to *Destination) addMetadata() {
	lines := ""
	triggers := slices.Concat(listKey("before", to.Triggers.Before), listKey("keywords", to.Triggers.Keywords))
	for _, nested := range triggers {
		for line := range strings.Lines(nested.lines) {
			lines += "  " + line
		}
	}
	if lines != "" {
		to.keys = append(to.keys, key{name: "metadata", lines: "metadata:\n" + lines})
	}
}

// checkSkill refuses text that the host would replace or run in a skill, where it was plain text before.
func (l *layout) checkSkill(to *Destination) error {
	interpreted := regexp.MustCompile("\\$ARGUMENTS|\\$\\d+|\\$\\{CLAUDE_\\w+\\}|(?:^|\\s)!`[^`]+`|```!")
	for _, at := range l.drafts[to.Source].written {
		if found := interpreted.FindString(at.text()); found != "" && l.SkillAt(at.name) == nil {
			return fmt.Errorf("%s holds %s, which Claude Code would replace or run in a skill; "+
				"choose a rule or a document for it", at.place(), strings.TrimSpace(found))
		}
	}
	return nil
}
