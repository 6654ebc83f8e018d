package watch

import (
	"slices"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// maxFolders bounds the nested folders that every call looks into.
const maxFolders = 16

// Snapshot is how a project's instruction files stood at the last look. The zero value has had none.
type Snapshot struct {
	version     fsys.Version // of all the files, so that they are compared only when one has changed
	startTokens int
	folders     []string // those with nested instructions that the session has come upon
	files       string   // a fileStates, which stays encoded until it is needed
	reported    map[string]reported
}

// fileStates has the files by the versions of their paths, which take a quarter of the room.
type fileStates map[fsys.Version]fileState

type fileState struct {
	hash          uint64
	tokens        int
	atStart       bool
	brokenImports int
}

// change is what happened to one file since the last look.
type change struct {
	named       bool // by the call, so the model made it
	joinedStart bool // it is new, or has lost its scope
	shrank      bool
}

// Taken reports whether there has been a look.
func (s *Snapshot) Taken() bool { return s.version != 0 }

// Take notes how the files stand, and reports nothing.
func (s *Snapshot) Take(project *rules.Project) { s.update(project) }

// Follow adds a folder with nested instructions to those that are watched.
func (s *Snapshot) Follow(project *rules.Project, dir string) {
	_, inWorktree := rules.Worktree(project.Launch, dir)
	if !s.Taken() || inWorktree || len(dir) <= len(project.Launch) || slices.Contains(s.folders, dir) {
		return
	}
	var states fileStates
	cache.Decode(s.files, states.fields)
	states.add(project.NestedIn(dir))
	s.files = cache.Encode(states.fields)
	s.folders = append(s.folders[max(len(s.folders)-maxFolders+1, 0):], dir)
}

// update records how the files stand now, and returns those that differ from the last look.
func (s *Snapshot) update(project *rules.Project) map[string]change {
	watched := rules.Set{Files: project.Files(), Skipped: slices.Clone(project.Skipped)}
	for _, dir := range s.folders {
		nested := project.NestedIn(dir)
		watched.Files = append(watched.Files, nested.Files...)
		watched.Skipped = append(watched.Skipped, nested.Skipped...)
	}
	version := rules.VersionOf(watched.Files)
	for _, skip := range watched.Skipped {
		version = version.With(uint64(fsys.VersionOfText(skip.Path)))
	}
	changes := map[string]change{}
	if version == s.version {
		return changes
	}
	now := fileStates{}
	paths := now.add(watched)
	if s.Taken() {
		var before fileStates
		cache.Decode(s.files, before.fields)
		changes = now.changesSince(before, paths)
	}
	s.version = version
	s.startTokens = project.StartTokens()
	s.files = cache.Encode(now.fields)
	return changes
}

// add records some files, also those that the host finds and skips, and returns their paths.
func (states fileStates) add(set rules.Set) []string {
	var paths []string
	brokenImports := map[*rules.File]int{}
	for _, skip := range set.Skipped {
		if skip.From != nil {
			brokenImports[skip.From]++
		} else if skip.Reason != rules.Excluded {
			paths = append(paths, skip.Path)
			states[fsys.VersionOfText(skip.Path)] = fileState{}
		}
	}
	for _, file := range set.Files {
		paths = append(paths, file.Path)
		states[fsys.VersionOfText(file.Path)] = fileState{
			hash: file.Hash, tokens: file.Tokens, atStart: file.AtStart, brokenImports: brokenImports[file],
		}
	}
	return paths
}

func (states fileStates) changesSince(before fileStates, paths []string) map[string]change {
	oldTexts := map[uint64]bool{}
	for _, old := range before {
		oldTexts[old.hash] = true
	}
	changes := map[string]change{}
	for _, path := range paths {
		now := states[fsys.VersionOfText(path)]
		old, existed := before[fsys.VersionOfText(path)]
		if !existed || old != now {
			renamed := !existed && oldTexts[now.hash]
			changes[path] = change{joinedStart: !old.atStart && !renamed, shrank: now.tokens < old.tokens}
		}
	}
	return changes
}

// Fields describes the stored form.
func (s *Snapshot) Fields(codec *cache.Codec) {
	cache.Number(codec, &s.version)
	cache.Number(codec, &s.startTokens)
	cache.Slice(codec, &s.folders, cache.String)
	cache.String(codec, &s.files)
	cache.Map(codec, &s.reported, cache.String, func(codec *cache.Codec, r *reported) {
		cache.String(codec, &r.path)
		cache.Number(codec, &r.size)
	})
}

func (states *fileStates) fields(codec *cache.Codec) {
	cache.Map(codec, (*map[fsys.Version]fileState)(states), cache.Number, func(codec *cache.Codec, state *fileState) {
		cache.Number(codec, &state.hash)
		cache.Number(codec, &state.tokens)
		cache.Bool(codec, &state.atStart)
		cache.Number(codec, &state.brokenImports)
	})
}
