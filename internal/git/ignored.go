package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/fsys"
)

// IgnoredSet returns those of the paths that git ignores. They are relative to the root, use slashes, pass through
// no link and need not exist. A tracked file is never ignored. It starts git only for a path that is new to the memo.
func IgnoredSet(ctx context.Context, repo Repo, paths []string) (map[string]bool, error) {
	return ignoredSet(ctx, repo, paths, false)
}

// IgnoredInEveryClone is IgnoredSet by the .gitignore files alone, without the user's lists and .git/info/exclude.
func IgnoredInEveryClone(ctx context.Context, repo Repo, paths []string) (map[string]bool, error) {
	return ignoredSet(ctx, repo, paths, true)
}

func ignoredSet(ctx context.Context, repo Repo, paths []string, shared bool) (map[string]bool, error) {
	if len(paths) == 0 || repo.GitDir == "" {
		return nil, nil
	}
	match := func(unknown []string) (map[string]string, error) {
		return matchIgnored(ctx, repo.Checkout, unknown, shared)
	}
	matched, err := recall(repo, "ignored "+strconv.FormatBool(shared)+":", paths, patternVersions(ctx, repo), match)
	ignored := map[string]bool{}
	var present []string
	for name := range matched {
		ignored[name] = true
		if exists(repo.Root, name) {
			present = append(present, name)
		}
	}
	confirmed, indexErr := AskIndex(ctx, repo, "untracked:", present, untracked)
	for _, name := range present {
		ignored[name] = confirmed[name] != ""
	}
	return ignored, cmp.Or(err, indexErr)
}

// matchIgnored picks the paths that an ignore pattern matches, tracked or not.
func matchIgnored(ctx context.Context, checkout Checkout, paths []string, shared bool) (map[string]string, error) {
	// With the index, check-ignore gives up at a path in a submodule. The ./ keeps a name from being read as magic.
	check := askIfUsable("check-ignore", "-z", "--stdin", "--no-index", "--verbose")
	if shared {
		check.options = []string{"-c", "core.excludesFile="}
	}
	check.stdin = "./" + strings.Join(paths, "\x00./")
	matched, err := check.list(ctx, checkout)
	if foundNothing(err) {
		return nil, nil
	}
	answers := map[string]string{}
	// A match has four fields: the list, the line, the pattern and the path.
	for ; len(matched) >= 4; matched = matched[4:] {
		if !strings.HasPrefix(matched[2], "!") && (!shared || path.Base(matched[0]) == ".gitignore") {
			answers[strings.TrimPrefix(matched[3], "./")] = "yes"
		}
	}
	return answers, err
}

func untracked(tracked, paths []string) map[string]string {
	answers := map[string]string{}
	for _, name := range paths {
		if _, found := slices.BinarySearch(tracked, name); !found {
			answers[name] = "yes"
		}
	}
	return answers
}

// patternVersions returns a function for the version of all the ignore files that bear on a path.
func patternVersions(ctx context.Context, repo Repo) func(name string) fsys.Version {
	own := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(repo.Home, ".config")), "git")
	settings := []string{
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(repo.Home, ".gitconfig")),
		filepath.Join(own, "config"),
		filepath.Join(repo.Main, ".git", "config"),
	}
	ofSettings := fsys.VersionAt(settings...)
	findExcludes := func() string { return excludesFile(ctx, repo, settings) }
	excludes := repo.answers().Remember("excludesFile", ofSettings, findExcludes)
	atTop := ofSettings.WithFiles(
		cmp.Or(excludes, filepath.Join(own, "ignore")),
		filepath.Join(repo.Main, ".git", "info", "exclude"),
		filepath.Join(repo.Root, ".gitignore"),
	)
	byFolder := map[string]fsys.Version{".": atTop}
	var versionFor func(name string) fsys.Version
	versionFor = func(name string) fsys.Version {
		dir := path.Dir(name)
		if _, known := byFolder[dir]; !known {
			byFolder[dir] = versionFor(dir).WithFiles(filepath.Join(repo.Root, dir, ".gitignore"))
		}
		return byFolder[dir]
	}
	return versionFor
}

// excludesFile returns core.excludesFile. It starts git only for settings that could set it.
func excludesFile(ctx context.Context, repo Repo, settings []string) string {
	if !slices.ContainsFunc(settings, func(path string) bool {
		text, _ := fsys.ReadFile(path, maxConfigSize)
		text = strings.ToLower(text)
		return strings.Contains(text, "excludesfile") || strings.Contains(text, "[include")
	}) {
		return ""
	}
	file, _ := ask("config", "--path", "core.excludesFile").line(ctx, repo.Checkout)
	return file
}

const maxConfigSize = 4 << 20
