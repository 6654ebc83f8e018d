package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

func agentPreload(p *pass) {
	for _, agent := range p.skills {
		preloaded, total := agent.Preloaded(p.preloadable(agent)), 0
		for _, skill := range preloaded {
			total += skill.Tokens
		}
		if total <= p.config.Budget.Skill {
			continue
		}
		slices.SortStableFunc(preloaded, func(a, b *rules.Skill) int { return cmp.Compare(b.Tokens, a.Tokens) })
		var largest []string
		for _, skill := range preloaded[:min(len(preloaded), 3)] {
			largest = append(largest, fmt.Sprintf("%s (%s)", skill.Name, display.Number(skill.Tokens)))
		}
		text, _ := p.Read(agent.Path) // it was read to find the preloads
		p.report(diag.Finding{Path: agent.Path, Line: lineNumber(text, strings.Index(text, "\nskills")+1), Size: total, Message: fmt.Sprintf(
			"skills: puts %s into every start of this agent, over the skill budget of %s. Largest: %s. List only what each of its tasks needs, or move reference material out of those skills.",
			display.Count(total, "token"), display.Number(p.config.Budget.Skill), strings.Join(largest, ", "))})
	}
}

// preloadable lists the skills that an agent can start with. For a team's agent the user's own do not count, as CI has none.
func (p *pass) preloadable(agent *rules.Skill) []*rules.Skill {
	if p.only == nil || len(agent.Preloads) == 0 {
		return p.skills
	}
	return slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool {
		return agent.Owner == rules.Team && (skill.Owner != rules.Team || !p.InRepository(skill.Path))
	})
}
