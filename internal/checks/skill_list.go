package checks

import (
	"fmt"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var skillList = &lint.Check{
	ID:    "skill-list",
	Level: diag.Warning,
	Summary: "The descriptions of the skills and commands do not fit the list that Claude Code sends, even with a 1M " +
		"window. With a 200k window the list has hardly any room, whatever a project does, and that is not " +
		"reported.",
	Help: "Past the cap the model sees only a skill's name, and seldom chooses it. Shorten the longest " +
		"descriptions, and give `disable-model-invocation: true` to the skills that only people call. A " +
		"suppression may stand in any start file.",
	Needs:      lint.Text | lint.Neighbours,
	AboutStart: true,
	Run:        runSkillList,
}

func runSkillList(p *lint.Pass) {
	listed := slices.DeleteFunc(slices.Clone(p.Selected.Skills), func(skill *rules.Skill) bool {
		return skill.Kind == rules.Agent || skill.Listing == ""
	})
	if len(listed) == 0 {
		return
	}
	dropped := p.SkillListing(p.Skills(), rules.Window1M).Dropped
	if len(dropped) == 0 {
		return
	}
	var names []string
	for _, skill := range dropped {
		names = append(names, skill.Name)
	}
	longest := slices.MaxFunc(listed, func(a, b *rules.Skill) int { return len(a.Listing) - len(b.Listing) })
	p.Report(diag.Finding{Path: longest.Path, Size: len(dropped), Message: fmt.Sprintf(
		"The list of skills is full even with a 1M window, so Claude Code sends %s by name alone: %s. Shorten long "+
			"descriptions like this one, or give disable-model-invocation: true to skills that only people call.",
		display.Count(len(dropped), "skill"), display.FirstOf(names, namedLargest))})
}
