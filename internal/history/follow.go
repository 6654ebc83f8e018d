package history

import (
	"errors"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/tokens"
)

// follower keeps the rule model current from commit to commit.
type follower struct {
	tree    *snapshot
	place   rules.Place
	options rules.Options

	project *rules.Project
	// editable has the files whose text can be replaced without a new Load, by their paths in the repository.
	editable  map[string]*rules.File
	revisions map[string]*tokens.Revisions
}

func newFollower(now *rules.Project, objects *store) *follower {
	tree := newSnapshot(now.Root, objects)
	return &follower{
		tree: tree, place: rules.Place{Launch: now.Launch}, revisions: map[string]*tokens.Revisions{},
		options: rules.Options{Source: tree, Memo: &cache.Memo{}, Tokenizer: now.Tokenizer},
	}
}

// advance applies a commit, and reports whether the start files may have changed.
func (f *follower) advance(next commit) (changed bool, err error) {
	for _, change := range next.changes {
		file, wasStale, before := f.editable[change.path], f.tree.stale, f.tree.files[change.path]
		f.tree.apply(change)
		if file != nil && !wasStale && change.mode == before.mode && f.edit(file, before.object, f.tree.fetch(change.path)) {
			f.tree.stale, changed = false, changed || file.AtStart
		}
	}
	if f.tree.stale {
		return true, f.load()
	}
	return changed, nil
}

func (f *follower) load() (err error) {
	clear(f.tree.asked)
	f.project, err = rules.Load(f.place, f.options)
	f.tree.stale, f.editable = false, map[string]*rules.File{}
	for _, file := range f.project.Files() {
		if name, _ := fsys.Within(f.tree.root, file.Path); path.Ext(name) == ".md" {
			f.editable[name] = file
		}
	}
	// An AGENTS.md that is left out as a copy of another file comes back when that one changes.
	for name := range f.tree.asked {
		if path.Base(name) == "AGENTS.md" && f.tree.files[name] != nil && f.editable[name] == nil {
			f.editable = nil
		}
	}
	return errors.Join(err, f.tree.err)
}

// edit gives a file its new text, unless that could change which files load. Most commits only reword a file.
func (f *follower) edit(file *rules.File, before, after *object) bool {
	if after.text == "" { // also if it is too large or missing
		return false
	}
	// The body of a scoped rule matters to a start only through its imports, so it need not be counted.
	if header := before.text[:file.BodyOffset]; file.Scoped && len(file.Imports) == 0 &&
		strings.HasSuffix(header, "\n") && strings.HasPrefix(after.text, header) && !strings.Contains(after.text, "@") {
		return true
	}
	if f.revisions[file.Path] == nil {
		f.revisions[file.Path] = &tokens.Revisions{Tokenizer: f.options.Tokenizer}
	}
	edited := rules.Parse(after.text, f.revisions[file.Path])
	if edited.Chars == 0 || !slices.Equal(edited.Written, file.Written) ||
		!slices.EqualFunc(edited.Imports, file.Imports, func(a, b rules.Import) bool { return a.Target == b.Target }) ||
		slices.ContainsFunc(f.project.Start, func(other *rules.File) bool { return other.TextHash == edited.TextHash }) {
		return false
	}
	file.Document = edited
	return true
}
