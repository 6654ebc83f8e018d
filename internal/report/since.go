package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

const maxChangedFiles = 50

// Difference is what a branch changes for every clone.
type Difference struct {
	Since   string        `json:"since"`
	Commit  string        `json:"commit"` // where the branch left Since
	Start   cost.Change   `json:"start"`
	Task    cost.Change   `json:"task"`
	Commits int           `json:"commits"` // that were replayed as tasks
	Files   []ChangedFile `json:"files"`   // the largest change to the start first
}

// ChangedFile is an instruction file, a skill or an agent whose size or way of loading has changed.
type ChangedFile struct {
	Path string `json:"path"`
	cost.Change
	WhenBefore string `json:"when_before"` // start, on-demand, on-use or never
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
	options := rules.Options{Source: tree, View: rules.Repository, Tokenizer: project.Tokenizer}
	before, beforeErr := rules.Load(project.Place, options)
	after, afterErr := project.Shared(ctx, files)
	tasks, err := cost.RecentTasks(ctx, project.Project)
	if err := cmp.Or(beforeErr, afterErr, err); err != nil {
		return nil, err
	}
	d := &Difference{Since: ref, Commit: tree.Commit, Commits: len(tasks)}
	d.Start, _, d.Task = cost.Compare(before, after, project.Config.Budget.Map, tasks)
	d.Files = changedFiles(loadings(before, tree.Names), loadings(after, files))
	return d, tree.Err()
}

// The times at which a file can load.
const (
	atStart  = "start"
	onDemand = "on-demand"
	onUse    = "on-use"
	never    = "never"
)

// loading is what a file costs, and when.
type loading struct {
	tokens int
	when   string
	scope  string // This is only for comparing.
}

// loadings describes all that can load, by path. A skill or an agent counts with its entry in the list.
func loadings(project *rules.Project, names []string) map[string]loading {
	all := map[string]loading{}
	scopeOf := func(d *rules.Document) string { return fmt.Sprintf("%q %q", d.Written, d.Triggers) }
	for _, skill := range project.Skills() {
		if skill.Status < rules.TurnedOff {
			tokens := skill.Tokens + project.Tokenizer.Count(skill.Listing)
			all[project.Show(skill.Path)] = loading{tokens: tokens, when: onUse, scope: scopeOf(skill.Document)}
		}
	}
	for _, file := range project.OnDemand(names) {
		all[project.Show(file.Path)] = loading{tokens: file.Tokens, when: onDemand, scope: scopeOf(file.Document)}
	}
	for _, file := range project.Start {
		all[project.Show(file.Path)] = loading{tokens: file.Tokens, when: atStart}
	}
	return all
}

func changedFiles(before, after map[string]loading) []ChangedFile {
	either := maps.Clone(before)
	maps.Copy(either, after)
	var changed []ChangedFile
	for path := range either {
		was := cmp.Or(before[path], loading{when: never})
		is := cmp.Or(after[path], loading{when: never})
		if was != is {
			changed = append(changed, ChangedFile{
				Path: path, Change: cost.Change{Before: was.tokens, After: is.tokens},
				WhenBefore: was.when, WhenAfter: is.when, Rescoped: was.when == is.when && was.scope != is.scope,
			})
		}
	}
	order.Sort(changed, func(a, b ChangedFile) int {
		return cmp.Or(b.size(atStart)-a.size(atStart), b.size(onDemand)-a.size(onDemand), cmp.Compare(a.Path, b.Path))
	})
	return changed
}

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
	sums.Add("Every start", cells(d.Start)...)
	sums.Add("A task, over "+display.Count(d.Commits, "commit"), cells(d.Task)...)
	page.Table(sums)

	files := display.Table{Title: "Files", Columns: []string{"before", "after", "change", "loads"}}
	shown, rest := display.Cap(page, d.Files, maxChangedFiles)
	for _, file := range shown {
		files.Add(file.Path, append(cells(file.Change), file.remark())...)
	}
	if rest != nil {
		files.Add(display.Count(len(rest), "more file") + " (--all lists them)")
	}
	page.Table(files)
}

func cells(c cost.Change) []string {
	return []string{display.Number(c.Before), display.Number(c.After), display.Signed(c.After - c.Before)}
}

func (f ChangedFile) remark() string {
	words := map[string]string{atStart: "at start", onDemand: "on demand", onUse: "when used", never: "no longer"}
	switch {
	case f.Rescoped:
		return "on another scope"
	case f.WhenAfter == never || f.WhenAfter == f.WhenBefore:
		return words[f.WhenAfter]
	}
	return "now " + words[f.WhenAfter]
}
