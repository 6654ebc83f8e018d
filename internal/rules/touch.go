package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules/pattern"
)

// Match is a file that loads on demand, and why.
type Match struct {
	*File
	Pattern string // as it is written; empty for a nested file
}

// Touch lists what reading or writing the file at an absolute path adds to the start files. It need not exist.
func (p *Project) Touch(path string) []Match {
	path = filepath.Clean(path)
	real := p.tree.Resolve(path).Real
	if _, inside := fsys.Within(p.Launch, path); !inside || path == p.Launch || p.settings.noOnDemand {
		return nil
	}
	_, staysInside := fsys.Within(p.Launch, real)
	worktree := p.worktreeAround(path)
	var matches []Match
	var judged []string // a shared rule is matched once: as the user's, or else from the first nested folder
	for _, file := range p.Scoped {
		if file.Owner != Team {
			judged = append(judged, file.Path)
		}
	}
	folded := pattern.Fold(path)
	consider := func(files []*File) {
		for _, file := range files {
			if file.Scoped && !file.MayMatch(folded) || file.Owner == Team && file.Kind != AgentsMD && slices.Contains(judged, file.Path) {
				continue
			}
			pattern, matched := file.Covers(path)
			if rest, ok := fsys.Within(worktree, path); !matched && ok && worktree != "" {
				pattern, matched = file.Covers(filepath.Join(p.Launch, rest))
			}
			if matched && file.Path != real && !slices.ContainsFunc(matches, func(m Match) bool { return m.Path == file.Path }) {
				matches = append(matches, Match{file, pattern})
			}
		}
	}
	for _, dir := range fsys.Ancestors(filepath.Dir(path)) {
		// The host looks for AGENTS.md by other means, which stop neither at a worktree nor at a link that leads outside.
		onlyAgents := dir == worktree || !staysInside
		if len(dir) <= len(p.Launch) || onlyAgents && p.hasClaude {
			continue
		}
		files := p.Nested(dir)
		if onlyAgents {
			files = slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return file.Kind != AgentsMD })
		}
		consider(files)
		for _, file := range files {
			if file.Scoped {
				judged = append(judged, file.Path)
			}
		}
	}
	if staysInside {
		consider(p.Scoped)
	}
	return matches
}

// worktreeAround gives the host's worktree that holds path, if any. The main checkout's instructions stand for its own.
func (p *Project) worktreeAround(path string) string {
	if root, ok := Worktree(p.Launch, filepath.Dir(path)); ok {
		if checkout, _ := git.CheckoutAt(p.tree, root); checkout.Main != root {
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

// Nested lists the instructions of one folder beneath the launch folder.
func (p *Project) Nested(dir string) []*File {
	if files, ok := p.nested[dir]; ok {
		return files
	}
	s := &scan{Project: p, seen: map[string]bool{}}
	if p.tree.Resolve(dir).Type == fsys.Folder && !s.folder(dir) && !p.hasClaude {
		s.agents(dir, p.Start)
	}
	p.nested[dir] = slices.DeleteFunc(s.files, func(file *File) bool {
		return slices.ContainsFunc(p.Start, func(loaded *File) bool { return loaded.Path == file.Path })
	})
	return p.nested[dir]
}

// OnDemand lists every file that can load on demand: the scoped rules, and the nested instructions of the folders
// that hold one among paths, which are relative to Root and use slashes.
func (p *Project) OnDemand(paths []string) []*File {
	files := slices.Clone(p.Scoped)
	seen := map[string]bool{}
	for _, file := range files {
		seen[file.Path] = true
	}
	for _, path := range paths {
		if !strings.HasSuffix(path, ".md") && !strings.Contains(path, ".claude") {
			continue
		}
		for _, file := range p.NestedAround(filepath.Join(p.Root, path)) {
			if !seen[file.Path] {
				seen[file.Path] = true
				files = append(files, file)
			}
		}
	}
	return files
}

// NestedAround lists the nested instructions that the file at an absolute path would be one of, going by its name.
func (p *Project) NestedAround(path string) []*File {
	dir, ok := HomeOf(path)
	if !ok { // a linked rule folder
		dir, ok = strings.CutSuffix(strings.TrimSuffix(path, fsys.Separator+"rules"), fsys.Separator+".claude")
	}
	if relative, inside := fsys.Within(p.Launch, dir); !ok || !inside || relative == "" || p.worktreeAround(path) != "" {
		return nil
	}
	return p.Nested(dir)
}

// Find gives the instruction file at an absolute path, by any of its names, or nil.
func (p *Project) Find(path string) *File {
	real, _ := p.Resolve(path)
	for _, files := range [][]*File{p.Start, p.Scoped, p.NestedAround(filepath.Clean(path))} {
		if at := slices.IndexFunc(files, func(file *File) bool { return file.Path == real }); at >= 0 {
			return files[at]
		}
	}
	return nil
}
