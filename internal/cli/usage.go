package cli

import (
	"time"

	"github.com/spf13/cobra"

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
	out := in.output(command).withAllFlag(command)
	var since time.Time
	const help = "count only from this `time` on: a date (YYYY-MM-DD), or an age (12h, 30d, 6w)"
	command.Flags().Func("since", help, func(text string) (err error) {
		since, err = usage.ParseSince(text, time.Now())
		return err
	})
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		return out.printOrFail(usage.Measure(command.Context(), project, since))
	}
	return command
}
