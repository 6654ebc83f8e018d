package checks

import (
	"fmt"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
)

var parallelUnbounded = &lint.Check{
	ID:    "parallel-unbounded",
	Level: diag.Advice,
	Summary: "A skill or agent tells the model to launch a subagent for each item, or as many as it can, and sets no " +
		"cap.",
	Help:  "Each subagent pays for the start files again. Say how many may run, as in \"at most 4\".",
	Needs: lint.Text,
	Run:   runParallelUnbounded,
}

func runParallelUnbounded(p *lint.Pass) {
	launches := func(lower string) bool { return phrase.LaunchMany.Index(lower) >= 0 }
	for _, skill := range p.Selected.Skills {
		if line := uncapped(skill.Markdown(), launches, phrase.LaunchCap, phrase.Launches); line > 0 {
			p.Report(diag.Finding{
				Path: skill.Path, Line: line,
				Message: fmt.Sprintf("This launches subagents without a cap, and each pays for the start files again "+
					`(%s). Say how many may run, as in "at most 4".`, display.Count(p.StartTokens(), "token")),
			})
		}
	}
}
