package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var budgetSkill = &lint.Check{
	ID:    "budget-skill",
	Level: diag.Warning,
	Summary: "The body of a skill, command or agent costs more than `budget.skill`, or than the tokens that " +
		"`budget.overrides` gives it. Under the default budget this is only advice, unless the body has examples, " +
		"templates or other reference text that can move.",
	Help: "The whole body loads each time it is used. Keep the steps in it, and move reference text to files that it " +
		"names, so that they are read only when a step needs them. The finding gives the command for the largest section.",
	Needs: lint.Text,
	Run:   runBudgetSkill,
}

const minMovedTokens = 300 // A smaller section saves little more than its pointer and a read cost.

func runBudgetSkill(p *lint.Pass) {
	budgets := config.Budget{File: p.Config.Budget.Skill, Overrides: p.Config.Budget.Overrides}
	for _, skill := range p.Selected.Skills {
		budget, _ := budgetOf(p, skill.Path, budgets)
		if skill.Tokens <= budget {
			continue
		}
		largest, most, total := referenceSections(p, skill)
		finding := diag.Finding{Path: skill.Path, Size: skill.Tokens}
		if budget == config.Default().Budget.Skill && total < min(skill.Tokens-budget, budget/2) {
			finding.Level = diag.Advice
		}
		p.ReportLazily(finding, func(finding *diag.Finding) {
			finding.Message = fmt.Sprintf("Claude Code loads this %s's %s each time it is used, %s over its budget of %s.",
				skillNoun(skill), display.Count(skill.Tokens, "token"), display.Number(skill.Tokens-budget), display.Number(budget))
			if total == 0 {
				finding.Message += largestSections(p, skill.Document) +
					" Move what only some uses need to files that it names, to be read then."
				return
			}
			finding.Line = largest.Line
			finding.Command = movingReference(p, skill, largest)
			finding.Message += fmt.Sprintf(` Reference text takes %s of them, and "%s" alone %s. `+
				"Move it to a file that is read when needed.",
				display.Number(total), display.Shorten(largest.Title, 50), display.Number(most))
		})
	}
}

// referenceSections returns the largest of the sections that a use may do without, its tokens, and those of all.
func referenceSections(p *lint.Pass, skill *rules.Skill) (largest markdown.Section, most, total int) {
	text := skill.Markdown()
	done := 0
	for _, section := range text.Sections {
		isTitle := section.Len()*2 > len(skill.Body()) && section.Level == 1
		if section.Start < done || isTitle || !isReference(section.Title) ||
			skill.Placeholder(text.Slice(section.Range)) != "" {
			continue
		}
		done = section.End
		if tokens := p.Tokenizer.Count(text.Slice(section.Range)); tokens >= minMovedTokens {
			total += tokens
			if tokens > most {
				largest = section
				most = tokens
			}
		}
	}
	return largest, most, total
}

func isReference(title string) bool {
	return phrase.AppendixTitle.In(title) && !phrase.StepTitle.In(title) && !unicode.IsDigit(rune(title[0]))
}

// movingReference keeps the text out of the folders of commands and agents, where the host would take it for one.
func movingReference(p *lint.Pass, skill *rules.Skill, section markdown.Section) []string {
	name := cmp.Or(phrase.Slug(section.Title), "reference") + ".md"
	to := filepath.Join(filepath.Dir(skill.Path), "references", name)
	if skill.Kind != rules.SkillFolder {
		to = filepath.Join(p.Launch, "docs", strings.TrimSuffix(filepath.Base(skill.Path), ".md"), name)
	}
	if !p.InRepository(skill.Path) {
		return nil
	}
	return []string{"move", p.Argument(skill.Path), "--line", strconv.Itoa(section.Line), "--to", p.Argument(to)}
}

func skillNoun(skill *rules.Skill) string {
	return [...]string{rules.SkillFolder: "skill", rules.Command: "command", rules.Agent: "agent"}[skill.Kind]
}
