package cli

import "github.com/spf13/cobra"

func slimCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{fixCommand(in), moveCommand(in), splitCommand(in)}
}
