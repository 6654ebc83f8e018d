package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const maxChangedFiles = 50

// Difference is what a branch changes for every clone.
type Difference struct {
	Since   string        `json:"since"`
	Commit  string        `json:"commit"` // where the branch left Since
	Start   Change        `json:"start"`
	Task    Change        `json:"task"`
	Commits int           `json:"commits"` // that were replayed as tasks
	Files   []ChangedFile `json:"files"`   // the largest change to the start first
}

// Change is a number of tokens before and after.
type Change struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// ChangedFile is an instruction file whose size or way of loading has changed.
type ChangedFile struct {
	Path string `json:"path"`
	Change
	WhenBefore string `json:"when_before"` // start, on-demand or never
	WhenAfter  string `json:"when_after"`
	Rescoped   bool   `json:"rescoped"` // It loads on demand as before, but for other files, calls or words.
}

// Since compares the working tree with the commit at which it left ref. It replays the same tasks on both.
func Since(ctx context.Context, project *workspace.Workspace, listing lint.Lister, ref string) (*Difference, error) {
	if project.GitDir == "" {
		return nil, fmt.Errorf("--since needs git, and %s is not in a repository", project.Launch)
	}
	tree, err := git.OpenEarlier(ctx, project.Checkout, ref, rules.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	defer tree.Close()
	files, err := listing()
	if err != nil {
		return nil, err
	}
	if project, err = project.WithSharedConfig(ctx, files, checks.IDs()); err != nil {
		return nil, err
	}
	then, err := rules.Load(project.Place, rules.Options{Source: tree, Tokenizer: project.Tokenizer})
	if err != nil {
		return nil, err
	}
	// A file that the branch deleted was in every clone then, even if git would ignore it now.
	files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, tree.Changed))))
	before, beforeErr := then.Shared(ctx, files)
	after, afterErr := project.Shared(ctx, files)
	tasks, err := cost.RecentTasks(ctx, project.Project)
	if err := cmp.Or(beforeErr, afterErr, err); err != nil {
		return nil, err
	}
	d := &Difference{Since: ref, Commit: tree.Commit, Commits: len(tasks)}
	d.Start.Before = cost.Start(before, project.Config.Budget.Map)
	d.Start.After = cost.Start(after, project.Config.Budget.Map)
	d.Task.Before = d.Start.Before + cost.PerTask(before, tasks).Tokens
	d.Task.After = d.Start.After + cost.PerTask(after, tasks).Tokens
	d.Files = changedFiles(project.Place, before.Everything(files).Files, after.Everything(files).Files)
	return d, tree.Err()
}

func changedFiles(place rules.Place, before, after []*rules.File) []ChangedFile {
	pairs := map[string][2]*rules.File{}
	for side, files := range [][]*rules.File{before, after} {
		for _, file := range files {
			pair := pairs[file.Path]
			pair[side] = file
			pairs[file.Path] = pair
		}
	}
	var changed []ChangedFile
	for path, pair := range pairs {
		file := ChangedFile{Path: place.Show(path)}
		file.Before, file.WhenBefore = loading(pair[0])
		file.After, file.WhenAfter = loading(pair[1])
		file.Rescoped = file.WhenBefore == onDemand && file.WhenAfter == onDemand && scopeOf(pair[0]) != scopeOf(pair[1])
		if file.Before != file.After || file.WhenBefore != file.WhenAfter || file.Rescoped {
			changed = append(changed, file)
		}
	}
	slices.SortFunc(changed, func(a, b ChangedFile) int {
		return cmp.Or(b.size(atStart)-a.size(atStart), b.size(onDemand)-a.size(onDemand), cmp.Compare(a.Path, b.Path))
	})
	return changed
}

// The times at which a file can load.
const (
	atStart  = "start"
	onDemand = "on-demand"
	never    = "never"
)

func loading(file *rules.File) (tokens int, when string) {
	switch {
	case file == nil:
		return 0, never
	case file.AtStart:
		return file.Tokens, atStart
	}
	return file.Tokens, onDemand
}

func scopeOf(file *rules.File) string { return fmt.Sprintf("%q %q", file.Written, file.Triggers) }

// size returns by how many tokens the file changes what loads at one time, in either direction.
func (f ChangedFile) size(when string) int {
	change := 0
	if f.WhenAfter == when {
		change += f.After
	}
	if f.WhenBefore == when {
		change -= f.Before
	}
	return max(change, -change)
}

// Draw writes the difference for people.
func (d *Difference) Draw(page *display.Page) {
	page.Heading("Claude Code's instructions since "+d.Since, "")
	if len(d.Files) == 0 && d.Start.Before == d.Start.After && d.Task.Before == d.Task.After {
		page.Prose("", display.Plain, "Nothing has changed. Every start loads "+display.Count(d.Start.After, "token")+".")
		return
	}
	sums := display.Table{Title: "Tokens", Columns: []string{"before", "after", "change"}}
	sums.Add("Every start", d.Start.cells()...)
	sums.Add("A task, over "+display.Count(d.Commits, "commit"), d.Task.cells()...)
	page.Table(sums)

	files := display.Table{Title: "Files", Columns: []string{"before", "after", "change", "loads"}}
	for i, file := range d.Files {
		if i == maxChangedFiles && !page.Whole {
			files.Add(display.Count(len(d.Files)-i, "more file") + " (--all lists them)")
			break
		}
		files.Add(file.Path, append(file.cells(), file.remark())...)
	}
	page.Table(files)
}

func (c Change) cells() []string {
	return []string{display.Number(c.Before), display.Number(c.After), display.Signed(c.After - c.Before)}
}

func (f ChangedFile) remark() string {
	words := map[string]string{atStart: "at start", onDemand: "on demand", never: "no longer"}[f.WhenAfter]
	switch {
	case f.Rescoped:
		return "on another scope"
	case f.WhenAfter == never || f.WhenAfter == f.WhenBefore:
		return words
	}
	return "now " + words
}
