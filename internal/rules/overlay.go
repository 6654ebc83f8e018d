package rules

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// With returns the project as it would be if these files, by their absolute paths, had these texts, and the
// absent ones were not there.
func (p *Project) With(texts map[string]string, absent ...string) (*Project, error) {
	top := proposed{}
	for path, text := range texts {
		real, _ := p.Resolve(path)
		top[real] = text
	}
	var removed []string
	for _, path := range absent {
		real, _ := p.Resolve(path)
		dir, _ := p.Resolve(filepath.Dir(path))
		removed = append(removed, real, filepath.Join(dir, filepath.Base(path))) // The second may be a link to the first.
	}
	return load(p.Place, p.Checkout, p.storeWith(top, removed...), p.View, p.isIgnored)
}

// Parse reads the text of an instruction file, once for the project and all that With makes of it.
func (p *Project) Parse(text string) *Document { return p.store.parseFile(text) }

// storeWith returns a store of the project's files with others laid over them, and without the absent ones.
func (p *Project) storeWith(top fsys.Source, absent ...string) *store {
	source := overlay{Source: p.store.tree.Source, below: p.store, top: top, absent: absent}
	return newStore(p.Place, Options{Source: source, Memo: p.Memo(), Tokenizer: p.Tokenizer})
}

// overlay lays one Source over another. The folders of the upper one have no version, so no listing is remembered.
type overlay struct {
	fsys.Source
	below  *store // what is known of the lower one already
	top    fsys.Source
	absent []string
}

func (o overlay) holder(path string) fsys.Source {
	if o.top.Stat(path).Type != fsys.Missing {
		return o.top
	}
	return o.Source
}

func (o overlay) Stat(path string) fsys.Entry {
	if slices.Contains(o.absent, path) {
		return fsys.Entry{}
	}
	entry := o.top.Stat(path)
	switch entry.Type {
	case fsys.Missing:
		return o.below.tree.Resolve(path).Unfollowed()
	case fsys.Folder:
		entry.Version = fsys.Unsettled
	}
	return entry
}

func (o overlay) List(dir string) ([]string, error) {
	names, err := o.below.list(o.below.tree.Resolve(dir))
	added, _ := o.top.List(dir)
	if len(added) == 0 {
		return names, err
	}
	return slices.Compact(slices.Sorted(slices.Values(append(added, names...)))), nil
}

func (o overlay) Read(path string, limit int64) (string, error) {
	return o.holder(path).Read(path, limit)
}

func (o overlay) ReadLink(path string) (string, error) { return o.holder(path).ReadLink(path) }

// proposed is a Source of texts by their absolute paths.
type proposed map[string]string

func (p proposed) Stat(path string) fsys.Entry {
	if text, ok := p[path]; ok {
		return fsys.Entry{Type: fsys.Regular, Size: int64(len(text))}
	}
	if names, _ := p.List(path); len(names) > 0 {
		return fsys.Entry{Type: fsys.Folder}
	}
	return fsys.Entry{}
}

func (p proposed) List(dir string) ([]string, error) {
	var names []string
	for path := range p {
		if relative, ok := fsys.Within(dir, path); ok && relative != "" {
			name, _, _ := strings.Cut(relative, "/")
			names = append(names, name)
		}
	}
	return names, nil
}

func (p proposed) Read(path string, _ int64) (string, error) { return p[path], nil }

func (proposed) ReadLink(string) (string, error) { return "", fs.ErrInvalid }
