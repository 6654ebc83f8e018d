package fsys

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxLinkHops = 40 // as in Linux

// Node is what a path leads to once every link on the way is followed.
type Node struct {
	Entry
	Real   string
	IsLink bool // the path's last element is itself a link
}

// Unfollowed describes the path itself, as a Source does, and not what a link there leads to.
func (n Node) Unfollowed() Entry {
	if n.IsLink {
		return Entry{Type: Link}
	}
	return n.Entry
}

// Tree resolves links over a Source, asking it about each path once, so its answers never change. It is
// safe for concurrent use.
type Tree struct {
	Source      Source
	nodes       map[string]*Node // A map of pointers is cheaper to grow.
	mu          *sync.Mutex
	listings    map[string][]string // the sorted names in some folders
	ignoresCase bool
}

// NewTree starts from a folder whose path is known to hold no link.
func NewTree(source Source, realDir string) Tree { return NewTreeOfSize(source, realDir, 0) }

// NewTreeOfSize is NewTree with room for some paths.
func NewTreeOfSize(source Source, realDir string, paths int) Tree {
	t := Tree{Source: source, nodes: make(map[string]*Node, paths), mu: &sync.Mutex{}, listings: map[string][]string{}}
	for _, dir := range Ancestors(realDir) {
		t.nodes[dir] = &Node{Entry: Entry{Type: Folder}, Real: dir}
	}
	other := otherCase(realDir)
	t.ignoresCase = other != realDir && source.Stat(other).Type == Folder
	return t
}

// otherCase changes the case of the last letter in a path.
func otherCase(path string) string {
	at := max(strings.LastIndexFunc(path, unicode.IsLetter), 0)
	if upper := strings.ToUpper(path[at:]); upper != path[at:] {
		return path[:at] + upper
	}
	return path[:at] + strings.ToLower(path[at:])
}

// Note takes the sorted names in a resolved folder, so that the Source need not be asked about any other name there.
func (t Tree) Note(dir string, names []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listings[dir] = names
}

// mayHold is false for a name that a folder's listing rules out. A file system may spell an accent in another way.
func (t Tree) mayHold(dir, name string) bool {
	names, known := t.listings[dir]
	_, listed := slices.BinarySearch(names, name)
	return listed || !known || t.ignoresCase || len(name) != utf8.RuneCountInString(name)
}

// storedName returns a name as its folder has it, so that a file has one path however it is asked for.
func (t Tree) storedName(dir, name string) string {
	if _, known := t.listings[dir]; !known {
		t.listings[dir], _ = t.Source.List(dir)
	}
	names := t.listings[dir]
	if _, exact := slices.BinarySearch(names, name); !exact {
		if at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); at >= 0 {
			return names[at]
		}
	}
	return name
}

// Resolve follows the links in a clean, absolute path. What is missing is kept as it is written.
func (t Tree) Resolve(path string) Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	hops := maxLinkHops
	return t.follow(path, &hops)
}

func (t Tree) follow(path string, hops *int) Node {
	if known, ok := t.nodes[path]; ok {
		return *known
	}
	dir, name := Split(path)
	if name == "" {
		return Node{Entry: Entry{Type: Folder}, Real: path}
	}
	parent := t.follow(dir, hops)
	found := Node{Real: path}
	if parent.Real != dir {
		found.Real = Child(parent.Real, name)
	}
	if parent.Type == Folder && t.mayHold(parent.Real, name) {
		found.Entry = t.Source.Stat(found.Real)
	}
	if found.Type != Missing && t.ignoresCase {
		found.Real = Child(parent.Real, t.storedName(parent.Real, name))
	}
	if found.Type == Link {
		target, err := t.Source.ReadLink(found.Real)
		*hops--
		if err != nil || *hops < 0 {
			return Node{Real: found.Real, IsLink: true}
		}
		found = t.followTarget(parent.Real, target, hops)
		found.IsLink = true
	}
	t.nodes[path] = &found
	return found
}

// followTarget goes element by element, because ".." after a link means the parent of where the link leads.
func (t Tree) followTarget(dir, target string, hops *int) Node {
	target = filepath.FromSlash(target)
	if filepath.IsAbs(target) {
		volume := filepath.VolumeName(target)
		dir = volume + Separator
		target = target[len(volume):]
	}
	at := Node{Real: dir}
	for name := range strings.SplitSeq(target, Separator) {
		at = t.follow(filepath.Join(at.Real, name), hops)
	}
	return at
}
