// Package rules models what Claude Code loads, at start and on touching a file. docs/host.md describes the behaviour.
package rules

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules/settings"
	"rulekeeper/internal/tokens"
)

// Project is what the host loads for one launch folder. It is a value: no query changes what another returns, and
// nothing that it hands out may be changed. It is safe for concurrent use.
type Project struct {
	Place
	git.Checkout
	Tokenizer tokens.Tokenizer
	View      View
	Settings  *settings.Settings

	Start   []*File // what loads at start, in the host's order
	Scoped  []*File // the scoped rules of the rule folders known at start
	Skipped []Skip  // what looks as if it should be among those, and is not

	store     *store
	isSlow    bool // to start, so that a second core is worth waking
	isIgnored func(name string) bool
	visible   fsys.Tree // the files that the View has
	claude    *File     // the project's CLAUDE.md at start that keeps every AGENTS.md from loading, if any
	visited   []string  // every file and link that the start looked at, loaded or not

	nested         OnceMap[string, Set]
	skills, agents lazy[[]*Skill]
	located        lazy[[]*Skill] // not yet read
	triggered      lazy[[]Triggered]
	triggerHomes   lazy[[]string]
	triggerSkills  lazy[[]*Skill]
	nestedSkills   lazy[[]*Skill] // with triggers
}

// Options choose what a Project is read from. The zero value reads the disk as this user, and remembers nothing.
type Options struct {
	Source    fsys.Source
	View      View
	Memo      *cache.Memo // must only ever be used with one Tokenizer
	Tokenizer tokens.Tokenizer
	// Start is set for the start of a session. Git is then asked within it for the nested rule folders, and the
	// triggers in those and in the skills are found, while the rules are read.
	Start context.Context
}

// Load reads what the host loads at start. It fails only past a limit.
// It does not ask what git ignores, so for the Repository view of a working tree use Shared.
func Load(place Place, options Options) (*Project, error) {
	store := newStore(place, options)
	checkout := git.FindCheckout(store.tree, place.Launch)
	p := newProject(place, checkout, store, options.View, func(string) bool { return false })
	if options.Start != nil {
		return p, p.findFilesAndTriggers(options.Start)
	}
	return p, p.findFiles()
}

func load(place Place, checkout git.Checkout, store *store, view View, isIgnored func(string) bool) (*Project, error) {
	p := newProject(place, checkout, store, view, isIgnored)
	return p, p.findFiles()
}

// newProject returns a project that has its settings, and no files yet.
func newProject(place Place, checkout git.Checkout, store *store, view View, isIgnored func(string) bool) *Project {
	p := &Project{Place: place, Checkout: checkout, Tokenizer: store.tokenizer, View: view, store: store}
	p.isIgnored = isIgnored
	p.visible = p.visibleTree()
	p.Settings = settings.Read(p.settingsSources(p.Checkout, view), p.visible, store.memo)
	return p
}

func (p *Project) findFiles() error {
	s := p.newScan(true)
	s.seen = make(map[string]bool, p.store.expected/2)
	p.claude = s.start()
	p.Skipped = s.skipped
	p.visited = s.visited
	for _, file := range s.files {
		if file.AtStart {
			p.Start = append(p.Start, file)
		} else {
			p.Scoped = append(p.Scoped, file)
		}
	}
	return s.err
}

// StartTokens is the cost of all the start files.
func (p *Project) StartTokens() int {
	total := 0
	for _, file := range p.Start {
		total += file.Tokens
	}
	return total
}

// Files lists the start files and the scoped rules.
func (p *Project) Files() []*File { return slices.Concat(p.Start, p.Scoped) }

// Version differs whenever Files does.
func (p *Project) Version() fsys.Version { return VersionOf(p.Files()) }

// VersionOf differs whenever one of the files does, in its names, its text or the way it loads.
func VersionOf(files []*File) fsys.Version {
	version := fsys.VersionOfText("")
	for _, file := range files {
		names := xxhash.Sum64String(file.Name) + 2*xxhash.Sum64String(file.Path)
		if file.AtStart {
			names++
		}
		version = version.With(names, file.Hash)
	}
	return version
}

// Read returns the text of any file as it is stored, whatever the View.
func (p *Project) Read(path string) (string, error) {
	text, err := p.store.read(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", p.Show(path), err)
	}
	return text, nil
}

// Resolve follows the links in an absolute path, which need not exist, and says what is there, whatever the View.
func (p *Project) Resolve(path string) (string, fsys.Entry) {
	found := p.store.tree.Resolve(filepath.Clean(path))
	return found.Real, found.Entry
}

// ResolveInView is Resolve for a verdict. The disk may hold more than the View, which must not change one.
func (p *Project) ResolveInView(path string) (string, fsys.Entry) {
	real, _ := p.Resolve(path)
	return real, p.Source().Stat(real)
}

// InRepository reports whether a resolved path lies in the checkout.
func (p *Project) InRepository(path string) bool { return fsys.Holds(p.Root, path) }

// Source returns the files as the View has them.
func (p *Project) Source() fsys.Source { return p.visible.Source }

func (p *Project) isOnDisk() bool {
	_, ok := p.visible.Source.(fsys.Disk)
	return ok
}

// Memo returns the memo that the project was loaded with, for results that derive from it.
func (p *Project) Memo() *cache.Memo { return p.store.memo }

// Repo returns the repository around the project.
func (p *Project) Repo() git.Repo {
	return git.Repo{Checkout: p.Checkout, Home: p.Home, Memo: p.store.memo}
}
