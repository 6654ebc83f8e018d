package checks

func structureChecks() []Check { return nil }
