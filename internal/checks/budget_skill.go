package checks

import (
	"fmt"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var budgetSkill = lint.Check{
	ID:    "budget-skill",
	Level: diag.Warning,
	Trigger: "The body of a skill, command or agent costs more than `budget.skill`, or than the tokens that " +
		"`budget.overrides` gives it.",
	Advice: "The whole body loads each time it is used. Keep the steps in it, and move reference text and long " +
		"examples to files that it names, so that they are read only when a step needs them.",
	Needs: lint.Text,
	Run:   runBudgetSkill,
}

func runBudgetSkill(p *lint.Pass) {
	budgets := config.Budget{File: p.Config.Budget.Skill, Overrides: p.Config.Budget.Overrides}
	for _, skill := range p.Selected.Skills {
		budget, _ := budgetOf(p, skill.Path, budgets)
		if skill.Tokens <= budget {
			continue
		}
		p.ReportLazily(diag.Finding{Path: skill.Path, Size: skill.Tokens}, func(finding *diag.Finding) {
			finding.Message = fmt.Sprintf("Claude Code loads this %s's %s each time it is used, %s over its budget of %s.%s "+
				"Move reference text to files that it names, to be read when needed.",
				skillNoun(skill), display.Count(skill.Tokens, "token"), display.Number(skill.Tokens-budget),
				display.Number(budget), largestSections(p, skill.Document))
		})
	}
}

func skillNoun(skill *rules.Skill) string {
	return [...]string{rules.SkillFolder: "skill", rules.Command: "command", rules.Agent: "agent"}[skill.Kind]
}
