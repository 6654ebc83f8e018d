package checks

// BudgetStart is about the start files as a whole. A confined run reports it on one of its own start files.
const BudgetStart = "budget-start"

func sizeChecks() []Check { return nil }
