package rules

import (
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
)

// start takes what the host loads at start, in its order, and reports whether a project's CLAUDE.md was among it.
func (s *scan) start() (hasClaude bool) {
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
			hasClaude = s.local(dir) || hasClaude
		} else {
			hasClaude = s.folder(dir) || hasClaude
		}
	}
	if !hasClaude {
		others := s.files
		for _, dir := range slices.DeleteFunc(folders, s.isAboveWorktree) {
			s.agents(dir, others)
		}
	}
	if s.ConfigDir != "" && s.View == Machine && !s.Settings.MemoryOff() {
		s.single(fsys.Child(s.memoryFolder(), "MEMORY.md"), Memory.of(User, s.Launch))
	}
	return hasClaude
}

// isAboveWorktree reports whether dir belongs to the main checkout that holds the worktree in use.
// The worktree has its own copy of what is checked in there.
func (p *Project) isAboveWorktree(dir string) bool {
	return fsys.Holds(p.Main, dir) && !p.InRepository(dir)
}

// memoryFolder returns the folder of the auto-memory. The host ignores a relative one in the settings.
func (p *Project) memoryFolder() string {
	if path := p.ExpandHome(p.Settings.MemoryFolder()); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.SessionsFolder(p.Main), "memory")
}

// folder takes a folder's own instructions, and reports whether a CLAUDE.md was among them.
func (s *scan) folder(dir string) bool {
	dotClaude := fsys.Child(dir, ".claude")
	found := s.single(fsys.Child(dir, "CLAUDE.md"), ClaudeMD.of(Team, dir))
	found = s.single(fsys.Child(dotClaude, "CLAUDE.md"), ClaudeMD.of(Team, dir)) || found
	// The order differs after the start. It decides how a rule loads that is also imported.
	if !s.atStart {
		found = s.local(dir) || found
		s.rules(fsys.Child(dotClaude, "rules"), Rule.of(Team, dir))
		return found
	}
	first := len(s.files)
	s.rules(fsys.Child(dotClaude, "rules"), Rule.of(Team, dir))
	found = found || slices.ContainsFunc(s.files[first:], isRuleNamedClaude)
	return s.local(dir) || found
}

// isRuleNamedClaude finds a rule that the host, going by its name alone, takes for a reason to leave AGENTS.md out.
func isRuleNamedClaude(file *File) bool {
	_, name := fsys.Split(file.Name)
	plain := file.ImportedBy == nil && !file.Scoped && file.Name == file.Path
	return plain && (name == "CLAUDE.md" || name == "CLAUDE.local.md")
}

func (s *scan) local(dir string) bool {
	return s.single(fsys.Child(dir, "CLAUDE.local.md"), LocalMD.of(Team, dir))
}

// agents takes a folder's AGENTS.md, unless one of the others has the same text.
// The host does so in a pass of its own, so a scoped rule that AGENTS.md imports loses its scope.
func (s *scan) agents(dir string, others []*File) {
	pass := s.newScan(s.atStart)
	pass.single(fsys.Child(dir, "AGENTS.md"), AgentsMD.of(Team, dir))
	pass.single(fsys.Child(fsys.Child(dir, ".claude"), "AGENTS.md"), AgentsMD.of(Team, dir))
	s.skipped = append(s.skipped, pass.skipped...)
	if pass.err != nil {
		s.err = pass.err
	}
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
