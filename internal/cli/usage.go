package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/usage"
)

func usageCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "usage",
		Short: "Measure first turns, rule loads and hook blocks in Claude Code's transcripts",
		Long: "Read the transcripts of this launch folder, its worktrees and their subagents: the measured first turn\n" +
			"beside the estimate, how often each scoped rule loaded, and how often hooks blocked.\n" +
			"Changes nothing, and prints no text of a conversation.",
		Args: cobra.NoArgs,
	}
	format := formatFlag(command)
	var since time.Time
	command.Flags().Func("since", "count only from this `time` on: a date (YYYY-MM-DD), or an age (12h, 30d, 6w)", func(text string) (err error) {
		since, err = usage.ParseSince(text, time.Now())
		return err
	})
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		report, err := usage.Measure(command.Context(), project, since)
		if err != nil {
			return err
		}
		if format.value == "json" {
			return in.printJSON(report)
		}
		_, err = fmt.Fprint(in.stdout, report.Text(display.Terminal(in.stdout)))
		return err
	}
	return command
}
