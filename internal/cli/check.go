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
		Long: "Checks every instruction file, skill and agent that git does not ignore, " +
			"or only the given files and folders.\n" +
			"Exits with 1 on an error that neither a suppression nor the baseline accepts.",
	}
	var options lint.Options
	out := in.output(command, "github", "sarif")
	strict := command.Flags().Bool("strict", false, "fail on warnings too")
	command.Flags().BoolVar(&options.Advice, "advice", false, "show advice too")
	command.Flags().BoolVar(&options.NoBaseline, "no-baseline", false, "report what the baseline accepts too")
	explain := command.Flags().String("explain", "", "document the check with this `ID`")
	ids := cobra.FixedCompletions(checks.IDs(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("explain", ids) // The flag exists, so this cannot fail.
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("explain") {
			return explainCheck(out, *explain, args)
		}
		project, listing, err := openForVerdict(command.Context(), in.dir, args...)
		if err != nil {
			return err
		}
		options.Lister = listing
		options.Paths, err = checkedPaths(command.Context(), project, args)
		if err != nil {
			return err
		}
		result, err := checks.On(project.Project, project.Config).Run(command.Context(), options)
		if err == nil {
			err = printFindings(out, project, result)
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

// checkedPaths returns the paths to confine a run to, or nil when the arguments concern the whole project.
func checkedPaths(ctx context.Context, project *workspace.Workspace, args []string) ([]string, error) {
	var paths []string
	whole := false
	for _, arg := range args {
		path := project.Abs(arg)
		real, entry := project.Resolve(path)
		missing := entry.Type == fsys.Missing && (fsys.Disk{}).Stat(path).Type == fsys.Missing
		// A deleted file, as git diff --name-only lists it, is no mistyped name.
		if missing && !git.EverTracked(ctx, project.Checkout, real) {
			return nil, fmt.Errorf("cannot check %s: there is no such file, and git knows of none", arg)
		}
		// A changed setting can bring a finding in any file.
		whole = whole || real == project.Launch || path == baseline.Path(project.Root) ||
			slices.Contains(workspace.ConfigPaths(project.Place), path) ||
			strings.HasSuffix(filepath.ToSlash(path), "/.claude/settings.json")
		paths = append(paths, path)
	}
	if whole {
		return nil, nil
	}
	return paths, nil
}

type checkResult struct {
	Findings []formats.Finding `json:"findings"`
	Files    int               `json:"files"`
	Accepted int               `json:"accepted"`
	LeftOut  []string          `json:"left_out"`
}

func (r checkResult) Draw(page *display.Page) { formats.Draw(page, r.Findings) }

func printFindings(out *output, project *workspace.Workspace, result lint.Result) error {
	in := out.in
	result.Findings = diag.Fold(result.Findings, project.Show)
	findings := diag.WithLaunchDir(result.Findings, in.dir)
	for i, path := range result.LeftOut {
		result.LeftOut[i] = project.Show(path)
	}
	var err error
	switch out.format {
	case "sarif":
		return display.WriteJSON(in.stdout, formats.SARIF(project.Project, version(), findings))
	case "github":
		_, err = io.WriteString(in.stdout, formats.GitHub(project.Root, findings))
	default:
		shown := formats.Show(project.Place, in.dir, result.Findings)
		err = out.print(checkResult{Findings: shown, Files: result.Files, Accepted: result.Accepted, LeftOut: result.LeftOut})
	}
	if out.format != "json" {
		// Standard output holds findings only, so that a pipe can count them.
		fmt.Fprintln(in.stderr, formats.Summary(result))
	}
	return err
}

func explainCheck(out *output, id string, args []string) error {
	check, err := checks.All().Find(strings.ToLower(strings.Trim(id, "[]")))
	if err != nil {
		return err
	}
	if len(args) > 0 || out.format != "text" && out.format != "json" {
		return errors.New("--explain takes one check's id, no files, and --format text or json")
	}
	return out.print(formats.Explain(check))
}
