package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/config"
)

func checkCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Find what is wrong with the instructions, and fail on errors", Args: cobra.NoArgs}
	format := formatFlag(command)
	strict := command.Flags().Bool("strict", false, "fail on warnings too")
	advice := command.Flags().Bool("advice", false, "show advice too")
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		result, err := checks.Run(command.Context(), project.Project, project.Config, checks.Options{Advice: *advice})
		if err != nil {
			return err
		}
		listed := []map[string]any{}
		var status error
		for _, finding := range result.Findings {
			if finding.Level == config.Error || *strict && finding.Level == config.Warning {
				status = exitStatus(exitFindings)
			}
			listed = append(listed, map[string]any{
				"check": finding.Check, "severity": finding.Level.String(), "path": project.Show(finding.Path),
				"line": finding.Line, "message": finding.Message, "command": finding.Command,
			})
			if format.value == "text" {
				fmt.Fprintln(in.stdout, finding.Text(project.Place))
			}
		}
		if format.value == "json" {
			if err := in.printJSON(map[string]any{"findings": listed}); err != nil {
				return err
			}
		}
		return status
	}
	return command
}
