package cli

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/history"
)

func historyCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "history",
		Short: "Chart the start cost over the repository's commits",
		Long: "Chart the cost of the committed start files by month, and name the commits and files that added most.\n" +
			"It follows the first parents of HEAD and checks nothing out.",
		Args: cobra.NoArgs,
	}
	out := in.output(command).withAllFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		debug.SetGCPercent(400) // each version of a file is garbage at once, and little else is kept
		interactive, drawn := display.Terminal(in.stderr).Interactive, false
		due := time.Now().Add(time.Second)
		past, err := history.Read(command.Context(), project.Project, func(commits int, date string) {
			if interactive && time.Now().After(due) {
				fmt.Fprintf(in.stderr, "\rRead %s, up to %s", display.Count(commits, "commit"), date)
				due, drawn = time.Now().Add(100*time.Millisecond), true
			}
		})
		if drawn {
			fmt.Fprint(in.stderr, "\r\x1b[K")
		}
		if err != nil {
			return err
		}
		return out.print(past)
	}
	return command
}
