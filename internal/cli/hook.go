package cli

import (
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rulekeeper/internal/hook"
)

// hookCommand is reached for its help, and after a leading flag. Run takes the short way.
func hookCommand(in *invocation) *cobra.Command {
	return &cobra.Command{
		Use:                "hook",
		Short:              "Answer one Claude Code hook event on stdin; always exits with 0",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run:                func(*cobra.Command, []string) { hook.Run(in.stdin, in.stdout) },
	}
}

func wantsHelp(args []string) bool {
	return slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"})
}

func isTerminal(stdin io.Reader) bool {
	file, ok := stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
