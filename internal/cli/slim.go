package cli

import "github.com/spf13/cobra"

func slimCommands(*invocation) []*cobra.Command { return nil }
