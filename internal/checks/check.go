// Package checks finds what is wrong with a project's instructions. A check returns findings and prints nothing,
// and does not know whether the hook or the command line runs it.
package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

// Check is one kind of fault, with its documentation.
type Check struct {
	ID      string
	Level   config.Level // unless the configuration sets another
	Trigger string       // one or two sentences, in Markdown
	Advice  string       // why it matters and the way out, in Markdown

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

// Finding is one fault.
type Finding struct {
	Check   string
	Level   config.Level
	Path    string // absolute
	Line    int
	Message string // what the host will do, what that costs, and the way out
	Command string // resolves it, when run in the launch folder; may be empty

	// Key tells the findings of one check in one file apart, and stays the same when lines move.
	Key string
	// Size is the amount that is too large, for a fault that can grow and shrink.
	Size int
}

// Text gives the finding as one line that is safe for a terminal.
func (f Finding) Text(place rules.Place) string {
	return display.Line(fmt.Sprintf("%s:%d: %s: %s [%s]", place.Show(f.Path), f.Line, f.Level, f.FullMessage(), f.Check))
}

// FullMessage gives the message with its command.
func (f Finding) FullMessage() string {
	if f.Command == "" {
		return f.Message
	}
	return f.Message + " Run: " + f.Command
}

// Aim makes the findings' commands work from elsewhere. dir is the launch folder as seen from there.
func Aim(findings []Finding, dir string) []Finding {
	aimed := slices.Clone(findings)
	for i := range aimed {
		aimed[i].Command = strings.Replace(aimed[i].Command, display.Program("."), display.Program(dir), 1)
	}
	return aimed
}
