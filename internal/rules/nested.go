package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// Set is some of a project's instruction files, and what the host skipped where it found them.
type Set struct {
	Files   []*File
	Skipped []Skip
}

// NestedIn returns the instructions of one folder beneath the launch folder.
func (p *Project) NestedIn(dir string) Set {
	return p.nested.Get(dir, func() Set {
		if p.visible.Resolve(dir).Type != fsys.Folder {
			return Set{}
		}
		s := p.newScan(false)
		s.folder(dir)
		s.nestedAgents(dir)
		files := slices.DeleteFunc(s.files, func(file *File) bool { return indexOf(p.Start, file.Path) >= 0 })
		return Set{Files: files, Skipped: s.skipped}
	})
}

// nestedAgents takes an AGENTS.md, unless a start file or the CLAUDE.md beside it has the same text.
func (s *scan) nestedAgents(dir string) {
	if !s.readsAgents() {
		return
	}
	others := s.Start
	if s.agentsOffBy != nil {
		others = append(slices.Clip(others), s.agentsOffBy)
	}
	s.agentsFiles(dir, others)
}

// AgentsOffBy returns the file that keeps a folder's AGENTS.md from loading by itself, whether or not there is one.
// It returns nil if none does, or if the settings decide.
func (p *Project) AgentsOffBy(dir string) *File {
	switch {
	case p.Settings.AgentsOff || p.Settings.AgentsToo:
		return nil
	case p.claude != nil || fsys.Holds(dir, p.Launch):
		return p.claude
	}
	return p.scanWithoutRules(dir).agentsOffBy
}

// scanWithoutRules is NestedIn for a caller who does not want a rule folder parsed.
func (p *Project) scanWithoutRules(dir string) *scan {
	s := p.newScan(false)
	s.claudeFiles(dir)
	s.local(dir)
	s.nestedAgents(dir)
	return s
}

// Around returns what is known at start, and the nested instructions of the folders above an absolute path.
func (p *Project) Around(path string) Set { return p.withFolders(p.foldersAbove(filepath.Clean(path))) }

// Everything returns what is known at start, and the nested instructions among a repository's files, which are
// relative to Root and use slashes.
func (p *Project) Everything(names []string) Set {
	var dirs []string
	for _, name := range names {
		if !strings.HasSuffix(name, ".md") && !strings.Contains(name, ".claude") {
			continue
		}
		if dir, ok := p.nestedHome(filepath.Join(p.Root, name)); ok {
			dirs = append(dirs, dir)
		}
	}
	return p.withFolders(dirs)
}

// OnDemand lists those files of Everything that do not load at start.
func (p *Project) OnDemand(names []string) []*File { return p.Everything(names).Files[len(p.Start):] }

func (p *Project) withFolders(dirs []string) Set {
	all := Set{Files: p.Files(), Skipped: slices.Clone(p.Skipped)}
	if len(dirs) == 0 {
		return all
	}
	seen := map[string]bool{}
	for _, file := range all.Files {
		seen[file.Path] = true
	}
	for _, dir := range dirs {
		if seen[dir] {
			continue
		}
		seen[dir] = true
		nested := p.NestedIn(dir)
		all.Skipped = append(all.Skipped, nested.Skipped...)
		for _, file := range nested.Files {
			if !seen[file.Path] {
				seen[file.Path] = true
				all.Files = append(all.Files, file)
			}
		}
	}
	return all
}

// foldersAbove lists the folders beneath the launch folder that hold a path, from the top down.
func (p *Project) foldersAbove(path string) []string {
	if !fsys.Holds(p.Launch, path) {
		return nil
	}
	folders := fsys.Ancestors(filepath.Dir(path))
	return slices.DeleteFunc(folders, func(dir string) bool { return len(dir) <= len(p.Launch) })
}

// nestedHome returns the folder beneath the launch folder whose instructions a path is named like.
func (p *Project) nestedHome(path string) (string, bool) {
	dir, ok := HomeOf(path)
	if !ok { // It may be a linked rule folder.
		dir, ok = strings.CutSuffix(strings.TrimSuffix(path, fsys.Separator+"rules"), fsys.Separator+".claude")
	}
	return dir, ok && p.IsSubfolder(dir) && p.worktreeAround(path) == ""
}

// IsSubfolder reports whether a folder lies beneath the launch folder.
func (p *Project) IsSubfolder(dir string) bool { return dir != p.Launch && fsys.Holds(p.Launch, dir) }

// HomeOf returns the folder whose instructions a path would belong to, if it is named like an instruction file.
func HomeOf(path string) (string, bool) {
	if at := strings.LastIndex(path, rulesFolder); at >= 0 {
		return filepath.Clean(path[:at+1]), true
	}
	dir, name := fsys.Split(path)
	if parent, folder := fsys.Split(dir); folder == ".claude" {
		dir = parent
	}
	return dir, slices.Contains(MainNames, name)
}

// Find returns the instruction file at an absolute path, by any of its names, or nil.
// Of what nested instructions import, it finds nothing: Around does.
func (p *Project) Find(path string) *File {
	real, _ := p.Resolve(path)
	if file := cmp.Or(Set{Files: p.Start}.Find(real), Set{Files: p.Scoped}.Find(real)); file != nil {
		return file
	}
	path = filepath.Clean(path)
	if strings.EqualFold(path, real) { // The file system may ignore letter case.
		path = real
	}
	if dir, ok := p.nestedHome(path); ok {
		return p.NestedIn(dir).Find(real)
	}
	return nil
}

// Find returns the file with a resolved path, or nil.
func (s Set) Find(real string) *File {
	if at := indexOf(s.Files, real); at >= 0 {
		return s.Files[at]
	}
	return nil
}

// SkipOf says why the host skips the file at an absolute path, or a rule folder that holds it.
func (p *Project) SkipOf(path string) (Skip, bool) {
	for _, skip := range p.Around(path).Skipped {
		if skip.Path == path || skip.From == nil && fsys.Holds(skip.Path, path) {
			return skip, true
		}
	}
	return Skip{}, false
}

func indexOf(files []*File, real string) int {
	return slices.IndexFunc(files, func(file *File) bool { return file.Path == real })
}

// FindAround is Find, and also finds what the nested instructions above a path bring in.
func (p *Project) FindAround(path string) *File {
	if file := p.Find(path); file != nil {
		return file
	}
	real, _ := p.Resolve(path)
	return p.Around(path).Find(real)
}
