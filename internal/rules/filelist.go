package rules

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// FileList holds the files beneath a folder, for trying many patterns on all of them.
type FileList struct {
	root   string
	paths  []string
	folded string // every path, in one text that can be searched for a pattern's literal
	starts []int  // of each path in folded, and then its length
}

// NewFileList takes sorted paths that are relative to root and use slashes.
func NewFileList(root string, paths []string) *FileList {
	l := &FileList{root: root, paths: paths, folded: fold(strings.Join(paths, "\x00") + "\x00"), starts: make([]int, 1, len(paths)+1)}
	for range paths {
		start := l.starts[len(l.starts)-1]
		l.starts = append(l.starts, start+strings.IndexByte(l.folded[start:], 0)+1)
	}
	return l
}

// Covered yields the absolute paths that a file loads for on demand, some of them more than once.
func (l *FileList) Covered(file *File) iter.Seq[string] {
	return func(yield func(string) bool) {
		base, inside := Within(l.root, file.Base)
		if !inside {
			return
		}
		first, end := 0, len(l.paths)
		if base != "" {
			first, _ = slices.BinarySearch(l.paths, base+"/")
			end, _ = slices.BinarySearch(l.paths, base+"0") // the character after the slash
			base += "/"
		}
		patterns := file.Patterns
		if !file.Scoped {
			patterns = []Pattern{{glob: "*"}}
		}
		for _, pattern := range patterns {
			if pattern.Negated || pattern.Void() {
				continue
			}
			for i := range l.holding(literals(pattern), first, end) {
				if (!file.Scoped || file.has(l.paths[i][len(base):])) && !yield(filepath.Join(l.root, l.paths[i])) {
					return
				}
			}
		}
	}
}

// literals gives texts that every match of a pattern holds, the longest first.
func literals(pattern Pattern) []string {
	if strings.ContainsAny(pattern.glob, `[\`) {
		return []string{pattern.literal}
	}
	texts := []string{""}
	for text := range strings.FieldsFuncSeq(pattern.glob, func(r rune) bool { return r == '*' || r == '?' }) {
		texts = append(texts, strings.Trim(text, "/"))
	}
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	return texts
}

// holding yields the indexes in a range whose paths hold all the texts.
func (l *FileList) holding(texts []string, first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := first; i < end; i++ {
			at := strings.Index(l.folded[l.starts[i]:l.starts[end]], texts[0])
			if at < 0 {
				return
			}
			if at += l.starts[i]; at >= l.starts[i+1] {
				i, _ = slices.BinarySearch(l.starts, at+1)
				i--
			}
			path := l.folded[l.starts[i]:l.starts[i+1]]
			if !slices.ContainsFunc(texts[1:], func(text string) bool { return !strings.Contains(path, text) }) && !yield(i) {
				return
			}
		}
	}
}

// Matches reports whether a file loads for any path in the list.
func (l *FileList) Matches(file *File) bool {
	for range l.Covered(file) {
		return true
	}
	return false
}

// WithScope gives the file as it would be with these patterns.
func (f *File) WithScope(patterns ...string) *File {
	changed := *f
	changed.Document = &Document{Scope: NewScope(patterns...)}
	changed.Scoped = len(changed.Patterns) > 0
	return &changed
}

// Samples makes up absolute paths that a file's patterns name. A nested file has one in its folder.
func (f *File) Samples() []string {
	if !f.Scoped {
		return []string{child(f.Base, "x")}
	}
	var paths []string
	for _, pattern := range f.Patterns {
		if name := sample(pattern.Line); !pattern.Negated && filepath.IsLocal(name) {
			if paths = append(paths, filepath.Join(f.Base, name)); !hasExtension(name) {
				paths = append(paths, filepath.Join(f.Base, name, "x"))
			}
		}
	}
	return paths
}
