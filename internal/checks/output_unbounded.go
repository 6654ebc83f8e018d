package checks

import (
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var outputUnbounded = &lint.Check{
	ID:      "output-unbounded",
	Level:   diag.Advice,
	Summary: "An agent, or a skill that briefs one, asks for exhaustive output and sets no cap.",
	Help: "All that a subagent returns lands in its parent's context. Set a length, or have it write to a file and " +
		"return the path.",
	Needs: lint.Text,
	Run:   runOutputUnbounded,
}

func runOutputUnbounded(p *lint.Pass) {
	for _, skill := range p.Selected.Skills {
		briefsOne := skill.Kind == rules.Agent || phrase.Subagent.In(skill.Body())
		asks := func(lower string) bool {
			return phrase.AnswerInFull.Index(lower) >= 0 && (briefsOne || phrase.Agent.InLower(lower))
		}
		if line := uncapped(skill.Markdown(), asks, phrase.AnswerCap, phrase.Answers); line > 0 {
			p.Report(diag.Finding{
				Path: skill.Path, Line: line,
				Message: "This asks a subagent for exhaustive output without a cap, and all of it lands in its " +
					"parent's context. Set a length, or have it write to a file and return the path.",
			})
		}
	}
}
