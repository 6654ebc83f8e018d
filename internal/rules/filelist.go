package rules

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/pattern"
)

// FileList holds the files beneath a folder, for trying many patterns on all of them.
type FileList struct {
	root  string
	paths []string

	// A pattern that matches a file matches its name or one of its folders', so the ending of that name finds it.
	names    []*listedName
	byEnding map[uint16][]*listedName
}

// listedName is paths[file][:end]: a file, or a folder and the first file in it.
type listedName struct {
	file, end int
	folded    string // once it was needed
}

// NewFileList takes sorted paths that are relative to root and use slashes.
func NewFileList(root string, paths []string) *FileList {
	names := make([]listedName, 0, len(paths)*3/2)
	previous := ""
	for i, file := range paths {
		for end := len(file); end > 0 && (end == len(file) || !strings.HasPrefix(previous, file[:end+1])); end = strings.LastIndexByte(file[:end], '/') {
			names = append(names, listedName{file: i, end: end})
		}
		previous = file
	}
	l := &FileList{root: root, paths: paths, names: make([]*listedName, len(names)), byEnding: map[uint16][]*listedName{}}
	for i := range names {
		name := &names[i]
		if l.names[i] = name; name.end > 1 {
			key := ending(paths[name.file][:name.end])
			l.byEnding[key] = append(l.byEnding[key], name)
		}
	}
	return l
}

// ending gives the last two bytes of a text, without letter case.
func ending(text string) uint16 {
	return uint16(text[len(text)-2])<<8 | uint16(text[len(text)-1]) | 0x2020
}

// Folders yields every folder.
func (l *FileList) Folders() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range l.names {
			if file := l.paths[name.file]; name.end < len(file) && !yield(file[:name.end]) {
				return
			}
		}
	}
}

// matching yields the files and folders beneath base, which is empty or ends in a slash, that a pattern matches.
func (l *FileList) matching(base string, line pattern.Pattern) iter.Seq[*listedName] {
	return func(yield func(*listedName) bool) {
		if line.Negated || line.Void() {
			return
		}
		prefix, suffix := plainEnds(line)
		names, foldedBase := l.names, len(pattern.Fold(base))
		if len(suffix) > 1 {
			names = l.byEnding[ending(suffix)]
		}
		for _, name := range names {
			file := l.paths[name.file]
			text, inside := strings.CutPrefix(file[:name.end], base)
			if !line.Anchored {
				text = text[strings.LastIndexByte(text, '/')+1:]
			}
			if !inside || len(text) < max(len(prefix), len(suffix)) ||
				!strings.EqualFold(text[len(text)-len(suffix):], suffix) || !strings.EqualFold(text[:len(prefix)], prefix) {
				continue
			}
			if name.folded == "" {
				name.folded = pattern.Fold(file[:name.end])
			}
			if text = name.folded[foldedBase:]; line.Matches(text, path.Base(text), name.end < len(file)) && !yield(name) {
				return
			}
		}
	}
}

// plainEnds gives the ASCII text that every match of a pattern starts with, and ends with.
func plainEnds(line pattern.Pattern) (prefix, suffix string) {
	isSpecial := func(r rune) bool { return r >= utf8.RuneSelf || strings.ContainsRune(`*?[]\`, r) }
	glob := line.Glob
	prefix, suffix = glob, glob
	if first := strings.IndexFunc(glob, isSpecial); first >= 0 {
		prefix, suffix = glob[:first], glob[len(strings.TrimRightFunc(glob, func(r rune) bool { return !isSpecial(r) })):]
	}
	// A ** can stand for nothing, and takes a slash with it.
	return strings.TrimSuffix(prefix, "/"), strings.TrimPrefix(suffix, "/")
}

func (l *FileList) baseOf(file *File) (string, bool) {
	base, inside := fsys.Within(l.root, file.Base)
	return strings.TrimPrefix(base+"/", "/"), inside
}

// Idle gives those of a rule's written patterns, other than negations, that match no file in the list.
func (l *FileList) Idle(rule *File) []string {
	base, _ := l.baseOf(rule)
	live := make([]bool, len(rule.Written))
	for _, line := range rule.Patterns {
		if !live[line.Source] {
			for range l.matching(base, line) {
				live[line.Source] = true
				break
			}
		}
	}
	var idle []string
	for i, written := range rule.Written {
		if !live[i] && written[0] != '!' {
			idle = append(idle, written)
		}
	}
	return idle
}

// Covered yields the absolute paths that a file loads for on demand, some of them more than once.
func (l *FileList) Covered(file *File) iter.Seq[string] {
	return func(yield func(string) bool) {
		base, inside := l.baseOf(file)
		if !inside {
			return
		}
		patterns := file.Patterns
		if !file.Scoped {
			patterns = pattern.NewScope("/*").Patterns
		}
		for _, line := range patterns {
			for name := range l.matching(base, line) {
				matched := l.paths[name.file][:name.end]
				first, _ := slices.BinarySearch(l.paths, matched)
				for _, covered := range l.paths[first:] {
					if !strings.HasPrefix(covered, matched) {
						break
					}
					if (!file.Scoped || file.Has(covered[len(base):])) && !yield(filepath.Join(l.root, covered)) {
						return
					}
				}
			}
		}
	}
}

// WithScope gives the file as it would be with these patterns.
func (f *File) WithScope(patterns ...string) *File {
	changed := *f
	changed.Document = &Document{Scope: pattern.NewScope(patterns...)}
	changed.Scoped = len(changed.Patterns) > 0
	return &changed
}

// Samples makes up absolute paths that a file's patterns name. A nested file has one in its folder.
func (f *File) Samples() []string {
	if !f.Scoped {
		return []string{fsys.Child(f.Base, "x")}
	}
	var paths []string
	for _, line := range f.Patterns {
		if name := pattern.Sample(line.Line); !line.Negated && filepath.IsLocal(name) {
			if paths = append(paths, filepath.Join(f.Base, name)); !pattern.HasExtension(name) {
				paths = append(paths, filepath.Join(f.Base, name, "x"))
			}
		}
	}
	return paths
}
