// Package workspace opens a project together with its configuration, for the hook and the commands alike.
package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Workspace is a project and its configuration.
type Workspace struct {
	*rules.Project
	Config   config.Config
	Problems []diag.Finding // in the configuration
}

// Open reads the project at a place. The configuration may name the checks in checkIDs.
func Open(place rules.Place, checkIDs ...string) (*Workspace, error) {
	return OpenWith(rules.Options{}, place, "", checkIDs)
}

// OpenWith is Open with options for the loader. What it parses is remembered in the folder once Memo().Save is called.
func OpenWith(options rules.Options, place rules.Place, folder cache.Folder, checkIDs []string) (*Workspace, error) {
	settings, problems := configure(place, fsys.Disk{}, checkIDs)
	options.Tokenizer = settings.Tokenizer
	options.Memo = folder.Memo(settings.Tokenizer.String() + place.Launch)
	project, err := rules.Load(place, options)
	return &Workspace{Project: project, Config: settings, Problems: problems}, err
}

// WithSharedConfig returns the workspace with the configuration that every clone has: not the user's, and not one
// that git ignores. listed is what git.Files returned. The project stays this machine's, with that tokenizer.
func (w *Workspace) WithSharedConfig(ctx context.Context, listed []string, checkIDs []string) (*Workspace, error) {
	shared, err := w.Shared(ctx, listed)
	team := &Workspace{Project: w.Project}
	team.Config, team.Problems = configure(w.Place, shared.Source(), checkIDs)
	team.FindMisnamed()
	team.Problems = slices.DeleteFunc(team.Problems, func(problem diag.Finding) bool {
		return shared.Source().Stat(problem.Path).Type == fsys.Missing
	})
	if err == nil && team.Config.Tokenizer != w.Tokenizer {
		team.Project, err = rules.Load(w.Place, rules.Options{Tokenizer: team.Config.Tokenizer})
	}
	return team, err
}

// configure reads the configuration. A problem quotes its file, so only trusted files are read.
func configure(place rules.Place, source fsys.Source, checkIDs []string) (config.Config, []diag.Finding) {
	var paths []string
	var refused []diag.Finding
	for _, path := range ConfigPaths(place) {
		switch {
		case source.Stat(path).Type == fsys.Missing:
		case place.TrustedSettings(path):
			paths = append(paths, path)
		default:
			refused = append(refused, config.Fault(path, 1, "a link leads outside the repository, so this file is not read"))
		}
	}
	settings, problems := config.LoadFrom(source, checkIDs, paths...)
	return settings, append(refused, problems...)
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
		w.Problems = append(w.Problems, config.Misnamed(path)...)
	}
}
