package checks

import (
	"fmt"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
)

var budgetNear = &lint.Check{
	ID:      "budget-near",
	Level:   diag.Advice,
	Summary: "The cost of the start files is within 10% of `budget.start`.",
	Help: "The next rule may fail the build of someone who has no time to make room. `rulekeeper slim` plans what " +
		"to scope or move now.",
	Needs:      lint.Neighbours,
	AboutStart: true,
	Run:        runBudgetNear,
}

func runBudgetNear(p *lint.Pass) {
	budget := p.Config.Budget.Start
	reportStart(p, budget-budget/10, budget, func(total int) string {
		return fmt.Sprintf("which leaves %s of the budget of %s.", display.Number(budget-total), display.Number(budget))
	})
}
