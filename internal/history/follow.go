package history

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// follower loads one commit after another. To load every rule for every commit would take time that grows with their
// product. So a rule that stands alone is set aside: its folder no longer lists it, until something could affect it.
type follower struct {
	*git.Snapshot
	project *rules.Project // as it is today
	memo    *cache.Memo    // With one for all commits, a load parses only the files that have changed.

	aside   map[string]bool // by absolute path, like the rest
	texts   map[uint64]bool // the hashes of the texts that have been set aside
	reached map[string]bool // An import or a link has led to these, so they are not set aside again.
	retry   []string        // those that the current load has reached
	shown   []string        // the files that the next load speaks for: those of the last one, and those put back
}

// Stat implements fsys.Source. The loader asks about a file that no folder lists only if something leads to it.
func (f *follower) Stat(path string) fsys.Entry {
	if f.aside[path] {
		f.reached[path] = true
		f.retry = append(f.retry, path)
	}
	return f.Snapshot.Stat(path)
}

// advance applies a commit. If that can change the start, it returns a load without the rules that are set aside,
// and the paths that no longer load at start unless they do so in that.
func (f *follower) advance(commit git.Commit) (loaded *rules.Project, before []string, err error) {
	for _, change := range commit.Changes {
		f.putBack(fsys.Child(f.project.Root, filepath.FromSlash(change.Path)))
	}
	changes := f.Apply(commit.Changes)
	if len(changes) == 0 && f.memo != nil {
		return nil, nil, nil
	}
	// Settings and links can affect any rule.
	if slices.ContainsFunc(changes, func(c git.Change) bool { return c.IsLink() || !strings.HasSuffix(c.Path, ".md") }) {
		f.putBack(slices.Collect(maps.Keys(f.aside))...)
	}
	loaded, err = f.load()
	before = f.shown
	f.shown = nil
	for _, file := range loaded.Files() {
		if file.StandsAlone() && !f.reached[file.Path] {
			f.aside[file.Path] = true
			f.texts[file.TextHash] = true
			f.SetListed(file.Path, false)
		} else {
			f.shown = append(f.shown, file.Path)
		}
	}
	return loaded, before, err
}

func (f *follower) load() (*rules.Project, error) {
	f.memo = cmp.Or(f.memo, &cache.Memo{})
	options := rules.Options{Source: f, View: rules.Repository, Memo: f.memo, Tokenizer: f.project.Tokenizer}
	loaded, err := rules.Load(rules.Place{Launch: f.project.Launch}, options)
	// The host leaves out an AGENTS.md that repeats a rule.
	if slices.ContainsFunc(loaded.Start, func(file *rules.File) bool {
		return file.Kind == rules.AgentsMD && f.texts[file.TextHash]
	}) {
		f.retry = slices.Collect(maps.Keys(f.aside))
	}
	if err := cmp.Or(f.Err(), err); err != nil || len(f.retry) == 0 {
		return loaded, err
	}
	f.putBack(f.retry...)
	f.retry = nil
	return f.load()
}

func (f *follower) putBack(paths ...string) {
	for _, path := range paths {
		if f.aside[path] {
			delete(f.aside, path)
			f.SetListed(path, true)
			f.shown = append(f.shown, path)
		}
	}
}
