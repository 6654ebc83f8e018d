package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/doctor"
	"rulekeeper/internal/rules"
)

func doctorCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the hook is registered and runs",
		Long: "Check that the hook is registered, then send a real event through the registered command\n" +
			"on a scratch project and show the warning that comes back. Exits with 1 if something is wrong.",
		Args: cobra.NoArgs,
	}
	out := in.output(command)
	command.RunE = func(*cobra.Command, []string) error {
		place, err := rules.Locate(in.dir)
		if err != nil {
			return err
		}
		report := doctor.Examine(place, filepath.ToSlash(in.dir), checks.IDs())
		err = out.print(report)
		if err == nil && !report.Healthy {
			return exitStatus(exitFindings)
		}
		return err
	}
	return command
}
