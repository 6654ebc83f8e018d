package lint

import "rulekeeper/internal/diag"

// Moved is a finding in a project that a plan has reshaped, with what the plan did to its file.
type Moved struct {
	diag.Finding
	Proposed bool // rulekeeper made the plan, and nobody has edited it.
	Gained   bool // The file has gained text.
	Created  bool // It did not exist before.

	// IsNew reports whether there was no finding like it before.
	IsNew func() bool
	// SucceedsOne reports whether it takes the place of an earlier finding about the same text, as only one can.
	SucceedsOne func() bool
	// IsDividedFrom reports whether this file or another, named from the root, is a new part of a text that both share.
	IsDividedFrom func(other string) bool
}
