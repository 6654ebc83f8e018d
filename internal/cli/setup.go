package cli

import "github.com/spf13/cobra"

func setupCommands(*invocation) []*cobra.Command { return nil }
