package hook

import (
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
)

// maxFolders bounds the nested folders that every call looks into.
const maxFolders = 16

// beginWatch notes how the files stand, unless that is known. A change made between two sessions is not the model's.
func (h *handler) beginWatch() {
	project := h.worktree
	if watch, known := h.ledger.Watches[project.Launch]; !known || h.event.Source != "" {
		h.look(project.Project, watch)
	}
}

// watchFolder adds a folder with nested instructions to those that are watched.
func (h *handler) watchFolder(dir string) {
	watch, known := h.ledger.Watches[h.project.Launch]
	if _, inWorktree := rules.Worktree(h.project.Launch, dir); !known || inWorktree || len(dir) <= len(h.project.Launch) || slices.Contains(watch.Folders, dir) {
		return
	}
	files := watch.Files()
	for _, file := range h.project.Nested(dir) {
		files[fsys.VersionOfText(file.Path)] = seenOf(h.project.Project, file)
	}
	watch.SetFiles(files)
	watch.Folders = append(watch.Folders[max(len(watch.Folders)-maxFolders+1, 0):], dir)
	h.ledger.Watches[h.project.Launch] = watch
}

// look records how the instruction files stand now, and gives those that differ from the last look.
func (h *handler) look(project *rules.Project, last ledger.Watch) map[string]change {
	files := project.Files()
	for _, dir := range last.Folders {
		files = append(files, project.Nested(dir)...)
	}
	version := rules.VersionOf(files)
	var skipped []string
	for _, skip := range project.Skipped {
		if version = version.With(uint64(fsys.VersionOfText(skip.Path))); skip.From == nil && skip.Reason != rules.Excluded {
			skipped = append(skipped, skip.Path)
		}
	}
	changes := map[string]change{}
	if version == last.Version {
		return changes
	}
	before, now := last.Files(), make(map[fsys.Version]ledger.Seen, len(files))
	texts := map[uint64]bool{}
	for _, old := range before {
		texts[old.Hash] = true
	}
	compare := func(path string, seen ledger.Seen) {
		key := fsys.VersionOfText(path)
		if old, existed := before[key]; last.Version != 0 && (old != seen || !existed) {
			moved := !existed && texts[seen.Hash]
			changes[path] = change{joinedStart: !old.AtStart && !moved, shrank: seen.Tokens < old.Tokens}
		}
		now[key] = seen
	}
	for _, path := range skipped {
		compare(path, ledger.Seen{})
	}
	for _, file := range files {
		compare(file.Path, seenOf(project, file))
	}
	next := ledger.Watch{Version: version, StartTokens: project.StartTokens(), Folders: last.Folders}
	next.SetFiles(now)
	h.ledger.Watches[project.Launch] = next
	return changes
}

func seenOf(project *rules.Project, file *rules.File) ledger.Seen {
	seen := ledger.Seen{Hash: file.Hash, Tokens: file.Tokens, AtStart: file.AtStart}
	for i := 0; i < len(project.Skipped) && len(file.Imports) > 0; i++ {
		if project.Skipped[i].From == file {
			seen.Broken++
		}
	}
	return seen
}
