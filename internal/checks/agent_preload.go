package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

var agentPreload = &lint.Check{
	ID:      "agent-preload",
	Level:   diag.Warning,
	Summary: "The skills that an agent's `skills:` lists are, together, over `budget.skill`.",
	Help: "Claude Code puts their whole bodies into every start of that agent. List only those that each of its " +
		"tasks needs, and move their reference material into files beside them.",
	Needs: lint.Text,
	Run:   runAgentPreload,
}

func runAgentPreload(p *lint.Pass) {
	for _, agent := range p.Selected.Skills {
		if len(agent.Preloads) == 0 {
			continue
		}
		// For a team's agent the user's own skills do not count, as CI has none.
		preloaded := agent.Preloaded(slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool {
			return agent.Owner == rules.Team && (skill.Owner != rules.Team || !p.InRepository(skill.Path))
		}))
		order.Sort(preloaded, func(a, b *rules.Skill) int { return b.Tokens - a.Tokens })
		total := 0
		var named []string
		for _, skill := range preloaded {
			total += skill.Tokens
			named = append(named, fmt.Sprintf("%s (%s)", skill.Name, display.Number(skill.Tokens)))
		}
		if total <= p.Config.Budget.Skill {
			continue
		}
		p.Report(diag.Finding{
			Path: agent.Path, Line: agent.Header().KeyLine("skills"), Size: total,
			Subject: strings.Join(named, ", "),
			Message: fmt.Sprintf("skills: puts %s into every start of this agent, over the skill budget of %s. Largest: %s. "+
				"List only what each of its tasks needs, or move reference material out of those skills.",
				display.Count(total, "token"), display.Number(p.Config.Budget.Skill), display.FirstOf(named, namedLargest)),
		})
	}
}
