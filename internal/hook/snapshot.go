package hook

import (
	"maps"
	"slices"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// maxFolders bounds the nested folders that every call looks into.
const maxFolders = 16

// watched gives the project whose files the call can change: a subagent in a worktree edits that copy.
func (h *handler) watched() *workspace.Workspace {
	if worktree, ok := rules.Worktree(h.project.Launch, h.event.Cwd); ok {
		if opened := h.open(worktree); opened != nil {
			h.fail(opened.Memo().Save())
			return opened
		}
	}
	return h.project
}

// beginWatch notes how the files stand, unless that is known. A change made between two sessions is not the model's.
func (h *handler) beginWatch() {
	project := h.watched()
	if watch, known := h.ledger.Watches[project.Launch]; !known || h.event.Source != "" {
		h.look(project.Project, watch)
	}
}

// watchFolder adds a folder with nested instructions to those that are watched.
func (h *handler) watchFolder(dir string) {
	watch, known := h.ledger.Watches[h.project.Launch]
	if !known || len(dir) <= len(h.project.Launch) || slices.Contains(watch.Folders, dir) {
		return
	}
	files := watch.Files()
	maps.Copy(files, seenOf(h.project.Nested(dir)))
	watch.SetFiles(files)
	watch.Folders = append(watch.Folders[max(len(watch.Folders)-maxFolders+1, 0):], dir)
	h.ledger.Watches[h.project.Launch] = watch
}

// look records how the instruction files stand now, and gives them by their paths if any differs from the last look.
func (h *handler) look(project *rules.Project, last ledger.Watch) map[string]ledger.Seen {
	files := project.Files()
	for _, dir := range last.Folders {
		files = append(files, project.Nested(dir)...)
	}
	version := rules.VersionOf(files)
	var skipped []string
	for _, skip := range project.Skipped {
		if skip.From == nil && skip.Reason != rules.Excluded {
			skipped = append(skipped, skip.Path)
			version = version.With(uint64(cache.VersionOfText(skip.Path)))
		}
	}
	if version == last.Version {
		return nil
	}
	now := seenOf(files)
	for _, path := range skipped {
		now[path] = ledger.Seen{}
	}
	next := ledger.Watch{Version: version, StartTokens: project.StartTokens(), Folders: last.Folders}
	next.SetFiles(now)
	h.ledger.Watches[project.Launch] = next
	return now
}

func seenOf(files []*rules.File) map[string]ledger.Seen {
	seen := make(map[string]ledger.Seen, len(files))
	for _, file := range files {
		seen[file.Path] = ledger.Seen{Hash: file.Hash, Tokens: file.Tokens, AtStart: file.AtStart}
	}
	return seen
}
