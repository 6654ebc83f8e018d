package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/formats"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// fixPlan is what fix does to a project.
type fixPlan struct {
	before, after *rules.Project
	repairs       []checks.Repair
	changes       []edit.Change // those of the repairs, and then the written map's
	left          []diag.Finding
}

func fixCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [FILE...]",
		Short: "Repair the rule headers that have one right repair",
		Long: "Repairs frontmatter and patterns with the smallest edit, in the repository's rules or in the given files and folders.\n" +
			"What has more than one reading is reported and left, and then it exits with 1.",
	}
	format := formatFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "show the changes and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		project, listing, err := openListed(command.Context(), in.dir)
		if err != nil {
			return err
		}
		paths, err := checkedPaths(command.Context(), project, args)
		if err != nil {
			return err
		}
		plan, err := planFix(command.Context(), project, checks.Options{Paths: paths, Listing: listing})
		plan.left = diag.WithLaunchDir(plan.left, in.dir)
		if err == nil && !*dryRun {
			err = edit.Apply(plan.changes...)
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = in.printJSON(plan.json(*dryRun))
		} else {
			_, err = io.WriteString(in.stdout, plan.text(in.stdout, *dryRun))
		}
		if err == nil && len(plan.left) > 0 {
			return exitStatus(exitFindings)
		}
		return err
	}
	return command
}

func planFix(ctx context.Context, project *workspace.Workspace, options checks.Options) (fixPlan, error) {
	plan := fixPlan{before: project.Project}
	var err error
	if plan.repairs, err = checks.Repairs(ctx, project.Project, project.Config, options); err != nil {
		return plan, err
	}
	for _, repair := range plan.repairs {
		plan.changes = append(plan.changes, repair.Change)
	}
	if plan.changes, plan.after, err = rulemap.Refresh(ctx, project.Project, project.Config.Budget.Map, plan.changes); err != nil {
		return plan, err
	}
	plan.left, err = checks.HeaderFindings(ctx, plan.after, project.Config, options)
	for i := range plan.left {
		plan.left[i].Command = nil
	}
	return plan, err
}

// saved gives the tokens that a repair takes out of every start.
func (plan fixPlan) saved(repair checks.Repair) int {
	before, after := plan.before.Find(repair.Path), plan.after.Find(repair.Path)
	if before == nil || !before.AtStart || after != nil && after.AtStart {
		return 0
	}
	return before.Tokens
}

func causes(repair checks.Repair) []string {
	var all []string
	for _, fault := range repair.Faults {
		all = append(all, fault.Cause)
	}
	return all
}

func (plan fixPlan) json(dryRun bool) map[string]any {
	fixed := []map[string]any{}
	for _, repair := range plan.repairs {
		fixed = append(fixed, map[string]any{
			"path": plan.before.Show(repair.Path), "saved": plan.saved(repair), "causes": causes(repair),
		})
	}
	return map[string]any{
		"fixed": fixed, "findings": formats.JSON(plan.before.Place, plan.left), "dry_run": dryRun,
		"start": map[string]int{"before": plan.before.StartTokens(), "after": plan.after.StartTokens()},
		"diff":  edit.Diff(plan.before.Launch, plan.changes...),
	}
}

func (plan fixPlan) text(stdout io.Writer, dryRun bool) string {
	var text strings.Builder
	fixed, updated, saves := "Fixed", "Updated", "saves"
	if dryRun {
		fixed, updated, saves = "Would fix", "Would update", "would save"
		text.WriteString(edit.Diff(plan.before.Launch, plan.changes...))
	}
	for _, repair := range plan.repairs {
		cause := strings.Join(causes(repair), "; ")
		if saved := plan.saved(repair); saved > 0 {
			cause += " (-" + display.Count(saved, "token") + " at start)"
		}
		fmt.Fprintln(&text, display.Line(fmt.Sprintf("%s %s: %s", fixed, plan.before.Show(repair.Path), cause)))
	}
	for _, change := range plan.changes[len(plan.repairs):] {
		fmt.Fprintf(&text, "%s the map in %s\n", updated, display.Line(plan.before.Show(change.Path)))
	}
	if before, after := plan.before.StartTokens(), plan.after.StartTokens(); after < before {
		fmt.Fprintf(&text, "That %s %s at every start: from %s to %s.\n", saves, display.Count(before-after, "token"), display.Number(before), display.Number(after))
	}
	if len(plan.left) > 0 {
		text.WriteString("Left for you to decide:\n" + formats.Text(display.Terminal(stdout), plan.before.Place, plan.left))
	}
	if text.Len() == 0 {
		return "Nothing to fix.\n"
	}
	return text.String()
}
