package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/formats"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/workspace"
)

func checkCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Find what is wrong with the instructions, and fail on errors",
		Long: "Checks every instruction file, skill and agent that git does not ignore, or only the given files and folders.\n" +
			"Exits with 1 on an error that neither a suppression nor the baseline accepts.",
	}
	var options lint.Options
	format := formatFlag(command, "github", "sarif")
	strict := command.Flags().Bool("strict", false, "fail on warnings too")
	command.Flags().BoolVar(&options.Advice, "advice", false, "show advice too")
	command.Flags().BoolVar(&options.NoBaseline, "no-baseline", false, "report what the baseline accepts too")
	explain := command.Flags().String("explain", "", "document the check with this `ID`")
	_ = command.RegisterFlagCompletionFunc("explain", cobra.FixedCompletions(checks.IDs(), cobra.ShellCompDirectiveNoFileComp))
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("explain") {
			return in.explainCheck(*explain, format.value, args)
		}
		project, listing, err := openListed(command.Context(), in.dir)
		if err != nil {
			return err
		}
		options.Lister = listing
		if options.Paths, err = checkedPaths(command.Context(), project, args); err != nil {
			return err
		}
		result, err := checks.On(project.Project, project.Config).Run(command.Context(), options)
		if err == nil {
			err = in.printFindings(project, result, format.value)
		}
		if err == nil && slices.ContainsFunc(result.Findings, func(finding diag.Finding) bool {
			return finding.Level == diag.Error || *strict && finding.Level == diag.Warning
		}) {
			return exitStatus(exitFindings)
		}
		return err
	}
	return command
}

// checkedPaths gives the paths to confine a run to, or nil when the arguments concern the whole project.
func checkedPaths(ctx context.Context, project *workspace.Workspace, args []string) ([]string, error) {
	var paths []string
	whole := false
	for _, arg := range args {
		path := project.Abs(arg)
		real, entry := project.Resolve(path)
		if entry.Type == fsys.Missing && (fsys.Disk{}).Stat(path).Type == fsys.Missing && !onceTracked(ctx, project.Checkout, real) {
			return nil, fmt.Errorf("cannot check %s: there is no such file, and git knows of none", arg)
		}
		// A changed setting can bring a finding in any file.
		whole = whole || real == project.Launch || path == baseline.Path(project.Root) ||
			slices.Contains(workspace.ConfigPaths(project.Place), path) || strings.HasSuffix(filepath.ToSlash(path), "/.claude/settings.json")
		paths = append(paths, path)
	}
	if whole {
		return nil, nil
	}
	return paths, nil
}

// onceTracked tells a deleted file, as git diff --name-only lists it, from a mistyped name.
func onceTracked(ctx context.Context, checkout git.Checkout, path string) bool {
	name, inside := fsys.Within(checkout.Root, path)
	return inside && checkout.GitDir != "" && slices.ContainsFunc([][]string{{"ls-files"}, {"rev-list", "-1", "--all"}}, func(query []string) bool {
		out, _ := git.Output(ctx, checkout.Root, "", append(query, "--", ":(literal)"+name)...)
		return out != ""
	})
}

func (in *invocation) printFindings(project *workspace.Workspace, result lint.Result, format string) error {
	var text string
	result.Findings = diag.WithLaunchDir(result.Findings, in.dir)
	switch format {
	case "json":
		return in.printJSON(map[string]any{
			"findings": formats.JSON(project.Place, result.Findings), "files": result.Files, "accepted": result.Accepted,
		})
	case "sarif":
		return in.printJSON(formats.SARIF(project.Project, version(), result.Findings))
	case "github":
		text = formats.GitHub(project.Root, result.Findings)
	default:
		text = formats.Text(display.Terminal(in.stdout), project.Place, result.Findings)
	}
	if _, err := io.WriteString(in.stdout, text); err != nil {
		return err
	}
	// Standard output holds findings only, so that a pipe can count them.
	fmt.Fprintln(in.stderr, formats.Summary(result))
	return nil
}

func (in *invocation) explainCheck(id, format string, args []string) error {
	check, err := checks.All().Find(strings.ToLower(strings.Trim(id, "[]")))
	switch {
	case err != nil:
		return err
	case len(args) > 0 || format != "text" && format != "json":
		return errors.New("--explain takes one check's id, no files, and --format text or json")
	case format == "json":
		return in.printJSON(map[string]any{"check": check.ID, "severity": check.Level.String(), "trigger": check.Trigger, "advice": check.Advice})
	}
	_, err = io.WriteString(in.stdout, formats.Explanation(display.Terminal(in.stdout), check))
	return err
}
