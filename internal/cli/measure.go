package cli

import "github.com/spf13/cobra"

func measureCommands(*invocation) []*cobra.Command { return nil }
