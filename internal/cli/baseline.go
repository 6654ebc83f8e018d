package cli

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/formats"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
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
		change, err := baselineChange(project.Root, accepted.File)
		if err == nil && !*dryRun {
			err = edit.Apply(change)
		}
		if err != nil {
			return err
		}
		place := project.Show(change.Path)
		if !filepath.IsAbs(place) {
			place = filepath.ToSlash(filepath.Join(in.dir, place))
		}
		name, _ := fsys.Within(project.Root, change.Path)
		ignored, _ := git.IgnoredSet(command.Context(), project.Repo(), []string{name}) // It only adds a hint.
		err = out.print(baselineResult{
			Path: project.Show(change.Path), Changed: !change.Idle(), Diff: edit.Diff(project.Launch, change),
			Entries: len(accepted.File.Findings), Start: accepted.Start, Tally: accepted.Tally,
			Findings: formats.Show(project.Place, in.dir, diag.Fold(accepted.Findings, project.Show)),
			dryRun:   *dryRun, ignored: ignored[name], place: place,
		})
		if err == nil && len(accepted.Findings) > 0 {
			return exitStatus(exitFindings)
		}
		return err
	}
	return command
}

// baselineChange keeps the line endings and the byte order mark that the file has.
func baselineChange(root string, accepted baseline.File) (edit.Change, error) {
	path := baseline.Path(root)
	before, err := edit.Read(path)
	after := bytes.ReplaceAll(accepted.Encode(), []byte("\n"), []byte(edit.LineEnding(string(before))))
	mark := before[:len(before)-len(fsys.TrimBOM(before))]
	return edit.Change{Path: path, Before: before, After: slices.Concat(mark, after)}, err
}

type baselineResult struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Diff    string `json:"diff"`
	Entries int    `json:"entries"`
	Start   int    `json:"start"`
	baseline.Tally
	Findings []formats.Finding `json:"findings"`

	dryRun  bool
	ignored bool
	place   string // the path from where the command was typed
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
		page.Linef("Git ignores this file, so check does not honour it until you run: git add -f %s",
			display.PathWord(r.place))
	}
	if len(r.Findings) > 0 {
		page.Linef("Not accepted, as new or grown: %s. To accept, run: %s",
			display.Count(len(r.Findings), "finding"), page.Command("baseline --accept-new"))
	}
}
