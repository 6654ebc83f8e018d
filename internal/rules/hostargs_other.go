//go:build !linux && !darwin

package rules

// argsOf returns nothing, since these systems have no plain way to read another process's command line.
func argsOf(int) []string { return nil }
