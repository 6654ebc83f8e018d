package rules

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/settings"
)

// scan is one pass of the host over a set of folders. It takes each file once, by the first way that leads to it.
type scan struct {
	*Project
	atStart bool
	seen    map[string]bool
	entries int

	files       []*File
	agentsOffBy *File // the first that turns AGENTS.md off
	skipped     []Skip
	visited     []string
	err         error
}

func (p *Project) newScan(atStart bool) *scan {
	return &scan{Project: p, atStart: atStart, seen: map[string]bool{}}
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

func (s *scan) candidate(name string, from origin) candidate {
	found := s.visible.Resolve(name)
	if found.IsLink || found.Type == fsys.Regular {
		s.visited = append(s.visited, name)
	}
	if found.Real != name && found.Type == fsys.Regular {
		s.visited = append(s.visited, found.Real)
	}
	return candidate{Node: found, name: name, origin: from}
}

func (c candidate) isAbsent() bool { return c.Type == fsys.Missing && !c.IsLink }

// single takes a file with a fixed name, wherever a link leads. It returns the resolved path, or "" if none is there.
func (s *scan) single(name string, from origin) string {
	c := s.candidate(name, from)
	if c.isAbsent() || c.Type == fsys.Folder && !c.IsLink {
		return ""
	}
	s.take(c)
	return c.Real
}

// rules takes every rule beneath a rule folder.
func (s *scan) rules(dir string, from origin) {
	root := s.candidate(dir, from)
	if root.isAbsent() {
		return
	}
	// At start the host also minds a link further up, such as a linked .claude.
	root.IsLink = root.IsLink || s.atStart && root.Real != dir
	names := s.walk(nil, root)
	s.store.parseAhead(s.visible, names)
	for _, name := range names {
		s.take(candidate{Node: s.visible.Resolve(name), name: name, origin: from})
	}
}

// walk appends the names of the rules beneath c.
func (s *scan) walk(found []string, c candidate) []string {
	switch {
	case !s.count(c.name) || c.isAbsent():
	case c.IsLink && !s.mayReach(c):
		s.skip(c, Outside)
	case c.Type == fsys.Missing:
		s.skip(c, NotFound)
	case c.Type == fsys.Folder && !s.seen[c.Real]:
		s.seen[c.Real] = true
		names, err := s.store.list(c.Node)
		if err != nil {
			s.skip(c, Unreadable)
		}
		for _, name := range names {
			found = s.walk(found, s.candidate(fsys.Child(c.name, name), c.origin))
		}
	case c.Type == fsys.Folder:
	case !strings.HasSuffix(c.name, ".md") || !IsText(c.Real):
		s.skip(c, WrongExtension)
	default:
		return append(found, c.name)
	}
	return found
}

// mayReach reports whether the host follows an import or a rule's link to c.
func (s *scan) mayReach(c candidate) bool {
	inside := fsys.Holds(s.Launch, c.Real) && (c.from == nil || fsys.Holds(s.Launch, c.name))
	return inside || c.Owner == User || (s.atStart || c.Kind == AgentsMD) && s.Settings.OutsideApproved()
}

// take adds a file and what it imports.
func (s *scan) take(c candidate) {
	if s.seen[c.Real] && c.Type == fsys.Regular {
		return
	}
	if setting := s.excludedBy(c); setting != "" {
		s.exclude(c, setting)
		return
	}
	document, reason := s.admit(c)
	if document == nil {
		s.skip(c, reason)
		return
	}
	s.seen[c.Real] = true
	if document.Chars == 0 {
		return
	}
	scoped := c.Kind == Rule && len(document.Patterns) > 0
	file := &File{
		Document:   document,
		Path:       c.Real,
		Name:       c.name,
		origin:     c.origin,
		ImportedBy: c.from,
		AtStart:    s.atStart && !scoped,
		Scoped:     scoped,
	}
	switch {
	case scoped && s.atStart && file.isChosenByProject() && !fsys.Holds(s.Launch, c.Real):
		s.skip(c, Outside) // What only the user's approval let in holds at start alone.
	case file.AtStart && s.Settings.ManagedOnly && c.Owner != Managed && c.Kind != Memory:
		s.exclude(c, "instructionFiles")
	default:
		s.files = append(s.files, file)
	}
	for _, by := range document.Imports {
		if name := s.ImportPath(file, by); s.count(name) {
			imported := s.candidate(name, c.origin)
			imported.from = file
			imported.by = by
			imported.hops = c.hops + 1
			s.take(imported)
		}
	}
}

// admit returns a candidate's text, or else why the host skips it.
func (s *scan) admit(c candidate) (*Document, Reason) {
	switch {
	case c.Type == fsys.Missing || c.Type == fsys.Folder:
		return nil, NotFound
	case c.from != nil && !s.mayReach(c), s.View == Repository && c.by.IsAbsolute():
		return nil, Outside
	case c.hops > maxImportHops:
		return nil, TooDeep
	case !IsText(c.name):
		return nil, WrongExtension
	case c.Size > MaxFileSize:
		return nil, TooLarge
	case c.Type != fsys.Regular:
		return nil, Unreadable
	}
	return s.store.document(c.Node, c.Kind), Unreadable
}

// excludedBy returns the setting by which the user has turned a file off, or "".
func (s *scan) excludedBy(c candidate) string {
	source := settings.Project
	if c.Owner == User {
		source = settings.User
	} else if c.Kind == LocalMD {
		source = settings.Local
	}
	// claudeMdExcludes goes by the name under which the host comes upon a file, and for a rule also by a link's target.
	linkedRule := c.Kind == Rule && c.from == nil && c.Real != c.name
	switch {
	case c.Type == fsys.Missing || c.Type == fsys.Folder:
	case s.Settings.InstructionsOffBy != "":
		return s.Settings.InstructionsOffBy
	case c.Owner == Managed || c.Kind == Memory:
	case !s.Settings.Uses(source):
		return "--setting-sources"
	case s.Settings.Excludes(c.name) || linkedRule && s.Settings.Excludes(c.Real):
		return "claudeMdExcludes"
	case c.Owner == Team && s.Settings.DeniesReading(c.Real):
		return "permissions.deny"
	case c.Owner == Team && c.from == nil && s.isOtherProfile(c.Base, c.name):
		return "CLAUDE_CONFIG_DIR"
	}
	return ""
}

// isOtherProfile reports whether a path lies in ~/.claude while the user has chosen another folder. The host then
// does not take that for the home folder's instructions, unless the home folder is itself the project.
func (p *Project) isOtherProfile(base, path string) bool {
	if p.Home == "" || base == p.Root || base == p.Launch || p.ConfigDir == fsys.Child(p.Home, ".claude") {
		return false
	}
	return base == p.store.tree.Resolve(p.Home).Real && fsys.Holds(fsys.Child(base, ".claude"), path)
}

func (s *scan) exclude(c candidate, setting string) {
	s.skip(c, Excluded)
	s.skipped[len(s.skipped)-1].By = setting
}

func (s *scan) skip(c candidate, reason Reason) {
	s.skipped = append(s.skipped, Skip{Path: c.name, Reason: reason, Kind: c.Kind, From: c.from, Import: c.by})
}

// count reports whether there is room to look at one more path.
func (s *scan) count(path string) bool {
	s.entries++
	if s.entries > maxEntries && s.err == nil {
		s.err = fmt.Errorf("more than %d rule files, folders and imports; gave up at %s", maxEntries, s.Show(path))
	}
	return s.err == nil
}

// IsAbsolute reports whether an import starts at the root or the home folder, and so suits one machine only.
func (by Import) IsAbsolute() bool {
	return filepath.IsAbs(by.Target) || strings.HasPrefix(by.Target, "~/")
}

// ImportPath returns the path that an import names. It is relative to the file itself, not to a link to it.
func (p *Project) ImportPath(file *File, by Import) string {
	if path := p.ExpandHome(by.Target); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	dir, _ := fsys.Split(file.Path)
	return filepath.Join(dir, by.Target)
}

// textExtensions are the ones that the host reads as instructions.
const textExtensions = "md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs" +
	" mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1" +
	" bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm" +
	" lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt" +
	" rst adoc asciidoc org tex latex lock log diff patch"

// IsText reports whether a name has one of textExtensions, or none.
func IsText(path string) bool {
	_, name := fsys.Split(path)
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || name[dot:] == ".md" {
		return true
	}
	return phrase.Among(strings.ToLower(name[dot+1:]), textExtensions)
}
