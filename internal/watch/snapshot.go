package watch

import (
	"maps"
	"slices"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// maxFolders bounds the nested folders that every call looks into.
const maxFolders = 16

// Snapshot is how a project's instruction files stood at the last look.
type Snapshot struct {
	version  fsys.Version           // of all the files, so that they are compared only when one has changed
	files    string                 // a fileStates, which stays encoded until it is needed
	folders  []string               // those with nested instructions that the session has come upon
	sizes    map[string]int         // of the faults that were told, at that time; 0 for one that cannot grow
	expected map[string]expectation // by path
}

// NewSnapshot returns one that has had no look.
func NewSnapshot() *Snapshot {
	return &Snapshot{sizes: map[string]int{}, expected: map[string]expectation{}}
}

type fileStates map[string]fileState // by path

// fileState is the zero value for a file that the host finds and skips.
type fileState struct {
	hash          uint64
	atStart       bool
	brokenImports int
	text          span
}

// expectation is a file that a running call is about to change.
type expectation struct {
	agent string
	since int64 // in seconds
	text  span
}

// Taken reports whether there has been a look.
func (w Watch) Taken() bool { return w.version != 0 }

// Take notes how the files stand, and reports nothing. Sessions that begin with the same files share the result.
func (w Watch) Take() {
	w.folders = nil
	watched, version := w.watched()
	memo := w.Project.Memo().Annex(cache.ForStarts)
	files, ok := memo.Get("snapshot", version)
	if !ok || !w.archive().isUsable() {
		w.archive().trim()
		states := w.statesOf(watched, nil)
		files = cache.Encode(states.fields)
		memo.Put("snapshot", version, files)
	}
	w.version = version
	w.files = files
}

// Follow adds a folder with nested instructions to those that are watched.
func (w Watch) Follow(dir string) {
	_, inWorktree := rules.Worktree(w.Project.Launch, dir)
	if !w.Taken() || inWorktree || len(dir) <= len(w.Project.Launch) || slices.Contains(w.folders, dir) {
		return
	}
	states := w.states()
	maps.Copy(states, w.statesOf(w.Project.NestedIn(dir), states))
	w.files = cache.Encode(states.fields)
	w.folders = append(w.folders[max(len(w.folders)-maxFolders+1, 0):], dir)
}

func (w Watch) watched() (rules.Set, fsys.Version) {
	set := rules.Set{Files: w.Project.Files(), Skipped: slices.Clip(w.Project.Skipped)}
	for _, dir := range w.folders {
		nested := w.Project.NestedIn(dir)
		set.Files = append(set.Files, nested.Files...)
		set.Skipped = append(set.Skipped, nested.Skipped...)
	}
	version := rules.VersionOf(set.Files)
	for _, skip := range set.Skipped {
		version = version.With(uint64(fsys.VersionOfText(skip.Path)))
	}
	return set, version
}

func (s *Snapshot) states() fileStates {
	var states fileStates
	cache.Decode(s.files, states.fields)
	return states
}

// statesOf describes some files, and archives the texts that are not among the known ones.
func (w Watch) statesOf(set rules.Set, known fileStates) fileStates {
	states := fileStates{}
	brokenImports := map[*rules.File]int{}
	for _, skip := range set.Skipped {
		if skip.From != nil {
			brokenImports[skip.From]++
		} else if skip.Reason != rules.Excluded {
			states[skip.Path] = fileState{}
		}
	}
	archive := w.archive()
	defer archive.close()
	for _, file := range set.Files {
		text := known[file.Path].text
		if known[file.Path].hash != file.Hash && w.Project.Trusted(file.Path) {
			text = archive.put(file.Text())
		}
		states[file.Path] = fileState{hash: file.Hash, atStart: file.AtStart, brokenImports: brokenImports[file], text: text}
	}
	return states
}

// Fields describes the stored form.
func (s *Snapshot) Fields(codec *cache.Codec) {
	cache.Number(codec, &s.version)
	cache.String(codec, &s.files)
	cache.Slice(codec, &s.folders, cache.String)
	cache.Map(codec, &s.sizes, cache.String, cache.Number)
	cache.Map(codec, &s.expected, cache.String, func(codec *cache.Codec, e *expectation) {
		cache.String(codec, &e.agent)
		cache.Number(codec, &e.since)
		e.text.fields(codec)
	})
}

func (states *fileStates) fields(codec *cache.Codec) {
	cache.Map(codec, (*map[string]fileState)(states), cache.String, func(codec *cache.Codec, state *fileState) {
		cache.Number(codec, &state.hash)
		cache.Bool(codec, &state.atStart)
		cache.Number(codec, &state.brokenImports)
		state.text.fields(codec)
	})
}
