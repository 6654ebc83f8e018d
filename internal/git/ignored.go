package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// Ignored gives those of the paths that git ignores. They are relative to the root, use slashes, pass through
// no link and need not exist. A tracked file is never ignored.
func Ignored(ctx context.Context, checkout Checkout, paths []string) ([]string, error) {
	matched, err := matchIgnored(ctx, checkout, paths)
	if len(matched) == 0 {
		return nil, err
	}
	tracked, err := trackedFiles(ctx, checkout)
	return untracked(tracked, matched), err
}

// IgnoredSet is Ignored for the hook, which starts git only for a path that the project's memo has no answer for.
func IgnoredSet(ctx context.Context, repo Repo, paths []string) (map[string]bool, error) {
	if len(paths) == 0 || repo.GitDir == "" {
		return nil, nil
	}
	ignored, err := recall(repo, "ignored:", paths, patternVersions(repo), func(unknown []string) ([]string, error) {
		return matchIgnored(ctx, repo.Checkout, unknown)
	})
	var present []string
	for name := range ignored {
		if exists(repo.Checkout, name) {
			present = append(present, name)
		}
	}
	confirmed, indexErr := AskIndex(ctx, repo, "untracked:", present, untracked)
	for _, name := range present {
		ignored[name] = confirmed[name]
	}
	return ignored, cmp.Or(err, indexErr)
}

// matchIgnored picks the paths that an ignore pattern matches, tracked or not.
func matchIgnored(ctx context.Context, checkout Checkout, paths []string) ([]string, error) {
	if len(paths) == 0 || !usable(checkout) {
		return nil, nil
	}
	// With the index, check-ignore gives up at a path in a submodule. The ./ keeps a name from being read as magic.
	matched, err := Paths(ctx, checkout.Root, "./"+strings.Join(paths, "\x00./"), "check-ignore", "-z", "--stdin", "--no-index")
	if none, ok := errors.AsType[*exec.ExitError](err); ok && none.ExitCode() == 1 {
		return nil, nil
	}
	for i := range matched {
		matched[i] = strings.TrimPrefix(matched[i], "./")
	}
	return matched, err
}

func untracked(tracked, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		_, found := slices.BinarySearch(tracked, name)
		return found
	})
}

// patternVersions gives a function for the version of all the ignore files that bear on a path.
func patternVersions(repo Repo) func(name string) fsys.Version {
	own := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(repo.Home, ".config")), "git")
	settings := []string{filepath.Join(repo.Home, ".gitconfig"), filepath.Join(own, "config"), filepath.Join(repo.Main, ".git", "config")}
	ofSettings := fsys.VersionAt(settings...)
	excludes := repo.Memo.Remember("excludesFile", ofSettings, func() string { return excludesFile(repo.Root, settings) })
	byFolder := map[string]fsys.Version{".": both(ofSettings, fsys.VersionAt(cmp.Or(excludes, filepath.Join(own, "ignore")),
		filepath.Join(repo.Main, ".git", "info", "exclude"), filepath.Join(repo.Root, ".gitignore")))}
	var versionFor func(name string) fsys.Version
	versionFor = func(name string) fsys.Version {
		dir := path.Dir(name)
		if _, known := byFolder[dir]; !known {
			byFolder[dir] = both(versionFor(dir), fsys.VersionAt(filepath.Join(repo.Root, dir, ".gitignore")))
		}
		return byFolder[dir]
	}
	return versionFor
}

func both(a, b fsys.Version) fsys.Version {
	if b == fsys.Unsettled {
		return b
	}
	return a.With(uint64(b))
}

// excludesFile gives core.excludesFile. It starts git only for settings that could set it.
func excludesFile(root string, settings []string) string {
	if !slices.ContainsFunc(settings, func(path string) bool {
		text, _ := fsys.ReadFile(path, maxConfigSize)
		text = strings.ToLower(text)
		return strings.Contains(text, "excludesfile") || strings.Contains(text, "[include")
	}) {
		return ""
	}
	file, _ := Output(context.Background(), root, "", "config", "--path", "core.excludesFile")
	return strings.TrimSpace(file)
}

const maxConfigSize = 4 << 20
