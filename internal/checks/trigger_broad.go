package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/trigger"
)

var triggerBroad = &lint.Check{
	ID:    "trigger-broad",
	Level: diag.Warning,
	Summary: "A trigger, under `before:` or `keywords:`, fires on nearly every call or prompt: `*`, `Bash`, " +
		"`Read`, or a keyword such as `the`.",
	Help: "Nearly every task then pays for the rule anyway, and for a held call on top of it. Name the commands " +
		"that it governs, or take out `paths:` and the trigger, so that it loads at start.",
	Needs: lint.Text,
	Run:   runTriggerBroad,
}

func runTriggerBroad(p *lint.Pass) {
	for _, s := range triggerHolders(p) {
		report := func(key, written, when string) {
			line := triggerFields(s.Document, s.Skill != nil).ItemLine(key, written)
			p.Report(diag.Finding{Path: s.Path, Line: line, Key: written, Message: fmt.Sprintf(
				"%s fires on nearly every %s, so almost every task gets these %s, and later than at start. Make it narrower.",
				headers.Quote(written), when, display.Count(s.Tokens, "token"))})
		}
		for _, written := range s.Triggers.Before {
			if isRoutine(p, trigger.Set{Before: []string{written}}) {
				report("before", written, "call")
			}
		}
		for _, keyword := range s.Triggers.Keywords {
			if phrase.Everyday.Has(strings.ToLower(keyword)) {
				report("keywords", keyword, "prompt")
			}
		}
	}
}

// isRoutine lets a rule wait for every edit or every git command, since many tasks have none.
func isRoutine(p *lint.Pass, set trigger.Set) bool {
	routine := trigger.Routine(p.Launch, p.Home)
	fired := 0
	for _, call := range routine {
		if _, fires := set.MatchCall(call); fires && call.Tool == "Read" {
			return true
		} else if fires {
			fired++
		}
	}
	return fired*2 > len(routine)
}
