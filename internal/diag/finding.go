// Package diag is the one type in which rulekeeper says that something is wrong. It becomes text at the very end.
package diag

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/display"
)

// Finding is one fault.
type Finding struct {
	Check   string
	Level   Level
	Path    string // absolute
	Line    int
	Message string // what the host will do, what that costs, and the way out
	Command string // resolves it, when run in the launch folder; may be empty
	Edits   []Edit // remove it from the file, where there is one right way

	// Key tells the findings of one check in one file apart, and stays the same when lines move.
	Key string
	// Size is the amount that is too large, for a fault that can grow and shrink.
	Size int
}

// Range is the bytes from Start up to End of a file.
type Range struct{ Start, End int }

// Edit replaces a range of a file with Text.
type Edit struct {
	Range
	Text string
}

// Text returns the finding as one line that is safe for a terminal. show turns its path into the one that users see.
func (f Finding) Text(show func(path string) string) string {
	return display.Line(fmt.Sprintf("%s:%d: %s: %s [%s]", show(f.Path), f.Line, f.Level, f.FullMessage(), f.Check))
}

// FullMessage returns the message with its command.
func (f Finding) FullMessage() string {
	if f.Command == "" {
		return f.Message
	}
	return f.Message + " Run: " + f.Command
}

// WithLaunchDir makes the findings' commands work from elsewhere. dir is the launch folder as seen from there.
func WithLaunchDir(findings []Finding, dir string) []Finding {
	moved := slices.Clone(findings)
	for i := range moved {
		moved[i].Command = strings.Replace(moved[i].Command, display.Program("."), display.Program(dir), 1)
	}
	return moved
}
