package rules

import (
	"path/filepath"
	"strings"

	"rulekeeper/internal/cache"
)

const (
	separator   = string(filepath.Separator)
	maxLinkHops = 40 // as in Linux
)

// node is what a path leads to once every link on the way is followed.
type node struct {
	Entry
	real   string
	isLink bool // the path's last element is itself a link
}

// tree resolves links over a Source, asking it about each folder once.
type tree struct {
	source  Source
	memo    *cache.Memo
	folders map[string]node
}

// newTree starts from a folder whose path is known to hold no link.
func newTree(source Source, memo *cache.Memo, realDir string) tree {
	t := tree{source, memo, map[string]node{}}
	for _, dir := range ancestors(realDir) {
		t.folders[dir] = node{Entry: Entry{Type: Folder}, real: dir}
	}
	return t
}

// resolve follows the links in a clean, absolute path. What is missing is kept as it is written.
func (t tree) resolve(path string) node {
	hops := maxLinkHops
	return t.follow(path, &hops)
}

func (t tree) follow(path string, hops *int) node {
	if known, ok := t.folders[path]; ok {
		return known
	}
	dir, name := splitPath(path)
	if name == "" {
		return node{Entry: Entry{Type: Folder}, real: path}
	}
	parent, ok := t.folders[dir]
	if !ok {
		parent = t.follow(dir, hops)
		t.folders[dir] = parent
	}
	found := node{real: path}
	if parent.real != dir {
		found.real = child(parent.real, name)
	}
	if parent.Type == Folder {
		found.Entry = t.source.Stat(found.real)
	}
	if found.Type == Link {
		target, err := t.source.ReadLink(found.real)
		if *hops--; err != nil || *hops < 0 {
			return node{real: found.real, isLink: true}
		}
		found = t.followTarget(parent.real, target, hops)
		found.isLink = true
	}
	if found.Type == Folder {
		t.folders[path] = found
	}
	return found
}

// followTarget goes element by element, because ".." after a link means the parent of where the link leads.
func (t tree) followTarget(dir, target string, hops *int) node {
	if target = filepath.FromSlash(target); filepath.IsAbs(target) {
		volume := filepath.VolumeName(target)
		dir, target = volume+separator, target[len(volume):]
	}
	at := node{real: dir}
	for name := range strings.SplitSeq(target, separator) {
		at = t.follow(filepath.Join(at.real, name), hops)
	}
	return at
}

// list gives the names in a folder.
func (t tree) list(dir node) ([]string, error) {
	names, ok := t.memo.Get(dir.real, dir.Version)
	if !ok {
		found, err := t.source.List(dir.real)
		if err != nil {
			return nil, err
		}
		names = strings.Join(found, "/")
		t.memo.Put(dir.real, dir.Version, names)
	}
	if names == "" {
		return nil, nil
	}
	return strings.Split(names, "/"), nil
}

// splitPath is filepath.Dir and filepath.Base for a path that is already clean. A root has no name.
func splitPath(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = dir[:len(dir)-1]
	}
	return dir, name
}

// child is filepath.Join for a clean folder and a plain name.
func child(dir, name string) string {
	if strings.HasSuffix(dir, separator) {
		return dir + name
	}
	return dir + separator + name
}

// ancestors lists the folders from the root down to dir.
func ancestors(dir string) []string {
	parent, name := splitPath(dir)
	if name == "" || parent == "" {
		return append(make([]string, 0, 8), dir)
	}
	return append(ancestors(parent), dir)
}

// Within gives path relative to dir, with slashes, if it lies in dir or is dir. Both are clean and absolute.
func Within(dir, path string) (string, bool) {
	if len(path) < len(dir) || !samePath(path[:len(dir)], dir) {
		return "", false
	}
	rest, cut := strings.CutPrefix(path[len(dir):], separator)
	return filepath.ToSlash(rest), cut || rest == "" || strings.HasSuffix(dir, separator)
}

func samePath(a, b string) bool {
	return a == b || filepath.Separator == '\\' && strings.EqualFold(a, b)
}
