package cli

import "github.com/spf13/cobra"

// pastCommands are those that ask the host itself, or what it left behind.
func pastCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{usageCommand(in), verifyCommand(in)}
}
