package checks

// ScopeMissing is the one piece of advice that the hook gives, when a rule is created.
const ScopeMissing = "scope-missing"

func scopeChecks() []Check { return nil }
