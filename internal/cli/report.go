package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"rulekeeper/internal/report"
)

func reportCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "report [FOLDER...]",
		Short: "Show what a start and a task cost, and what slim would save",
		Long: "Show what Claude Code loads before the first prompt, what that and a task cost, and what slim would save.\n" +
			"Several folders are compared side by side. With --since, show what a branch changes.",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	out := in.output(command, "markdown").withAllFlag(command)
	since := command.Flags().String("since", "", "show what has changed since the work left `REF`")
	command.RunE = func(command *cobra.Command, folders []string) error {
		if len(folders) == 0 {
			folders = []string{"."}
		}
		compares := command.Flags().Changed("since")
		if compares && len(folders) > 1 {
			return errors.New("--since takes one folder at most")
		}
		var comparison report.Comparison
		for _, folder := range folders {
			dir := folder
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(in.dir, dir)
			}
			project, listing, err := openListed(command.Context(), dir)
			if err != nil {
				return err
			}
			if compares {
				return out.printOrFail(report.Since(command.Context(), project, listing, *since))
			}
			collectSooner()
			status := in.statusLine()
			built := report.Build(command.Context(), project, listing, filepath.Clean(dir), status.searched)
			status.clear()
			comparison.Projects = append(comparison.Projects, built)
		}
		if len(folders) == 1 {
			return out.print(comparison.Projects[0])
		}
		return out.print(comparison)
	}
	return command
}
