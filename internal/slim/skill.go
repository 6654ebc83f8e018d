package slim

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/rules"
)

// makeSkill gives a new skill the header that the host lists it by.
func (to *Destination) makeSkill(skill *rules.Skill) error {
	to.Document = true
	to.Skill = skill
	if to.Markdown.Text != "" {
		to.keys = textKey("description", to.Asked.Topic)
		if !to.Triggers.Empty() && !strings.Contains(to.Markdown.Text[:to.document.BodyOffset], "metadata:") {
			to.addMetadata()
		} else if !to.Triggers.Empty() {
			return fmt.Errorf("%s has a key metadata already; add the triggers under it by hand", to.Name())
		}
		return nil
	}
	description := to.Asked.Topic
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

// checkPlaceholders refuses text that the host replaces or runs in a skill, if it moves into one or out of one.
func (l *layout) checkPlaceholders(to *Destination) error {
	var skills rules.OnceMap[string, *rules.Skill]
	for _, at := range l.drafts[to.Source].written {
		from := skills.Get(at.name, func() *rules.Skill { return l.SkillAt(at.name) })
		switch {
		case from == nil && to.Skill != nil && rules.Placeholder(at.text()) != "":
			return fmt.Errorf("%s holds %s, which Claude Code would replace or run in a skill; "+
				"choose a rule or a document for it", at.place(), rules.Placeholder(at.text()))
		case from != nil && to.Skill == nil && !l.remains[at.pieceID] && from.Placeholder(at.text()) != "":
			return fmt.Errorf("%s holds %s, which Claude Code replaces or runs only in a skill; "+
				"leave that part where it is", at.place(), from.Placeholder(at.text()))
		}
	}
	return nil
}
