package explain

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// folderLoads returns what the files beneath a folder load, and what any new file in it would.
// It goes rule by rule, because to ask what each file loads takes time that grows with the rules times the files.
func (e *Explainer) folderLoads(dir, real string) ([]Load, error) {
	files, err := e.Files()
	top := fsys.Ancestors(dir)[0] // A rule's patterns can be relative to a folder above the repository.
	var names []string
	for _, file := range files {
		rest, beneath := fsys.Within(real, filepath.Join(e.Root, file))
		if path := filepath.Join(dir, rest); beneath && rest != "" && fsys.Holds(e.Launch, path) {
			name, _ := fsys.Within(top, path)
			names = append(names, name)
		}
	}
	list := rules.NewFileList(top, names)
	candidates := slices.Clone(e.Scoped)
	for folder := range list.Folders() {
		if path := filepath.Join(top, folder); e.IsSubfolder(path) {
			candidates = append(candidates, e.NestedIn(path).Files...)
		}
	}
	covered := coverage(list, candidates)
	loads := map[string]Load{}
	note := func(path string) {
		for _, match := range e.LoadsFor(path) {
			if _, known := loads[match.Path]; !known {
				load := e.load(match)
				load.Files = len(covered[match.Path])
				if load.Files > 0 {
					load.Pattern, _ = match.Covers(covered[match.Path][0])
				}
				loads[match.Path] = load
			}
		}
	}
	// The patterns say which files are worth asking about, and the model says what loads for them.
	for _, file := range candidates {
		for _, path := range covered[file.Path] {
			if _, known := loads[file.Path]; known {
				break
			}
			note(path)
		}
	}
	note(filepath.Join(dir, "\ufffd")) // Only a wildcard matches this name.
	return slices.Collect(maps.Values(loads)), err
}

// coverage returns the sorted paths that each file loads for. It tries a scope once, however many rules have it.
func coverage(list *rules.FileList, files []*rules.File) map[string][]string {
	byScope := map[string][]string{}
	covered := map[string][]string{}
	for _, file := range files {
		scope := fmt.Sprintf("%q %t %q", file.Base, file.Scoped, file.Written)
		paths, known := byScope[scope]
		if !known {
			paths = slices.Compact(slices.Sorted(list.Covered(file)))
			byScope[scope] = paths
		}
		if at, found := slices.BinarySearch(paths, file.Path); found {
			paths = slices.Concat(paths[:at], paths[at+1:])
		}
		if earlier := covered[file.Path]; earlier != nil { // The file loads in two ways.
			paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier, paths))))
		}
		covered[file.Path] = paths
	}
	return covered
}
