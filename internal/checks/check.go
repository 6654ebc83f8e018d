// Package checks finds what is wrong with a project's instructions. A check returns findings and prints nothing,
// and does not know whether the hook or the command line runs it.
package checks

import (
	"fmt"
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
)

// Check is one kind of fault, with its documentation.
type Check struct {
	ID      string
	Level   diag.Level // unless the configuration sets another
	Trigger string     // one or two sentences, in Markdown
	Advice  string     // why it matters and the way out, in Markdown

	walks    bool // it needs the repository's file list, so the hook leaves it out
	standing bool // it needs no file's text, so the hook can afford it at every start
	run      func(*pass)
}

// All lists the checks in the order of the reference. Suppressions come last, when it is known which were used.
func All() []Check {
	return slices.Concat(scopeChecks(), sizeChecks(), structureChecks(), []Check{suppressionCheck()})
}

// InHook reports whether the hook runs the check on a changed file, unless its level is advice.
func (c Check) InHook() bool { return !c.walks }

// Find gives the check with an id, or an error that names the nearest one.
func Find(id string) (Check, error) {
	all := All()
	if at := slices.IndexFunc(all, func(check Check) bool { return check.ID == id }); at >= 0 {
		return all[at], nil
	}
	return Check{}, fmt.Errorf("there is no check %q. Did you mean %q?", display.Shorten(id, 40), config.Nearest(id, IDs()))
}

// IDs lists the checks' ids.
func IDs() []string {
	all := All()
	ids := make([]string, len(all))
	for i, check := range all {
		ids[i] = check.ID
	}
	return ids
}
