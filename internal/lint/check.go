// Package lint runs checks on a project, and applies suppressions and the baseline to what they find.
// It knows no check by name: package checks has them all.
package lint

import (
	"fmt"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/phrase"
)

// Check is one kind of fault, with its documentation. It prints nothing, and does not know who runs it.
type Check struct {
	ID      string
	Level   diag.Level // The configuration may set another.
	Summary string     // What it finds, in Markdown.
	Help    string     // Why that matters and the way out, in Markdown.
	Needs   Needs
	Run     func(*Pass)

	// AboutStart says that a finding concerns the start files together, whichever of them it is reported on.
	AboutStart bool
	// Fallback says that a finding gives way to another check's on the same line whose Key names the same file.
	Fallback bool
	// Fixes says that findings may carry edits.
	Fixes bool
	// Timely says that its advice is worth giving unasked, while the file is being written.
	Timely bool
	// Shrinks says in the imperative what a finding's command does, where that makes the start smaller.
	Shrinks string
	// Excuse returns the reason to allow a finding that slimming has brought up, or "" if it should be reported.
	Excuse func(Moved) string
}

// Needs is what a check looks at, beyond the model of the selected files.
type Needs uint8

const (
	// Text is the text of files, which a start cannot afford to read.
	Text Needs = 1 << iota
	// Listing is the list of the repository's files, which the hook cannot afford to ask for.
	Listing
	// Neighbours are the files outside the selection, and the launch folder. Only a whole run from the repository's
	// root is sure to meet every finding.
	Neighbours
	// Verdicts are the other checks' findings, so it runs after them.
	Verdicts
)

// RunsOnChange reports whether Runner.Changed runs the check.
func (c *Check) RunsOnChange() bool {
	return c.Needs&Listing == 0 && (c.Level > diag.Advice || c.Timely)
}

// List is some checks.
type List []*Check

// IDs returns the checks' ids.
func (l List) IDs() []string {
	ids := make([]string, len(l))
	for i, check := range l {
		ids[i] = check.ID
	}
	return ids
}

// Find returns the check with an id, or an error that names the nearest one.
func (l List) Find(id string) (*Check, error) {
	if at := slices.IndexFunc(l, func(check *Check) bool { return check.ID == id }); at >= 0 {
		return l[at], nil
	}
	nearest := phrase.Nearest(id, l.IDs())
	return &Check{}, fmt.Errorf("there is no check %q. Did you mean %q?", display.Shorten(id, 40), nearest)
}
