package repo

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

	"rulekeeper/internal/cache"
	"rulekeeper/internal/rules"
)

// Ignored gives those of the paths that git ignores. They are relative to the root, use slashes, pass through
// no link and need not exist. A tracked file is never ignored.
func Ignored(ctx context.Context, checkout rules.Checkout, paths []string) ([]string, error) {
	if len(paths) == 0 || !usable(checkout) {
		return nil, nil
	}
	// With the index, check-ignore gives up at a path in a submodule. The ./ keeps a name from being read as magic.
	matched, err := Paths(ctx, checkout.Root, "./"+strings.Join(paths, "\x00./"), "check-ignore", "-z", "--stdin", "--no-index")
	if none, ok := errors.AsType[*exec.ExitError](err); ok && none.ExitCode() == 1 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for i := range matched {
		matched[i] = strings.TrimPrefix(matched[i], "./")
	}
	tracked, err := Paths(ctx, checkout.Root, "", "ls-files", "-z", "--cached")
	return slices.DeleteFunc(matched, func(path string) bool {
		_, found := slices.BinarySearch(tracked, path)
		return found
	}), err
}

// Shared gives those of the files that every clone has: the team's, inside the repository and not ignored.
// Only they count for budgets, so that the hook, a laptop and CI agree. With an error, nothing counts as ignored.
func Shared(ctx context.Context, project *rules.Project, files []*rules.File) ([]*rules.File, error) {
	var inside []*rules.File
	var paths []string
	for _, file := range files {
		if path, ok := rules.Within(project.Root, file.Path); ok && file.Owner == rules.Team {
			inside, paths = append(inside, file), append(paths, path)
		}
	}
	key := "ignored:" + strings.Join(paths[:min(len(paths), 1)], "")
	version := cache.VersionAt(IgnoreSources(project, paths)...).With(uint64(cache.VersionOfText(strings.Join(paths, "\x00"))))
	list, ok := project.Memo().Get(key, version)
	if !ok {
		ignored, err := Ignored(ctx, project.Checkout, paths)
		if err != nil {
			return inside, err
		}
		list = "\x00" + strings.Join(ignored, "\x00") + "\x00"
		project.Memo().Put(key, version, list)
	}
	return slices.DeleteFunc(inside, func(file *rules.File) bool {
		path, _ := rules.Within(project.Root, file.Path)
		return strings.Contains(list, "\x00"+path+"\x00")
	}), nil
}

// IgnoreSources lists the files that git's answer about paths depends on.
func IgnoreSources(project *rules.Project, paths []string) []string {
	own := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(project.Home, ".config")), "git")
	settings := []string{filepath.Join(project.Home, ".gitconfig"), filepath.Join(own, "config"), filepath.Join(project.Main, ".git", "config")}
	sources := append(slices.Clone(settings), filepath.Join(project.GitDir, "index"), filepath.Join(project.Main, ".git", "info", "exclude"),
		cmp.Or(excludesFile(project, settings), filepath.Join(own, "ignore")))
	seen := map[string]bool{}
	for _, file := range paths {
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			sources = append(sources, filepath.Join(project.Root, dir, ".gitignore"))
		}
	}
	return sources
}

// excludesFile gives core.excludesFile. It starts git only for settings that could set it.
func excludesFile(project *rules.Project, settings []string) string {
	return project.Memo().Remember("excludesFile", cache.VersionAt(settings...), func() string {
		if !slices.ContainsFunc(settings, func(path string) bool {
			text, _ := cache.ReadFile(path, rules.MaxFileSize)
			text = strings.ToLower(text)
			return strings.Contains(text, "excludesfile") || strings.Contains(text, "[include")
		}) {
			return ""
		}
		path, _ := Output(context.Background(), project.Root, "", "config", "--path", "core.excludesFile")
		return strings.TrimSpace(path)
	})
}
