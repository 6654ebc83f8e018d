package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/verify"
)

func verifyCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "verify",
		Short: "Compare the start with what Claude Code itself reports",
		Long: "Run claude -p /context without hooks, MCP servers or a transcript, compare its files and counts with\n" +
			"rulekeeper's, and say whether the start fits a 200k window. Claude Code has the API count the tokens.\n\n" +
			"Exit status: 0 it agrees and fits, 2 wrong use, 3 it disagrees, 4 the start does not fit,\n" +
			"5 Claude Code is missing, is logged out or gave no answer.",
		Args: cobra.NoArgs,
	}
	out := in.output(command).withAllFlag(command)
	var host verify.Host
	command.Flags().StringVar(&host.Program, "claude", "claude", "the `path` of Claude Code, or its name on PATH")
	command.Flags().DurationVar(&host.Timeout, "timeout", 2*time.Minute, "how long to wait for Claude Code")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if host.Timeout <= 0 {
			return errors.New("--timeout must be above zero, such as 90s")
		}
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		// A signal ends the host, and its log is still removed.
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		report := verify.Run(ctx, project.Project, host)
		stop()
		if err := out.print(report); err != nil {
			return err
		}
		if report.Problem != "" {
			fmt.Fprintln(in.stderr, "rulekeeper:", display.Line(report.Problem))
		}
		statuses := map[verify.Verdict]exitStatus{verify.Disagrees: 3, verify.NoFit: 4, verify.Unavailable: 5}
		return statuses[report.Verdict]
	}
	return command
}
