package cli

import "github.com/spf13/cobra"

func guardCommands(in *invocation) []*cobra.Command { return []*cobra.Command{checkCommand(in)} }
