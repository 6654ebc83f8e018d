package rules

import (
	"path/filepath"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules/pattern"
)

// Match is a file that loads on demand, and why.
type Match struct {
	*File
	Pattern string // as it is written; empty for a nested file
}

// LoadsFor lists what reading or writing the file at an absolute path adds to the start files. It need not exist.
func (p *Project) LoadsFor(path string) []Match {
	path = filepath.Clean(path)
	if !fsys.Holds(p.Launch, path) || path == p.Launch || p.Settings.OnDemandOff {
		return nil
	}
	real, _ := p.Resolve(path)
	worktree := p.worktreeAround(path)
	original := path
	folded := pattern.Fold(path)
	if rest, ok := fsys.Within(worktree, path); ok && worktree != "" {
		original = filepath.Join(p.Launch, rest)
		folded += pattern.Fold(original) // A pattern's literal text may be in either.
	}

	var matches []Match
	taken := map[string]bool{real: true}
	for _, file := range p.candidatesFor(path, worktree, fsys.Holds(p.Launch, real)) {
		if file.Scoped && !file.MayMatch(folded) || taken[file.Path] {
			continue
		}
		written, matched := file.Covers(path)
		if !matched && original != path {
			written, matched = file.Covers(original)
		}
		if matched {
			taken[file.Path] = true
			matches = append(matches, Match{File: file, Pattern: written})
		}
	}
	return matches
}

// candidatesFor lists the files that the host tries on a path, in its order.
func (p *Project) candidatesFor(path, worktree string, staysInside bool) []*File {
	// A rule that several folders link to is tried once: as the user's, or else from the first nested folder.
	tried := map[string]bool{}
	for _, file := range p.Scoped {
		if file.Owner != Team {
			tried[file.Path] = true
		}
	}
	files := make([]*File, 0, len(p.Scoped))
	for _, dir := range p.foldersAbove(path) {
		// The host looks for AGENTS.md by other means, which stop neither at a worktree nor at a link to outside.
		onlyAgents := dir == worktree || !staysInside
		if onlyAgents && p.claude != nil && !p.Settings.AgentsToo {
			continue
		}
		for _, file := range p.NestedIn(dir).Files {
			if file.Kind == AgentsMD || !onlyAgents && !tried[file.Path] {
				files = append(files, file)
				tried[file.Path] = tried[file.Path] || file.Scoped
			}
		}
	}
	for _, file := range p.Scoped {
		if staysInside && (file.Owner != Team || !tried[file.Path]) {
			files = append(files, file)
		}
	}
	return files
}

// worktreeAround returns the host's worktree that holds path, if any. The main checkout's rules stand for its own.
func (p *Project) worktreeAround(path string) string {
	if root, ok := Worktree(p.Launch, filepath.Dir(path)); ok {
		if checkout, _ := git.CheckoutAt(p.store.tree, root); checkout.Main != root {
			return root
		}
	}
	return ""
}

// Covers reports whether this file loads on demand for an absolute path, and through which of its written patterns.
func (f *File) Covers(path string) (string, bool) {
	relative, inside := fsys.Within(f.Base, path)
	if !inside || f.AtStart {
		return "", false
	}
	if !f.Scoped {
		return "", true
	}
	return f.Match(relative)
}
