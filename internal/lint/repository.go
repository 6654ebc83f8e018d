package lint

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

// Lister returns a repository's files, as git.Files does.
type Lister func() ([]string, error)

// StartListing starts to list a repository's files, so that git runs while the instructions are parsed.
func StartListing(ctx context.Context, checkout git.Checkout) Lister {
	lister := sync.OnceValues(func() ([]string, error) { return git.Files(ctx, checkout) })
	go func() { _, _ = lister() }()
	return lister
}

// Listed returns the repository's files, sorted and relative to Root. It is for a check that needs the Listing, and
// for any check in a whole run.
func (p *Pass) Listed() []string {
	if p.lister == nil {
		return nil
	}
	names, err := p.lister()
	p.Fail(err)
	return names
}

// FileList is Listed, made ready for patterns.
func (p *Pass) FileList() *rules.FileList { return p.fileList() }

// Ignored tells which names, relative to Root, git ignores on this machine.
func (p *Pass) Ignored(names []string) map[string]bool { return p.askIgnored(git.IgnoredSet, names) }

// IgnoredInEveryClone is Ignored without the lists that only this machine has, which must not excuse a missing file.
func (p *Pass) IgnoredInEveryClone(names []string) map[string]bool {
	return p.askIgnored(git.IgnoredInEveryClone, names)
}

func (p *Pass) askIgnored(
	ask func(context.Context, git.Repo, []string) (map[string]bool, error), names []string,
) map[string]bool {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return IsListed(p.Listed(), name) })
	ignored, err := ask(p.Context, p.Repo(), names)
	p.Fail(err)
	return ignored
}

// Ask returns what answer says about each name, given the repository's sorted files. It needs no Listing: without one,
// each answer is remembered under the question until git's index changes.
func (p *Pass) Ask(
	question string, names []string, answer func(files, names []string) map[string]string,
) map[string]string {
	if p.lister != nil {
		return answer(p.Listed(), names)
	}
	answers, err := git.AskIndex(p.Context, p.Repo(), question, names, answer)
	p.Fail(err)
	return answers
}

// Hidden tells which of these absolute paths could exist without being listed: git ignores them, or they lie in a
// submodule or behind a link.
func (p *Pass) Hidden(paths []string) map[string]bool {
	hidden := map[string]bool{}
	var names []string
	for _, absolute := range paths {
		name, inside := fsys.Within(p.Root, absolute)
		if real, _ := p.Resolve(absolute); real != absolute || IsBeneathEntry(p.Listed(), name) {
			hidden[absolute] = true
		} else if inside && name != "" {
			names = append(names, name)
		}
	}
	for name, ignored := range p.IgnoredInEveryClone(names) {
		hidden[filepath.Join(p.Root, name)] = ignored
	}
	return hidden
}

// IsListed reports whether a sorted list holds a name.
func IsListed(files []string, name string) bool {
	_, found := slices.BinarySearch(files, name)
	return found
}

// IsBeneathEntry reports whether a name goes on beneath a listed one, which is then a submodule or a link.
func IsBeneathEntry(files []string, name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if IsListed(files, dir) {
			return true
		}
	}
	return false
}
