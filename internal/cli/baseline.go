package cli

import (
	"path"
	"path/filepath"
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
)

func baselineCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "baseline",
		Short: "Accept today's start and findings, so that from now on they may only shrink",
		Long: "Records today's start, errors and warnings in .claude/rulekeeper.baseline.json, " +
			"which check and the hook honour.\n" +
			"Run again, it tightens the file. It exits with 1 when it leaves out findings that are new or have grown.",
		Args: cobra.NoArgs,
	}
	out := in.output(command)
	acceptNew := command.Flags().Bool("accept-new", false, "also accept findings that are new or have grown")
	dryRun := command.Flags().Bool("dry-run", false, "show the change and write nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, lister, err := openForVerdict(command.Context(), in.dir)
		if err != nil {
			return err
		}
		accepted, err := checks.On(project.Project, project.Config).Accept(command.Context(), lister, *acceptNew)
		if err != nil {
			return err
		}
		change, err := lint.BaselineChange(project.Project, accepted.File)
		if err != nil {
			return err
		}
		edited, err := editFile(project.Place, change, *dryRun)
		if err != nil {
			return err
		}
		name, _ := fsys.Within(project.Root, change.Path)
		ignored, _ := git.IgnoredSet(command.Context(), project.Repo(), []string{name}) // It only adds a hint.
		return out.printVerdict(baselineResult{
			editedFile: edited, Entries: len(accepted.File.Findings), Start: accepted.Start, Tally: accepted.Tally,
			Findings: formats.Show(project.Place, in.dir, diag.Fold(accepted.Findings, project.Show)),
			ignored:  ignored[name],
		}, len(accepted.Findings) > 0)
	}
	return command
}

type baselineResult struct {
	editedFile
	Entries int `json:"entries"`
	Start   int `json:"start"`
	baseline.Tally
	Findings []formats.Finding `json:"findings"`

	ignored bool
}

func (r baselineResult) Draw(page *display.Page) {
	var changes []string
	note := func(count int, what string) {
		if count > 0 {
			changes = append(changes, display.Number(count)+" "+what)
		}
	}
	note(r.Added, "added")
	note(r.Raised, "raised")
	note(r.Tightened, "tightened")
	note(r.Removed, "removed")
	state := r.Path + " accepts " + display.Count(r.Entries, "finding")
	if changes != nil {
		state += " (" + strings.Join(changes, ", ") + ")"
	}
	state += " and pins the start files at " + display.Count(r.Start, "token")
	formats.Draw(page, r.Findings)
	switch {
	case !r.Changed:
		page.Linef("%s. It is unchanged.", state)
	case r.dryRun:
		page.Raw(r.Diff)
		page.Linef("Nothing was written. After this change, %s.", state)
	case r.ignored:
		page.Linef("%s.", state)
	default:
		page.Linef("%s. Commit it.", state)
	}
	if r.ignored {
		typed := r.Path
		if !filepath.IsAbs(typed) {
			typed = path.Join(page.Dir, typed)
		}
		page.Linef("Git ignores this file, so check does not honour it until you run: git add -f %s", display.PathWord(typed))
	}
	if len(r.Findings) > 0 {
		page.Linef("Not accepted, as new or grown: %s. To accept, run: %s",
			display.Count(len(r.Findings), "finding"), page.Command("baseline --accept-new"))
	}
}
