package checks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// namedLargest is how many of the largest parts a message names.
const namedLargest = 3

var budgetStart = &lint.Check{
	ID:    "budget-start",
	Level: diag.Error,
	Summary: "The files that load at start cost more than `budget.start`. Only files that every clone has are " +
		"counted.",
	Help: "Every conversation and almost every subagent pays for these files before its first prompt. Give " +
		"`paths:` to the rules that concern some files only, and move records to documents that are searched " +
		"when needed. `rulekeeper slim` plans that for the whole project. A suppression may stand in any start " +
		"file.",
	Needs:      lint.Neighbours,
	AboutStart: true,
	Run:        runBudgetStart,
}

func runBudgetStart(p *lint.Pass) {
	budget := p.Config.Budget.Start
	reportStart(p, budget+1, math.MaxInt, func(total int) string {
		message := fmt.Sprintf("%s over the budget of %s.", display.Number(total-budget), display.Number(budget))
		if total+p.HostPrompt()+rules.CompactionReserve > rules.Window200k {
			message += " That no longer fits a 200k window, where subagents fail to start."
		}
		return message
	})
}

// reportStart reports a shared start of least to most tokens, on the largest selected file that adds to it.
func reportStart(p *lint.Pass, least, most int, remark func(total int) string) {
	// Only git knows what is shared, and asking it costs more than all the rest of the hook. An upper bound may do.
	finding := startFinding(p, p.Start)
	if finding.Path == "" || finding.Size < least {
		return
	}
	if !p.Accepts(finding) {
		finding = startFinding(p, p.Shared().Start)
	}
	if finding.Path == "" || finding.Size < least || finding.Size > most {
		return
	}
	p.ReportLazily(finding, func(finding *diag.Finding) {
		start := largestFirst(p.Shared().Start)
		var named []string
		for _, file := range start[:min(len(start), namedLargest)] {
			named = append(named, fmt.Sprintf("%s (%s)", p.Show(file.Path), display.Number(file.Tokens)))
		}
		finding.Command = []string{"slim"}
		finding.Message = fmt.Sprintf(
			"Claude Code loads %s at every start, %s Largest: %s. Scope rules to paths, or move records out.",
			display.Count(finding.Size, "token"), remark(finding.Size), strings.Join(named, ", "))
	})
}

// startFinding sums the team's files. Its Path is empty if no selected file adds to the sum.
func startFinding(p *lint.Pass, start []*rules.File) diag.Finding {
	var finding diag.Finding
	for _, file := range largestFirst(start) {
		if file.Owner != rules.Team || !p.InRepository(file.Path) {
			continue
		}
		finding.Size += file.Tokens
		// The importer may be a scoped rule, as the host loads a scoped rule's imports at start.
		for source := file; source != nil && finding.Path == ""; source = source.ImportedBy {
			if p.Selected.Has(source) {
				finding.Path = source.Path
			}
		}
	}
	return finding
}

func largestFirst(files []*rules.File) []*rules.File {
	return order.Sorted(slices.Values(files), func(a, b *rules.File) int { return b.Tokens - a.Tokens })
}
