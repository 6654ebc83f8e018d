// Package diag is the one type in which rulekeeper says that something is wrong. It becomes text at the very end.
package diag

import (
	"cmp"
	"fmt"
	"slices"

	"rulekeeper/internal/display"
)

// Finding is one fault.
type Finding struct {
	Check   string
	Level   Level
	Path    string // It is absolute.
	Line    int
	Cause   string   // The clause that Message starts with, where a summary needs it alone.
	Message string   // What the host will do, what that costs, and the way out.
	Command []string // The arguments after "rulekeeper" that resolve it, with paths from the launch folder.
	Edits   []Edit   // They remove it from the file, where there is one right way.

	// Key tells the findings of one check in one file apart, and stays the same when lines move.
	Key string
	// Subject is what is at fault, where one cause leads to findings in several places. Fold makes them one.
	Subject string
	// Size is the amount that is too large, for a fault that can grow and shrink.
	Size int

	launchDir string
}

// Text returns the finding as one line that is safe for a terminal. show turns its path into the one that users see.
func (f Finding) Text(show func(path string) string) string {
	return display.Line(fmt.Sprintf("%s:%d: %s: %s [%s]", show(f.Path), f.Line, f.Level, f.FullMessage(), f.Check))
}

// Error returns a finding that stops a command, such as one about the configuration, without its level and check.
func (f Finding) Error() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message) }

// FullMessage returns the message with its command.
func (f Finding) FullMessage() string {
	if len(f.Command) == 0 {
		return f.Message
	}
	return f.Message + " Run: " + f.CommandLine()
}

// CommandLine returns the command as it is typed into a shell, or "" if there is none.
func (f Finding) CommandLine() string {
	if len(f.Command) == 0 {
		return ""
	}
	line := display.Program(cmp.Or(f.launchDir, "."))
	for _, word := range f.Command {
		line += " " + display.Word(word)
	}
	return line
}

// WithLaunchDir makes the findings' commands work from elsewhere. dir is the launch folder as seen from there.
func WithLaunchDir(findings []Finding, dir string) []Finding {
	moved := slices.Clone(findings)
	for i := range moved {
		moved[i].launchDir = dir
	}
	return moved
}

// Fold keeps the first of the findings that share a check, a level and a subject, and makes it name the others' places.
// It comes last, so that each of them can be suppressed and accepted by itself.
func Fold(findings []Finding, show func(path string) string) (folded []Finding) {
	first := map[string]int{}
	others := map[int][]string{}
	for _, finding := range findings {
		cause := fmt.Sprintln(finding.Check, finding.Level, finding.Subject)
		if at, ok := first[cause]; ok && finding.Subject != "" {
			others[at] = append(others[at], fmt.Sprintf("%s:%d", show(finding.Path), finding.Line))
			continue
		}
		first[cause] = len(folded)
		folded = append(folded, finding)
	}
	for at, places := range others {
		folded[at].Message += " The same goes for " + display.FirstOf(places, 10) + "."
	}
	return folded
}
