package rules

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
)

// View says whose files and settings a Project is made of.
type View uint8

const (
	// Machine is all that the host finds on this machine, for this user.
	Machine View = iota
	// Repository is what every clone has: nothing outside it or ignored by git, none of the user's or managed files,
	// no untracked local file and no environment. Budgets and verdicts go by it, so that the hook, a laptop and CI agree.
	Repository
)

// Shared returns the Repository view of a project, which shares its Documents.
// It goes by listed, which is what git.Files returned, and asks git if that is nil. Given a listing, it also has the
// files that a sparse checkout leaves out.
// If git fails, the view is returned with the error, and nothing counts as ignored.
func (p *Project) Shared(ctx context.Context, listed []string) (*Project, error) {
	if p.View == Repository {
		return p, nil
	}
	ignores := &ignoreList{ctx: ctx, project: p, listed: listed, known: map[string]bool{}}
	var leftOut *git.Snapshot
	if listed == nil {
		ignores.learn(p.namesInRepository()) // One question about all that this machine loads spares one about each.
	} else {
		leftOut, ignores.err = git.LeftOut(ctx, p.Checkout, MaxFileSize)
	}
	if leftOut == nil || ignores.err != nil {
		shared, err := load(p.Place, p.Checkout, p.store, Repository, ignores.has)
		return shared, cmp.Or(err, ignores.err)
	}
	shared, err := load(p.Place, p.Checkout, p.storeWith(leftOut), Repository, ignores.has)
	return shared, cmp.Or(err, ignores.err, leftOut.Err())
}

// PrepareShared asks git what Shared will need besides the listing, for a caller who is still waiting for that.
func (p *Project) PrepareShared(ctx context.Context) {
	if slices.ContainsFunc(p.namesInRepository(), isLocal) {
		_, _ = p.tracked(ctx) // The answer is kept.
	}
}

// namesInRepository lists the files that loading came upon, as git names them.
func (p *Project) namesInRepository() []string {
	files := slices.Clone(p.visited)
	for _, file := range p.Settings.Files {
		files = append(files, file.Path)
	}
	var names []string
	for _, file := range files {
		dir, base := fsys.Split(file)
		if real := p.store.tree.Resolve(dir).Real; real != dir { // git refuses a path that passes through a link.
			file = fsys.Child(real, base)
		}
		if name, inside := fsys.Within(p.Root, file); inside {
			names = append(names, name)
		}
	}
	return names
}

// ignoreList tells which files git ignores, and asks about each once.
type ignoreList struct {
	listed  []string // all that git does not ignore, sorted, or nil
	ctx     context.Context
	project *Project

	mu    sync.Mutex
	known map[string]bool
	err   error
}

func (l *ignoreList) learn(names []string) {
	names = slices.DeleteFunc(names, func(name string) bool {
		_, known := l.known[name]
		return known || l.listingTells(name)
	})
	if len(names) == 0 || l.err != nil {
		return
	}
	ignored, err := git.IgnoredSet(l.ctx, l.project.Repo(), names)
	l.err = err
	for _, name := range names {
		l.known[name] = ignored[name] && err == nil
	}
}

// listingTells is false for a name with accents, which a file system may spell otherwise than git.
func (l *ignoreList) listingTells(name string) bool {
	_, listed := slices.BinarySearch(l.listed, name)
	return listed || l.listed != nil && len(name) == utf8.RuneCountInString(name)
}

// has counts a local file as ignored unless it is committed.
func (l *ignoreList) has(name string) bool {
	if !isLocal(name) {
		return l.isIgnored(name)
	}
	tracked, _ := l.project.tracked(l.ctx) // Without an answer it is private, as it nearly always is.
	return !slices.Contains(tracked, name)
}

func isLocal(name string) bool {
	return path.Base(name) == "CLAUDE.local.md" || path.Base(name) == "settings.local.json"
}

func (l *ignoreList) isIgnored(name string) bool {
	if l.listingTells(name) {
		// A submodule is one entry, for all that lies beneath it.
		for ; name != "."; name = path.Dir(name) {
			if _, listed := slices.BinarySearch(l.listed, name); listed {
				return false
			}
		}
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.learn([]string{name})
	return l.known[name]
}

func (p *Project) visibleTree() fsys.Tree {
	if p.View == Machine {
		return p.store.tree
	}
	source := repositorySource{Source: p.store.tree.Source, project: p}
	return fsys.NewTreeOfSize(source, p.Launch, p.store.expected)
}

// repositorySource hides the files that a fresh clone would not have.
type repositorySource struct {
	fsys.Source
	project *Project
}

// Stat implements fsys.Source. It takes what the other view has found out, and asks the disk for no more.
func (s repositorySource) Stat(path string) fsys.Entry {
	name, inside := fsys.Within(s.project.Root, path)
	// The user's folder lies in the repository when that is their home folder.
	if own := s.project.ConfigDir; !inside || s.project.InRepository(own) && fsys.Holds(own, path) {
		return fsys.Entry{}
	}
	found := s.project.store.tree.Resolve(path)
	if !found.IsLink && found.Real != path && filepath.Base(found.Real) != filepath.Base(path) {
		return fsys.Entry{} // Not every clone ignores letter case.
	}
	entry := found.Unfollowed()
	if entry.Type != fsys.Missing && entry.Type != fsys.Folder && s.project.isIgnored(name) {
		return fsys.Entry{}
	}
	return entry
}
