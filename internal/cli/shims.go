package cli

import (
	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
)

// SHIM: use in.output.
type choice struct {
	*output
	value string
}

func (c *choice) Set(value string) error {
	c.value = value
	return c.output.Set(value)
}

func formatFlag(command *cobra.Command, further ...string) *choice {
	format := &choice{output: (*invocation)(nil).output(command, further...), value: "text"}
	command.Flags().Lookup("format").Value = format
	return format
}

// SHIM: use output.print, or display.WriteJSON.
func (in *invocation) printJSON(value any) error { return display.WriteJSON(in.stdout, value) }
