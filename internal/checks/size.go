package checks

import "rulekeeper/internal/config"

// BudgetStart is about the start files as a whole. A confined run reports it on one of its own start files.
const BudgetStart = "budget-start"

func sizeChecks() []Check {
	return []Check{{
		ID: BudgetStart, Level: config.Error, standing: true, run: budgetStart,
		Trigger: "The files that load at start cost more than `budget.start`. Only files that every clone has are counted.",
		Advice: "Every conversation and almost every subagent pays for these files before its first prompt. " +
			"Give `paths:` to the rules that concern some files only, and move records to documents that are searched when needed. " +
			"`rulekeeper report` ranks the steps. A suppression may stand in any start file.",
	}, {
		ID: "budget-file", Level: config.Error, standing: true, run: budgetFile,
		Trigger: "An instruction file costs more than `budget.file`, or is over the tokens or lines that `budget.overrides` gives it.",
		Advice: "The whole file is paid for each time it loads. `rulekeeper split FILE` proposes a place for each section, " +
			"and `rulekeeper move` takes out one. Neither loses a byte.",
	}}
}
