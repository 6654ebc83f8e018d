package git

import (
	"context"
	"path/filepath"
	"strconv"

	"rulekeeper/internal/fsys"
)

// AskIndex gives the paths that pick chooses, given the sorted files of git's index. Each answer is remembered
// under the question until the index changes.
func AskIndex(ctx context.Context, repo Repo, question string, paths []string, pick func(tracked, paths []string) []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	version := fsys.VersionAt(filepath.Join(repo.GitDir, "index"))
	return recall(repo, question, paths, func(string) fsys.Version { return version }, func(unknown []string) ([]string, error) {
		tracked, err := trackedFiles(ctx, repo.Checkout)
		return pick(tracked, unknown), err
	})
}

func trackedFiles(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return nil, nil
	}
	return Paths(ctx, checkout.Root, "", "ls-files", "-z", "--cached")
}

// recall gives the paths that ask picks. It remembers the answer for each path, so that lists can share them.
func recall(repo Repo, question string, paths []string, version func(string) fsys.Version, ask func([]string) ([]string, error)) (map[string]bool, error) {
	picked := map[string]bool{}
	var unknown []string
	for _, name := range paths {
		if answer, known := repo.Memo.Get(question+name, version(name)); !known {
			unknown = append(unknown, name)
		} else if answer == "true" {
			picked[name] = true
		}
	}
	if len(unknown) == 0 {
		return picked, nil
	}
	answers, err := ask(unknown)
	if err != nil {
		return nil, err
	}
	for _, name := range answers {
		picked[name] = true
	}
	for _, name := range unknown {
		repo.Memo.Put(question+name, version(name), strconv.FormatBool(picked[name]))
	}
	return picked, nil
}
