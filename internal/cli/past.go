package cli

import "github.com/spf13/cobra"

func pastCommands(*invocation) []*cobra.Command { return nil }
