package checks

import (
	"fmt"
	"math"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var startGrowth = &lint.Check{
	ID:    "start-growth",
	Level: diag.Error,
	Summary: "The start files cost over 5% and over 500 tokens more than when `rulekeeper baseline` recorded them. " +
		"If `budget-start` fails already, this check is silent.",
	Help: "Space that a clean-up has won is otherwise spent again, a little at a time. Scope the new rules, or move " +
		"records out. If the growth is wanted, `rulekeeper baseline --accept-new` pins the new size.",
	Needs:      lint.Neighbours,
	AboutStart: true,
	Run:        runStartGrowth,
}

const (
	freeGrowthPercent = 5
	freeGrowthTokens  = 500
)

func runStartGrowth(p *lint.Pass) {
	mayAdd := func(file *rules.File) bool { return file.AtStart || len(file.Imports) > 0 }
	if !slices.ContainsFunc(p.Selected.Files, mayAdd) {
		return
	}
	pinned, ok := p.PinnedStart()
	if !ok {
		return
	}
	most := p.Config.Budget.Start // Beyond it, budget-start speaks.
	level, set := p.Config.Checks[budgetStart.ID]
	if set && level < p.Check.Level || p.StartTokens() > most && p.StartFilesThatAllow(budgetStart.ID) != nil {
		most = math.MaxInt
	}
	reportStart(p, pinned+max(pinned*freeGrowthPercent/100, freeGrowthTokens)+1, most, func(total int) string {
		return fmt.Sprintf("%s more than the %s that the baseline pins.",
			display.Number(total-pinned), display.Number(pinned))
	})
}
