package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/formats"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
)

func fixCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [FILE...]",
		Short: "Repair the rule headers that have one right repair",
		Long: "Repairs frontmatter and patterns with the smallest edit, in the repository's rules or in the given " +
			"files and folders.\nWhat has more than one reading is reported and left, and then it exits with 1.",
	}
	out := in.output(command)
	dryRun := command.Flags().Bool("dry-run", false, "show the changes and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		result, err := in.fix(command.Context(), args, *dryRun)
		if err != nil {
			return err
		}
		return out.printVerdict(result, len(result.Findings) > 0)
	}
	return command
}

type fixResult struct {
	Fixed    []fixedFile       `json:"fixed"`
	Findings []formats.Finding `json:"findings"`
	DryRun   bool              `json:"dry_run"`
	Start    cost.Change       `json:"start"`
	Diff     string            `json:"diff"`

	mapFile string // is set if the written map changes in a file of its own
}

type fixedFile struct {
	Path   string   `json:"path"`
	Saved  int      `json:"saved"`
	Causes []string `json:"causes"`
	// MatchesNothing is set when no file of the repository is in the repaired scope.
	MatchesNothing bool `json:"matches_nothing"`
}

// fix applies the edits of the findings in the given files, and keeps the written map current.
func (in *invocation) fix(ctx context.Context, args []string, dryRun bool) (*fixResult, error) {
	project, err := in.openEditor(ctx, !dryRun)
	if err != nil {
		return nil, err
	}
	paths, err := checkedPaths(ctx, project.Workspace, args)
	if err != nil {
		return nil, err
	}
	fixes, err := checks.On(project.Project, project.Config).Fixes(ctx, paths, project.Listing)
	if err != nil {
		return nil, err
	}
	// Beneath a home folder, or any other outside git, a folder with rules of its own is another project.
	isElsewhere := func(path string) bool {
		home, _ := rules.HomeOf(path)
		return len(args) == 0 && (project.GitDir == "" || project.Root == project.Home) && home != project.Launch
	}
	fixes = slices.DeleteFunc(fixes, func(fix lint.Fix) bool {
		_, entry := project.Resolve(fix.Path)
		isLeftOut := entry.Type == fsys.Missing // A sparse checkout has left it out.
		return isElsewhere(fix.Path) || isLeftOut
	})
	var changes []edit.Change
	for _, fix := range fixes {
		changes = append(changes, edit.Change{Path: fix.Path, Before: []byte(fix.Before), After: []byte(fix.After)})
	}
	changes, after, err := project.Finish(ctx, slim.Edit{Changes: changes})
	if err != nil {
		return nil, err
	}
	options := lint.Options{Paths: paths, Lister: project.Listing, OnlyFixing: true}
	left, err := checks.On(after, project.Config).Run(ctx, options)
	if err != nil {
		return nil, err
	}
	left.Findings = slices.DeleteFunc(left.Findings, func(f diag.Finding) bool { return isElsewhere(f.Path) })
	for i := range left.Findings {
		left.Findings[i].Command = nil // That command is this one.
	}
	result := &fixResult{
		Findings: formats.Show(project.Place, in.dir, left.Findings),
		DryRun:   dryRun,
		Start:    cost.Change{Before: project.StartTokens(), After: after.StartTokens()},
		Diff:     edit.Diff(project.Launch, changes...),
	}
	for _, fix := range fixes {
		fixed := fixedFile{Path: project.Show(fix.Path)}
		for _, finding := range fix.Findings {
			fixed.Causes = append(fixed.Causes, finding.Cause)
		}
		was := project.Find(fix.Path)
		is := after.Find(fix.Path)
		fixed.MatchesNothing = project.MatchesNothing(is)
		if was != nil && was.AtStart && is != nil && !is.AtStart {
			fixed.Saved = was.Tokens
		}
		result.Fixed = append(result.Fixed, fixed)
	}
	if len(changes) > len(fixes) && !changes[len(fixes)].IsNoop() {
		result.mapFile = project.Show(changes[len(fixes)].Path)
	}
	if dryRun {
		return result, nil
	}
	return result, edit.Apply(changes...)
}

func (r *fixResult) Draw(page *display.Page) {
	if r.Diff == "" && len(r.Findings) == 0 {
		page.Linef("Nothing to fix.")
	}
	if r.DryRun {
		page.Raw(r.Diff)
	}
	for _, file := range r.Fixed {
		cause := strings.Join(file.Causes, "; ")
		if file.Saved > 0 {
			cause += " (-" + display.Count(file.Saved, "token") + " at start)"
		}
		page.Linef("%s %s: %s", wording(r.DryRun, "Fixed", "Would fix"), file.Path, cause)
		if file.MatchesNothing {
			page.Linef("No file matches the paths of %s yet, so for now it never loads.", file.Path)
		}
	}
	if r.mapFile != "" {
		page.Linef("%s the map in %s", wording(r.DryRun, "Updated", "Would update"), r.mapFile)
	}
	if saved := r.Start.Before - r.Start.After; saved > 0 {
		page.Linef("That %s %s at every start. Start files: %s → %s tokens.", wording(r.DryRun, "saves", "would save"),
			display.Count(saved, "token"), display.Number(r.Start.Before), display.Number(r.Start.After))
	}
	if len(r.Findings) > 0 {
		page.Linef("Left for you to decide:")
		formats.Draw(page, r.Findings)
	}
}

// wording picks the words for what was done, or for what a dry run would do.
func wording(dryRun bool, done, would string) string {
	if dryRun {
		return would
	}
	return done
}
