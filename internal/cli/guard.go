package cli

import "github.com/spf13/cobra"

func guardCommands(*invocation) []*cobra.Command { return nil }
