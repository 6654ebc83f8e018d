// Package fsys reads files and follows links, on the disk or in another Source.
package fsys

import (
	"path/filepath"
	"strings"
)

// Separator is filepath.Separator as a string.
const Separator = string(filepath.Separator)

// MaxPath is the length in bytes of the longest path that Linux or macOS opens.
const MaxPath = 4096

// Split is filepath.Dir and filepath.Base for a path that is already clean. A root has no name.
func Split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = dir[:len(dir)-1]
	}
	return dir, name
}

// Child is filepath.Join for a clean folder and a plain name.
func Child(dir, name string) string {
	if strings.HasSuffix(dir, Separator) {
		return dir + name
	}
	return dir + Separator + name
}

// Ancestors lists the folders from the root down to dir.
func Ancestors(dir string) []string {
	parent, name := Split(dir)
	if name == "" || parent == "" {
		return append(make([]string, 0, 8), dir)
	}
	return append(Ancestors(parent), dir)
}

// Within returns path relative to dir, with slashes, if it lies in dir or is dir. Both are clean and absolute.
func Within(dir, path string) (string, bool) {
	if len(path) < len(dir) || !samePath(path[:len(dir)], dir) {
		return "", false
	}
	rest, cut := strings.CutPrefix(path[len(dir):], Separator)
	return filepath.ToSlash(rest), cut || rest == "" || strings.HasSuffix(dir, Separator)
}

// Relative returns the way from a folder to a target, with slashes. If there is none, it returns the target.
func Relative(folder, target string) string {
	relative, err := filepath.Rel(folder, target)
	if err != nil {
		return target
	}
	return filepath.ToSlash(relative)
}

// Holds reports whether path lies in dir or is dir. Both are clean and absolute.
func Holds(dir, path string) bool {
	_, inside := Within(dir, path)
	return inside
}

func samePath(a, b string) bool {
	return a == b || filepath.Separator == '\\' && strings.EqualFold(a, b)
}
