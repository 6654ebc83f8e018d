package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

var agentPreload = lint.Check{
	ID:      "agent-preload",
	Level:   diag.Warning,
	Trigger: "The skills that an agent's `skills:` lists are, together, over `budget.skill`.",
	Advice: "Claude Code puts their whole bodies into every start of that agent. List only those that each of its " +
		"tasks needs, and move their reference material into files beside them.",
	Needs: lint.Text,
	Run:   runAgentPreload,
}

func runAgentPreload(p *lint.Pass) {
	for _, agent := range p.Selected.Skills {
		preloaded, total := agent.Preloaded(preloadable(p, agent)), 0
		for _, skill := range preloaded {
			total += skill.Tokens
		}
		if total <= p.Config.Budget.Skill {
			continue
		}
		slices.SortStableFunc(preloaded, func(a, b *rules.Skill) int { return cmp.Compare(b.Tokens, a.Tokens) })
		var largest []string
		for _, skill := range preloaded[:min(len(preloaded), 3)] {
			largest = append(largest, fmt.Sprintf("%s (%s)", skill.Name, display.Number(skill.Tokens)))
		}
		text, _ := p.Read(agent.Path) // it was read to find the preloads
		p.Report(diag.Finding{Path: agent.Path, Line: lineNumber(text, strings.Index(text, "\nskills")+1), Size: total, Message: fmt.Sprintf(
			"skills: puts %s into every start of this agent, over the skill budget of %s. Largest: %s. List only what each of its tasks needs, or move reference material out of those skills.",
			display.Count(total, "token"), display.Number(p.Config.Budget.Skill), strings.Join(largest, ", "))})
	}
}

// preloadable lists the skills that an agent can start with. For a team's agent the user's own do not count, as CI has none.
func preloadable(p *lint.Pass, agent *rules.Skill) []*rules.Skill {
	if p.Selected.Whole() || len(agent.Preloads) == 0 {
		return p.Selected.Skills
	}
	return slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool {
		return agent.Owner == rules.Team && (skill.Owner != rules.Team || !p.InRepository(skill.Path))
	})
}
