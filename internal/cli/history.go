package cli

import (
	"runtime/debug"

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
		debug.SetGCPercent(400) // Each version of a file is garbage at once, and little else is kept.
		status := in.statusLine()
		past, err := history.Read(command.Context(), project.Project, func(commits int, date string) {
			status.update("Read " + display.Count(commits, "commit") + ", up to " + date)
		})
		status.clear()
		return out.printOrFail(past, err)
	}
	return command
}
