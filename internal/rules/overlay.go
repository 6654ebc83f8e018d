package rules

import (
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// With returns the project as it would be if these files, by their absolute paths, had these texts, and the
// absent ones were not there.
func (p *Project) With(texts map[string]string, absent ...string) (*Project, error) {
	source := overlay{Source: p.store.tree.Source, texts: map[string]string{}}
	for _, path := range absent {
		real, _ := p.Resolve(path)
		source.absent = append(source.absent, real)
	}
	for path, text := range texts {
		real, _ := p.Resolve(path)
		source.texts[real] = text
	}
	store := newStore(p.Place, Options{Source: source, Memo: p.Memo(), Tokenizer: p.Tokenizer})
	return p.reload(store, p.View, p.isIgnored)
}

// overlay lays files over a Source. They and their folders have no version, so nothing is remembered about them.
type overlay struct {
	fsys.Source
	texts  map[string]string
	absent []string
}

func (o overlay) Stat(path string) fsys.Entry {
	if slices.Contains(o.absent, path) {
		return fsys.Entry{}
	}
	if text, ok := o.texts[path]; ok {
		return fsys.Entry{Type: fsys.Regular, Size: int64(len(text))}
	}
	if len(o.names(path)) > 0 {
		return fsys.Entry{Type: fsys.Folder}
	}
	return o.Source.Stat(path)
}

func (o overlay) List(dir string) ([]string, error) {
	names, err := o.Source.List(dir)
	added := o.names(dir)
	if len(added) == 0 {
		return names, err
	}
	return slices.Compact(slices.Sorted(slices.Values(append(added, names...)))), nil
}

func (o overlay) Read(path string, limit int64) (string, error) {
	if text, ok := o.texts[path]; ok {
		return text, nil
	}
	return o.Source.Read(path, limit)
}

func (o overlay) names(dir string) []string {
	var names []string
	for path := range o.texts {
		if relative, ok := fsys.Within(dir, path); ok && relative != "" {
			name, _, _ := strings.Cut(relative, "/")
			names = append(names, name)
		}
	}
	return names
}
