package slim

import (
	"context"
	"fmt"
	"slices"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// Edit is a change to a project's instructions on its way to the disk.
type Edit struct {
	Changes []edit.Change
	// WriteMap has the map written even if no file holds it yet, into MapHolder if that is set.
	WriteMap  bool
	MapHolder string
	Shared    []string // new files that git will not ignore, relative to the root
	Emptied   []string // the files that have no text of their own left
}

// Finish is the last step of every edit to instructions. It adds what keeps the written map current, and proves that
// each file can be written and that all others load at start as before. It also returns the project as it will be.
func (e *Editor) Finish(ctx context.Context, pending Edit) ([]edit.Change, *rules.Project, error) {
	changes := slices.Clone(pending.Changes)
	after, err := e.After(changes)
	if err != nil {
		return nil, nil, err
	}
	if pending.WriteMap || rulemap.IsWritten(after) {
		listed := slices.Sorted(slices.Values(slices.Concat(e.repoFiles, pending.Shared)))
		change, err := rulemap.Write(ctx, after, listed, e.Config.Budget.Map, pending.MapHolder)
		if err != nil {
			return nil, nil, err
		}
		if at := slices.IndexFunc(changes, func(other edit.Change) bool { return other.Path == change.Path }); at >= 0 {
			changes[at].After = change.After
		} else {
			changes = append(changes, change)
		}
		if after, err = e.After(changes); err != nil {
			return nil, nil, err
		}
	}
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
		if err := e.checkWritable(change); err != nil {
			return nil, nil, err
		}
	}
	for _, file := range e.Start {
		if is := after.Find(file.Name); !changed[file.Path] && (is == nil || !is.AtStart) {
			return nil, nil, fmt.Errorf("after this change Claude Code would no longer load %s at start; "+
				"import it from a file that stays, or choose a destination with another name", e.Show(file.Name))
		}
	}
	return changes, after, e.checkAgentsFiles(changes, after, pending.Emptied)
}

// checkAgentsFiles refuses a new CLAUDE.md that would turn off an AGENTS.md, in its own folder or in any other.
func (e *Editor) checkAgentsFiles(changes []edit.Change, after *rules.Project, emptied []string) error {
	at := slices.IndexFunc(changes, func(change edit.Change) bool {
		file := after.Find(change.Path)
		return file != nil && file.MayTurnAgentsOff() && e.Find(change.Path) == nil
	})
	if at < 0 {
		return nil
	}
	for _, file := range e.Everything(e.repoFiles).Files {
		isOff := file.Kind == rules.AgentsMD && file.ImportedBy == nil && after.FindAround(file.Name) == nil
		if isOff && !slices.Contains(emptied, file.Path) {
			return fmt.Errorf("a new %s would keep Claude Code from loading %s; choose a rule or an AGENTS.md instead",
				e.Show(changes[at].Path), e.Show(file.Name))
		}
	}
	return nil
}

// After returns the project as some changes would leave it.
func (e *Editor) After(changes []edit.Change) (*rules.Project, error) {
	texts := map[string]string{}
	for _, change := range changes {
		texts[change.Path] = string(change.After)
	}
	return e.With(texts)
}

func (e *Editor) checkWritable(change edit.Change) error {
	name, _ := fsys.Within(e.Root, change.Path)
	if lint.IsListed(e.repoFiles, name) && change.Before == nil {
		return fmt.Errorf("git tracks %s but has not checked it out, and a new file would replace it; "+
			"add its folder with `git sparse-checkout add`, or choose another name", name)
	}
	if change.IsNoop() {
		return nil
	}
	return edit.Writable(change.Path)
}
