package plan

import (
	"path"
	"slices"
	"strings"
)

// Tree is the repository's files, for telling what a text names.
type Tree struct {
	total      int
	sources    map[string]int      // how many files that are not Markdown each folder holds itself
	folders    map[string]int      // how many files lie beneath each
	byName     map[string][]string // the files and folders with a last name
	called     map[string][]string // the folders with a plainName
	extensions map[string]int      // how many files have each
}

// NewTree takes the BaseFiles of a source. It serves all the sources that have the same Base.
func NewTree(files []string) *Tree {
	t := &Tree{sources: map[string]int{}, folders: map[string]int{}, byName: map[string][]string{}, called: map[string][]string{}, extensions: map[string]int{}}
	for _, file := range files {
		if isToolState(file) {
			continue
		}
		t.total++
		if path.Ext(file) != ".md" {
			t.sources[parent(file)]++
		}
		t.extensions[path.Ext(file)]++
		t.byName[path.Base(file)] = append(t.byName[path.Base(file)], file)
		for folder := parent(file); folder != "."; folder = parent(folder) {
			if t.folders[folder]++; t.folders[folder] == 1 {
				t.byName[path.Base(folder)] = append(t.byName[path.Base(folder)], folder)
				name := plainName(path.Base(folder))
				t.called[name] = append(t.called[name], folder)
			}
		}
	}
	return t
}

// parent is path.Dir for a path that is clean already, at a fraction of its cost.
func parent(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return name[:slash]
	}
	return "."
}

// isToolState reports whether a path lies in a hidden folder. A text names such a file as something to look up.
func isToolState(name string) bool {
	folder := "/" + parent(name)
	return folder != "/." && strings.Contains(strings.TrimPrefix(folder, "/.github"), "/.")
}

// place is where a path in a text points.
type place struct {
	folder string
	whole  bool // the text names the folder itself, and not one file in it
}

func (at place) isIn(folder string) bool { return strings.HasPrefix(at.folder+"/", folder+"/") }

func (t *Tree) locateAll(names []string) []place {
	var places []place
	for _, name := range names {
		if at, ok := t.locate(name); ok {
			places = append(places, at)
		}
	}
	return places
}

// strays counts the names of files that lie in no area, such as at the top or in a hidden folder. They show a text
// that is about more than its folders.
func (t *Tree) strays(names []string) int {
	count := 0
	for _, name := range names {
		if _, located := t.locate(name); !located && (isToolState(strings.TrimPrefix(name, "./")) || len(t.byName[name]) > 0 && strings.Contains(name, ".")) {
			count++
		}
	}
	return count
}

// folderNamed gives the only folder with a last name, in any letter case and with - or _.
func (t *Tree) folderNamed(name string) (string, bool) {
	found := t.called[plainName(name)]
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

func plainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// workingFolder gives the path for what a command takes as its working folder or package, such as @shop/api.
func workingFolder(name string) string {
	if strings.HasPrefix(name, "@") {
		name = path.Base(name)
	}
	return strings.TrimSuffix(name, "/") + "/"
}

// locate finds the folder that a path or glob points into. A document or a script is named to be read or run
// from anywhere, so it says nothing about where a section applies.
func (t *Tree) locate(name string) (place, bool) {
	name, _, _ = strings.Cut(name, ":") // a line number
	name = strings.TrimPrefix(strings.TrimPrefix(name, "./"), "/")
	wildcard := strings.IndexAny(name, "*{<")
	extension := path.Ext(name)
	if wildcard < 0 && (slices.Contains([]string{".md", ".mdx", ".sh"}, extension) || extension != "" && strings.HasPrefix(name, "scripts/")) {
		return place{}, false
	}
	if wildcard >= 0 {
		name = name[:strings.LastIndex(name[:wildcard], "/")+1]
	}
	spelledAsPath := strings.Contains(name, "/")
	if name = strings.TrimSuffix(name, "/"); t.folders[name] > 0 {
		return place{name, true}, spelledAsPath
	}
	if found, ok := t.onlyEndingIn(name); ok && t.folders[found] > 0 {
		return place{found, true}, spelledAsPath
	} else if ok && strings.Contains(name, ".") {
		return place{folder: path.Dir(found)}, path.Dir(found) != "."
	}
	// A file that is yet to be written, or an example of one.
	folder := path.Dir(name)
	return place{folder: folder}, t.folders[folder] > 0 && path.Ext(name) != ""
}

// onlyEndingIn gives the file or folder with this path, or else the only one whose path ends in it.
func (t *Tree) onlyEndingIn(name string) (string, bool) {
	var found []string
	for _, candidate := range t.byName[path.Base(name)] {
		if candidate == name {
			return name, true
		}
		if strings.HasSuffix(candidate, "/"+name) {
			found = append(found, candidate)
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// commonFolder gives the deepest folder that holds nearly all of the places. It gives none if they span areas.
func (t *Tree) commonFolder(places []place) string {
	beneath := map[string]int{}
	named := map[string]bool{}
	for _, at := range places {
		named[at.folder] = true
		for folder := at.folder; folder != "."; folder = parent(folder) {
			beneath[folder]++
		}
	}
	deepest := ""
	for folder, count := range beneath {
		if count*5 >= len(places)*4 && len(folder) > len(deepest) {
			deepest = folder
		}
	}
	// src/ is no area when the text goes on about src/api and src/web.
	if container := !strings.Contains(deepest, "/") || t.folders[deepest]*2 > t.total; container && len(named) > 1 {
		if !named[deepest] || t.folders[deepest]*2 > t.total {
			return ""
		}
	}
	return deepest
}
