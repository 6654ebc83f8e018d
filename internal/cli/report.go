package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"rulekeeper/internal/report"
)

func reportCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "report [FOLDER...]",
		Short: "Show what a start costs, and the steps that would save most",
		Long: "Show what Claude Code loads before the first prompt, what that costs, and the steps that would save most.\n" +
			"Several folders are compared side by side.",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	out := in.output(command).withAllFlag(command)
	command.RunE = func(command *cobra.Command, folders []string) error {
		if len(folders) == 0 {
			folders = []string{"."}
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
			built := report.Build(command.Context(), project, listing, report.Options{Dir: filepath.Clean(dir), All: out.all})
			comparison.Projects = append(comparison.Projects, built)
		}
		if len(folders) == 1 {
			return out.print(comparison.Projects[0])
		}
		return out.print(comparison)
	}
	return command
}
