package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

const (
	maxImportHops = 4      // the host's
	maxEntries    = 20_000 // ours: files, folders and imports looked at
)

// scan is one pass of the host over a set of folders. It takes each file once, by the first way that leads to it.
type scan struct {
	*Project
	atStart bool
	seen    map[string]bool
	files   []*File
}

// candidate is a file that is about to be taken.
type candidate struct {
	fsys.Node
	name string
	origin
	from *File
	by   Import
	hops int
}

// folder takes a folder's own instructions, and reports whether a CLAUDE.md was among them.
func (s *scan) folder(dir string) bool {
	dotClaude := fsys.Child(dir, ".claude")
	found := s.single(fsys.Child(dir, "CLAUDE.md"), origin{ClaudeMD, Team, dir})
	found = s.single(fsys.Child(dotClaude, "CLAUDE.md"), origin{ClaudeMD, Team, dir}) || found
	if !s.atStart { // the order decides how a rule loads that is also imported
		found = s.local(dir) || found
		s.rules(fsys.Child(dotClaude, "rules"), origin{Rule, Team, dir})
		return found
	}
	first := len(s.files)
	s.rules(fsys.Child(dotClaude, "rules"), origin{Rule, Team, dir})
	found = found || slices.ContainsFunc(s.files[first:], isRuleNamedClaude)
	return s.local(dir) || found
}

// isRuleNamedClaude finds a rule that the host, going by its name alone, takes for a reason to leave AGENTS.md out.
func isRuleNamedClaude(file *File) bool {
	_, name := fsys.Split(file.Name)
	return file.ImportedBy == nil && !file.Scoped && file.Name == file.Path && (name == "CLAUDE.md" || name == "CLAUDE.local.md")
}

func (s *scan) local(dir string) bool {
	return s.single(fsys.Child(dir, "CLAUDE.local.md"), origin{LocalMD, Team, dir})
}

// agents takes a folder's AGENTS.md, unless one of the others has the same text.
// The host does so in a pass of its own, so a scoped rule that AGENTS.md imports loses its scope.
func (s *scan) agents(dir string, others []*File) {
	pass := &scan{Project: s.Project, atStart: s.atStart, seen: map[string]bool{}}
	pass.single(fsys.Child(dir, "AGENTS.md"), origin{AgentsMD, Team, dir})
	pass.single(fsys.Child(fsys.Child(dir, ".claude"), "AGENTS.md"), origin{AgentsMD, Team, dir})
	for _, file := range pass.files {
		at := slices.IndexFunc(s.files, func(taken *File) bool { return taken.Path == file.Path })
		switch {
		case file.ImportedBy == nil && slices.ContainsFunc(others, func(other *File) bool { return !other.Scoped && other.TextHash == file.TextHash }):
		case at < 0:
			s.files = append(s.files, file)
		case s.files[at].Scoped:
			s.files[at] = file
		}
	}
}

// single takes a file with a fixed name, wherever a link leads. It reports whether the file loads, this way or by
// an earlier one, other than as the user's own CLAUDE.md.
func (s *scan) single(name string, from origin) bool {
	found := s.tree.Resolve(name)
	if found.Type == fsys.Missing && !found.IsLink || s.settings.noInstructions {
		return false
	}
	return s.take(candidate{Node: found, name: name, origin: from}) || slices.ContainsFunc(s.files, func(file *File) bool {
		return file.Path == found.Real && (file.Owner == Team || file.Kind == Rule || file.ImportedBy != nil)
	})
}

// rules takes every rule beneath a rule folder.
func (s *scan) rules(dir string, from origin) {
	root := s.tree.Resolve(dir)
	if root.Type == fsys.Missing && !root.IsLink || s.settings.noInstructions {
		return
	}
	// At start the host also minds a link further up, such as a linked .claude.
	root.IsLink = root.IsLink || s.atStart && root.Real != dir
	candidates := s.walk(nil, candidate{Node: root, name: dir, origin: from})
	s.parseAhead(candidates)
	for _, c := range candidates {
		s.take(c)
	}
}

