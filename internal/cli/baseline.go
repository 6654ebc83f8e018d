package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/formats"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/workspace"
)

func baselineCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "baseline",
		Short: "Accept today's findings, so that from now on they may only shrink",
		Long: "Records today's errors and warnings in .claude/rulekeeper.baseline.json, which check and the hook honour.\n" +
			"Run again, it tightens the file. It exits with 1 when it leaves out findings that are new or have grown.",
		Args: cobra.NoArgs,
	}
	format := formatFlag(command)
	acceptNew := command.Flags().Bool("accept-new", false, "also accept findings that are new or have grown")
	dryRun := command.Flags().Bool("dry-run", false, "show the change and write nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, listing, err := openListed(command.Context(), in.dir)
		if err != nil {
			return err
		}
		accepted, err := checks.On(project.Project, project.Config).Accept(command.Context(), listing, *acceptNew)
		if err != nil {
			return err
		}
		change, err := baselineChange(project.Root, accepted.Baseline)
		if err == nil && !*dryRun {
			err = edit.Apply(change)
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = in.printJSON(map[string]any{
				"path": project.Show(change.Path), "changed": !change.Idle(), "diff": edit.Diff(project.Launch, change),
				"entries": len(accepted.Baseline), "added": accepted.Added, "raised": accepted.Raised,
				"tightened": accepted.Tightened, "removed": accepted.Removed, "findings": formats.JSON(project.Place, diag.WithLaunchDir(accepted.Findings, in.dir)),
			})
		} else {
			_, err = io.WriteString(in.stdout, in.baselineText(project, accepted, change, *dryRun))
		}
		if err == nil && len(accepted.Findings) > 0 {
			return exitStatus(exitFindings)
		}
		return err
	}
	return command
}

func baselineChange(root string, accepted baseline.Baseline) (edit.Change, error) {
	change := edit.Change{Path: baseline.Path(root)}
	before, err := edit.Read(change.Path)
	change.Before = before
	change.After = bytes.ReplaceAll(accepted.Encode(), []byte("\n"), []byte(edit.LineEnding(string(before))))
	if mark := []byte("\ufeff"); bytes.HasPrefix(before, mark) {
		change.After = append(mark, change.After...)
	}
	return change, err
}

func (in *invocation) baselineText(project *workspace.Workspace, accepted lint.Acceptance, change edit.Change, dryRun bool) string {
	var changes []string
	note := func(count int, what string) {
		if count > 0 {
			changes = append(changes, display.Number(count)+" "+what)
		}
	}
	note(accepted.Added, "added")
	note(accepted.Raised, "raised")
	note(accepted.Tightened, "tightened")
	note(accepted.Removed, "removed")
	state := display.Line(project.Show(change.Path)) + " accepts " + display.Count(len(accepted.Baseline), "finding")
	if changes != nil {
		state += " (" + strings.Join(changes, ", ") + ")"
	}
	text := formats.Text(display.Terminal(in.stdout), project.Place, accepted.Findings)
	switch {
	case change.Idle():
		text += state + " and is unchanged.\n"
	case dryRun:
		text += edit.Diff(project.Launch, change) + "Nothing was written. After this change, " + state + ".\n"
	default:
		text += state + ". Commit it.\n"
	}
	if len(accepted.Findings) > 0 {
		text += fmt.Sprintf("Not accepted, as new or grown: %s. To accept, run: rulekeeper baseline --accept-new\n",
			display.Count(len(accepted.Findings), "finding"))
	}
	return text
}
