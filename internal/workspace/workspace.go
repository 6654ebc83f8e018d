// Package workspace opens a project together with its configuration, for the hook and the commands alike.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/config"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Workspace is a project and its configuration.
type Workspace struct {
	*rules.Project
	Config   config.Config
	Problems []config.Problem
}

// Open reads the project at a place. What it parses is remembered in the cache folder once Memo().Save is called.
func Open(place rules.Place, folder cache.Folder) (*Workspace, error) {
	paths, refused := usablePaths(place)
	settings, problems := config.Load(checks.IDs(), paths...)
	problems = append(refused, problems...)
	memo := folder.Memo(settings.Tokenizer.String() + place.Launch)
	project, err := rules.Load(place, rules.Options{Memo: memo, Tokenizer: settings.Tokenizer})
	return &Workspace{project, settings, problems}, err
}

// usablePaths lists the configuration files that exist. A repository's link to elsewhere is refused: a problem
// quotes the file, and a clone must not make the hook read out a file of its choice.
func usablePaths(place rules.Place) (paths []string, refused []config.Problem) {
	for _, path := range ConfigPaths(place) {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if real, err := filepath.EvalSymlinks(path); err == nil && real != path && filepath.Dir(path) != place.ConfigDir {
			if _, inside := fsys.Within(place.FindCheckout().Root, real); !inside {
				refused = append(refused, config.Problem{Path: path, Line: 1, Message: "a link leads outside the repository, so this file is not read"})
				continue
			}
		}
		paths = append(paths, path)
	}
	return paths, refused
}

// ConfigPaths lists the configuration files, weakest first: the user's, the repository's and the launch folder's.
// The paths in them are relative to the repository's root.
func ConfigPaths(place rules.Place) []string {
	var paths []string
	if place.ConfigDir != "" {
		paths = append(paths, filepath.Join(place.ConfigDir, config.FileName))
	}
	for _, dir := range []string{place.FindCheckout().Root, place.Launch} {
		if path := filepath.Join(dir, ".claude", config.FileName); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// FindMisnamed adds a problem for each file that was surely meant to be a configuration.
func (w *Workspace) FindMisnamed() {
	for _, path := range ConfigPaths(w.Place) {
		version := fsys.VersionAt(filepath.Dir(path))
		if _, none := w.Memo().Get("misnamed:"+path, version); none {
			continue
		}
		found := config.Misnamed(path)
		if w.Problems = append(w.Problems, found...); len(found) == 0 {
			w.Memo().Put("misnamed:"+path, version, "")
		}
	}
}
