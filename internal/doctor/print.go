package doctor

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"rulekeeper/internal/display"
)

// Print writes the report for a person.
func (r Report) Print(to io.Writer) error {
	out := bufio.NewWriter(to)
	shown := false
	for _, found := range r.Registrations {
		names := make([]string, len(found.Events))
		for i, event := range found.Events {
			names[i] = string(event)
		}
		fmt.Fprintf(out, "Registered in %s (%s)\n", display.Line(found.Path), found.Scope)
		fmt.Fprintf(out, "  events:  %s\n", display.Line(strings.Join(names, ", ")))
		fmt.Fprintf(out, "  command: %s\n\n", display.Line(strings.Join(append([]string{found.Command}, found.Args...), " ")))
		if found.Warning != "" && !shown {
			shown = true
			fmt.Fprintln(out, "As a test, it was told of a broken rule in a scratch project. It warned:")
			fmt.Fprintf(out, "  %s\n\n", strings.ReplaceAll(display.Lines(strings.TrimSpace(found.Warning)), "\n", "\n  "))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintln(out, "note:", display.Line(note))
	}
	for _, problem := range r.Problems {
		fmt.Fprintln(out, "problem:", display.Line(problem))
	}
	if r.Healthy {
		fmt.Fprintln(out, "rulekeeper is healthy. Claude Code runs it from its next start.")
	}
	return out.Flush()
}
