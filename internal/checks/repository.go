package checks

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// Listing gives a repository's files, as git.Files does.
type Listing func() ([]string, error)

// List starts to list a repository's files, so that git runs while the instructions are parsed.
func List(ctx context.Context, checkout git.Checkout) Listing {
	listing := sync.OnceValues(func() ([]string, error) { return git.Files(ctx, checkout) })
	go func() { _, _ = listing() }()
	return listing
}

// repository lists the repository's files, relative to Root. Only a check that walks may call it.
func (p *pass) repository() []string {
	if p.repoFiles == nil {
		files, err := p.listing()
		p.fail(err)
		p.repoFiles = append([]string{}, files...)
	}
	return p.repoFiles
}

// fileList is the repository's files, ready for patterns.
func (p *pass) fileList() *rules.FileList {
	if p.matchable == nil {
		p.matchable = rules.NewFileList(p.Root, p.repository())
	}
	return p.matchable
}

func isListed(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// ignored tells which names, relative to Root, git ignores. Git is asked only about those that the listing lacks.
func (p *pass) ignored(names []string) map[string]bool {
	if !p.hurried {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isListed(p.repository(), name) })
	}
	ignored, err := git.IgnoredSet(p.ctx, p.Repo(), names)
	p.fail(err)
	return ignored
}

// askListing gives the names that pick chooses, given the repository's files. The hook makes do with git's index.
func (p *pass) askListing(question string, names []string, pick func(files, names []string) []string) map[string]bool {
	if p.hurried {
		picked, err := git.AskIndex(p.ctx, p.Repo(), question, names, pick)
		p.fail(err)
		return picked
	}
	picked := map[string]bool{}
	for _, name := range pick(p.repository(), names) {
		picked[name] = true
	}
	return picked
}

// unlisted tells which of these absolute paths could exist without being listed:
// git ignores them, or they lie in a submodule or behind a link.
func (p *pass) unlisted(paths []string) map[string]bool {
	hidden := map[string]bool{}
	var names []string
	for _, absolute := range paths {
		name, inside := fsys.Within(p.Root, absolute)
		if real, _ := p.Resolve(absolute); real != absolute || !p.hurried && isBeneathEntry(p.repository(), name) {
			hidden[absolute] = true
		} else if inside && name != "" {
			names = append(names, name)
		}
	}
	for name, ignored := range p.ignored(names) {
		hidden[filepath.Join(p.Root, name)] = ignored
	}
	return hidden
}

// isBeneathEntry reports whether a name goes on beneath a listed one, which is then a submodule or a link.
func isBeneathEntry(files []string, name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if isListed(files, dir) {
			return true
		}
	}
	return false
}
