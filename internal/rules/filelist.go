package rules

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/pattern"
)

// FileList holds the files beneath a folder, for trying many rules on all of them. It is safe for concurrent use.
type FileList struct {
	*pattern.List
	root  string
	paths []string
}

// NewFileList takes sorted paths that are relative to root and use slashes.
func NewFileList(root string, paths []string) *FileList {
	return &FileList{List: pattern.NewList(paths), root: root, paths: paths}
}

func (l *FileList) baseOf(file *File) (string, bool) {
	base, inside := fsys.Within(l.root, file.Base)
	return strings.TrimPrefix(base+"/", "/"), inside
}

// Named yields the files and folders that some scope would match in a rule, relative to the rule's base.
func (l *FileList) Named(rule *File, scope pattern.Scope) iter.Seq[string] {
	return func(yield func(string) bool) {
		base, _ := l.baseOf(rule)
		for _, line := range scope.Patterns {
			for name := range l.Matching(base, line) {
				if !yield(name[len(base):]) {
					return
				}
			}
		}
	}
}

// Idle returns those of a rule's written patterns, other than negations, that match no file in the list.
func (l *FileList) Idle(rule *File) []string {
	base, _ := l.baseOf(rule)
	live := make([]bool, len(rule.Written))
	for _, line := range rule.Patterns {
		if !live[line.Source] {
			for range l.Matching(base, line) {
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
			for matched := range l.Matching(base, line) {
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

// WithScope returns the file as it would be with these patterns.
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
		name := pattern.Sample(line.Line)
		if line.Negated || !filepath.IsLocal(name) {
			continue
		}
		paths = append(paths, filepath.Join(f.Base, name))
		if !pattern.HasExtension(name) {
			paths = append(paths, filepath.Join(f.Base, name, "x"))
		}
	}
	return paths
}
