package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
	node
	name string
	origin
	from *File
	by   Import
	hops int
}

// folder takes a folder's own instructions, and reports whether a CLAUDE.md was among them.
func (s *scan) folder(dir string) bool {
	dotClaude := child(dir, ".claude")
	found := s.single(child(dir, "CLAUDE.md"), origin{ClaudeMD, Team, dir})
	found = s.single(child(dotClaude, "CLAUDE.md"), origin{ClaudeMD, Team, dir}) || found
	s.rules(child(dotClaude, "rules"), origin{Rule, Team, dir})
	return s.local(dir) || found
}

func (s *scan) local(dir string) bool {
	return s.single(child(dir, "CLAUDE.local.md"), origin{LocalMD, Team, dir})
}

// agents takes a folder's AGENTS.md, unless one of the others has the same text.
func (s *scan) agents(dir string, others []*File) {
	for _, name := range []string{child(dir, "AGENTS.md"), child(child(dir, ".claude"), "AGENTS.md")} {
		if first := len(s.files); s.single(name, origin{AgentsMD, Team, dir}) {
			text := s.files[first].TextHash
			if slices.ContainsFunc(others, func(other *File) bool { return !other.Scoped && other.TextHash == text }) {
				s.files = slices.Delete(s.files, first, first+1)
			}
		}
	}
}

// single takes a file with a fixed name, wherever a link leads, and reports whether it loads.
func (s *scan) single(name string, from origin) bool {
	found := s.tree.resolve(name)
	return (found.Type != Missing || found.isLink) && s.take(candidate{node: found, name: name, origin: from})
}

// rules takes every rule beneath a rule folder.
func (s *scan) rules(dir string, from origin) {
	root := s.tree.resolve(dir)
	if root.Type == Missing && !root.isLink {
		return
	}
	// At start the host also minds a link further up, such as a linked .claude.
	root.isLink = root.isLink || s.atStart && root.real != dir
	candidates := s.walk(nil, candidate{node: root, name: dir, origin: from})
	s.parseAhead(candidates)
	for _, c := range candidates {
		s.take(c)
	}
}

func (s *scan) walk(found []candidate, c candidate) []candidate {
	switch {
	case !s.count(c.name):
	case c.Type == Missing:
		s.skip(c, NotFound)
	case c.isLink && !s.mayReach(c):
		s.skip(c, Outside)
	case c.Type == Folder && !s.seen[c.real]:
		s.seen[c.real] = true
		names, err := s.tree.list(c.node)
		if err != nil {
			s.skip(c, Unreadable)
		}
		found = slices.Grow(found, len(names))
		for _, name := range names {
			path := child(c.name, name)
			found = s.walk(found, candidate{node: s.tree.resolve(path), name: path, origin: c.origin})
		}
	case c.Type == Folder:
	case !strings.HasSuffix(c.name, ".md") || !isText(c.real):
		s.skip(c, WrongExtension)
	default:
		return append(found, c)
	}
	return found
}

// mayReach reports whether the host follows an import or a rule's link to c.
func (s *scan) mayReach(c candidate) bool {
	_, inside := Within(s.Launch, c.real)
	return inside || c.Owner == User || s.atStart && s.outsideApproved()
}

// take adds a file and what it imports, and reports whether it loads.
func (s *scan) take(c candidate) bool {
	if s.seen[c.real] && c.Type == Regular {
		return false
	}
	document, reason := s.admit(c)
	if document == nil {
		s.skip(c, reason)
		return false
	}
	s.seen[c.real] = true
	if document.Chars == 0 {
		return false
	}
	file := &File{
		Document: document, Path: c.real, Name: c.name, origin: c.origin, ImportedBy: c.from,
		Scoped:  c.Kind == Rule && len(document.Patterns) > 0,
		Foreign: c.Owner == Team && (c.real != c.name || c.from != nil) && !s.InRepository(c.real),
	}
	if file.Scoped && c.Owner == Team && c.real != c.name && !s.linkHoldsOnDemand(c) {
		s.skip(c, Outside)
	} else {
		s.files = append(s.files, file)
	}
	for _, by := range document.Imports {
		if name := s.ImportPath(file, by); s.count(name) {
			s.take(candidate{s.tree.resolve(name), name, c.origin, file, by, c.hops + 1})
		}
	}
	return true
}

// linkHoldsOnDemand is false for what only the user's approval let in: that holds at start alone.
func (s *scan) linkHoldsOnDemand(c candidate) bool {
	_, inside := Within(s.Launch, c.real)
	return inside || !s.atStart
}

func (s *scan) admit(c candidate) (*Document, Reason) {
	switch {
	case c.Type == Missing || c.Type == Folder:
		return nil, NotFound
	case c.from != nil && !s.mayReach(c):
		return nil, Outside
	case c.hops > maxImportHops:
		return nil, TooDeep
	case s.settings.excluded(c.name, c.real) && c.Owner != Managed && c.Kind != Memory:
		return nil, Excluded
	case !isText(c.name):
		return nil, WrongExtension
	case c.Size > MaxFileSize:
		return nil, TooLarge
	case c.Type != Regular:
		return nil, Unreadable
	}
	return s.document(c), Unreadable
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
	if rest, ok := strings.CutPrefix(by.Target, "~/"); ok && p.Home != "" {
		return filepath.Join(p.Home, rest)
	}
	if filepath.IsAbs(by.Target) {
		return filepath.Clean(by.Target)
	}
	return filepath.Join(filepath.Dir(file.Path), by.Target)
}
