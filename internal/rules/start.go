package rules

import (
	"cmp"
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/settings"
)

// start takes what the host loads at start, in its order. It returns the file that turns AGENTS.md off, if any.
func (s *scan) start() *File {
	if s.Managed != "" {
		s.single(fsys.Child(s.Managed, "CLAUDE.md"), ClaudeMD.of(Managed, s.Launch))
		s.rules(filepath.Join(s.Managed, ".claude", "rules"), Rule.of(Managed, s.Launch))
	}
	if s.ConfigDir != "" {
		s.single(fsys.Child(s.ConfigDir, "CLAUDE.md"), ClaudeMD.of(User, s.Launch))
		s.rules(fsys.Child(s.ConfigDir, "rules"), Rule.of(User, s.Launch))
	}
	folders := fsys.Ancestors(s.Launch)
	for _, dir := range folders {
		if s.isAboveWorktree(dir) {
			s.local(dir)
		} else {
			s.folder(dir)
		}
	}
	if s.readsAgents() {
		others := s.files
		for _, dir := range slices.DeleteFunc(folders, s.isAboveWorktree) {
			s.agentsFiles(dir, others)
		}
	}
	if s.ConfigDir != "" && s.View == Machine && !s.Settings.MemoryOff {
		s.single(fsys.Child(s.memoryFolder(), "MEMORY.md"), Memory.of(User, s.Launch))
	}
	return s.agentsOffBy
}

// readsAgents reports whether the host looks for an AGENTS.md, given what the scan and the start have found.
func (s *scan) readsAgents() bool {
	return !s.Settings.AgentsOff && (s.Settings.AgentsToo || s.agentsOffBy == nil && s.claude == nil)
}

// isAboveWorktree reports whether dir belongs to the main checkout that holds the worktree in use.
// The worktree has its own copy of what is checked in there.
func (p *Project) isAboveWorktree(dir string) bool {
	return fsys.Holds(p.Main, dir) && !p.InRepository(dir)
}

// memoryFolder returns the folder of the auto-memory. The host ignores a relative one, and ~/ alone.
func (p *Project) memoryFolder() string {
	if written := p.Settings.MemoryFolder(); written != "~/" && filepath.IsAbs(p.ExpandHome(written)) {
		return filepath.Clean(p.ExpandHome(written))
	}
	return filepath.Join(p.SessionsFolder(p.Main), "memory")
}

// folder takes a folder's own instructions, other than AGENTS.md.
func (s *scan) folder(dir string) {
	rules := filepath.Join(dir, ".claude", "rules")
	s.claudeFiles(dir)
	// The order differs after the start. It decides how a rule loads that is also imported.
	if !s.atStart {
		s.local(dir)
		s.rules(rules, Rule.of(Team, dir))
		return
	}
	first := len(s.files)
	s.rules(rules, Rule.of(Team, dir))
	if at := slices.IndexFunc(s.files[first:], isRuleNamedClaude); at >= 0 {
		s.agentsOffBy = cmp.Or(s.agentsOffBy, s.files[first+at])
	}
	s.local(dir)
}

func (s *scan) claudeFiles(dir string) {
	s.rivalFile(fsys.Child(dir, "CLAUDE.md"), ClaudeMD.of(Team, dir))
	s.rivalFile(filepath.Join(dir, ".claude", "CLAUDE.md"), ClaudeMD.of(Team, dir))
}

// rivalFile takes a file that turns AGENTS.md off if it loads, this way or by an earlier one, other than as the user's
// own CLAUDE.md.
func (s *scan) rivalFile(name string, from origin) {
	real := s.single(name, from)
	if at := indexOf(s.files, real); real != "" && at >= 0 {
		if file := s.files[at]; file.Owner == Team || file.Kind == Rule || file.ImportedBy != nil {
			s.agentsOffBy = cmp.Or(s.agentsOffBy, file)
		}
	}
}

// isRuleNamedClaude finds a rule that the host, going by its name alone, takes for a reason to leave AGENTS.md out.
func isRuleNamedClaude(file *File) bool {
	plain := file.ImportedBy == nil && !file.Scoped && file.Name == file.Path
	return plain && file.isNamedClaude()
}

func (s *scan) local(dir string) {
	name := fsys.Child(dir, "CLAUDE.local.md")
	s.rivalFile(name, LocalMD.of(Team, dir))
	// It turns AGENTS.md off even where --setting-sources leaves it out.
	if !s.Settings.Uses(settings.Local) && s.visible.Resolve(name).Type == fsys.Regular {
		local := &File{Document: &Document{}, Path: name, Name: name, origin: LocalMD.of(Team, dir)}
		s.agentsOffBy = cmp.Or(s.agentsOffBy, local)
	}
}

// agentsFiles takes a folder's AGENTS.md, unless one of the others has the same text.
// The host does so in a pass of its own, so a scoped rule that AGENTS.md imports loses its scope.
func (s *scan) agentsFiles(dir string, others []*File) {
	pass := s.newScan(s.atStart)
	pass.single(fsys.Child(dir, "AGENTS.md"), AgentsMD.of(Team, dir))
	pass.single(fsys.Child(fsys.Child(dir, ".claude"), "AGENTS.md"), AgentsMD.of(Team, dir))
	s.skipped = append(s.skipped, pass.skipped...)
	s.visited = append(s.visited, pass.visited...)
	s.err = cmp.Or(s.err, pass.err)
	for _, file := range pass.files {
		sameText := func(other *File) bool { return !other.Scoped && other.TextHash == file.TextHash }
		if file.ImportedBy == nil && slices.ContainsFunc(others, sameText) {
			continue
		}
		if at := indexOf(s.files, file.Path); at < 0 {
			s.files = append(s.files, file)
		} else if s.files[at].Scoped {
			s.files[at] = file
		}
	}
}