func (s *scan) walk(found []candidate, c candidate) []candidate {
	switch {
	case !s.count(c.name):
	case c.Type == fsys.Missing:
		s.skip(c, NotFound)
	case c.IsLink && !s.mayReach(c):
		s.skip(c, Outside)
	case c.Type == fsys.Folder && !s.seen[c.Real]:
		s.seen[c.Real] = true
		names, err := s.list(c.Node)
		if err != nil {
			s.skip(c, Unreadable)
		}
		found = slices.Grow(found, len(names))
		for _, name := range names {
			path := fsys.Child(c.name, name)
			found = s.walk(found, candidate{Node: s.tree.Resolve(path), name: path, origin: c.origin})
		}
	case c.Type == fsys.Folder:
	case !strings.HasSuffix(c.name, ".md") || !isText(c.Real):
		s.skip(c, WrongExtension)
	default:
		return append(found, c)
	}
	return found
}

// mayReach reports whether the host follows an import or a rule's link to c.
func (s *scan) mayReach(c candidate) bool {
	_, inside := fsys.Within(s.Launch, c.Real)
	if inside && c.from != nil {
		_, inside = fsys.Within(s.Launch, c.name)
	}
	return inside || c.Owner == User || (s.atStart || c.Kind == AgentsMD) && s.outsideApproved()
}

// take adds a file and what it imports, and reports whether it loads.
func (s *scan) take(c candidate) bool {
	if s.seen[c.Real] && c.Type == fsys.Regular {
		return false
	}
	document, reason := s.admit(c)
	if document == nil {
		s.skip(c, reason)
		return false
	}
	s.seen[c.Real] = true
	if document.Chars == 0 {
		return false
	}
	file := &File{
		Document: document, Path: c.Real, Name: c.name, origin: c.origin, ImportedBy: c.from,
		Scoped:  c.Kind == Rule && len(document.Patterns) > 0,
		Foreign: c.Owner == Team && (c.Real != c.name || c.from != nil) && !s.InRepository(c.Real),
	}
	if file.Scoped && c.Owner == Team && (c.Real != c.name || c.from != nil) && !s.holdsOnDemand(c) {
		s.skip(c, Outside)
	} else {
		s.files = append(s.files, file)
	}
	for _, by := range document.Imports {
		if name := s.ImportPath(file, by); s.count(name) {
			s.take(candidate{s.tree.Resolve(name), name, c.origin, file, by, c.hops + 1})
		}
	}
	return true
}

// holdsOnDemand is false for what only the user's approval let in: that holds at start alone.
func (s *scan) holdsOnDemand(c candidate) bool {
	_, inside := fsys.Within(s.Launch, c.Real)
	return inside || !s.atStart
}

func (s *scan) admit(c candidate) (*Document, Reason) {
	switch {
	case c.Type == fsys.Missing || c.Type == fsys.Folder:
		return nil, NotFound
	case c.from != nil && !s.mayReach(c):
		return nil, Outside
	case c.hops > maxImportHops:
		return nil, TooDeep
	case s.excluded(c):
		return nil, Excluded
	case !isText(c.name):
		return nil, WrongExtension
	case c.Size > MaxFileSize:
		return nil, TooLarge
	case c.Type != fsys.Regular:
		return nil, Unreadable
	}
	return s.document(c), Unreadable
}

// excluded goes by the name under which the host comes upon a file. In a rule folder, a link's target counts too.
func (s *scan) excluded(c candidate) bool {
	return c.Owner != Managed && c.Kind != Memory &&
		(s.settings.excluded(c.name) || c.Kind == Rule && c.from == nil && c.Real != c.name && s.settings.excluded(c.Real))
}

func (s *scan) skip(c candidate, reason Reason) {
	s.Skipped = append(s.Skipped, Skip{Path: c.name, Reason: reason, Kind: c.Kind, From: c.from, Import: c.by})
}

// count reports whether there is room to look at one more path.
func (s *scan) count(path string) bool {
	if s.entries++; s.entries > maxEntries && s.err == nil {
		s.err = fmt.Errorf("more than %d rule files, folders and imports; gave up at %s", maxEntries, s.Show(path))
	}
	return s.err == nil
}

// ImportPath gives the path that an import names. It is relative to the file itself, not to a link to it.
func (p *Project) ImportPath(file *File, by Import) string {
	if path := p.ExpandHome(by.Target); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file.Path), by.Target)
}
