package git

import (
	"context"
	"path/filepath"
	"strconv"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

// Repo is a working tree whose answers are remembered.
type Repo struct {
	Checkout
	Home string // the user's home folder, which holds their git settings
	Memo *cache.Memo
}

// AskIndex returns the paths that pick chooses, given the sorted files of git's index. Each answer is remembered
// under the question until the index changes.
func AskIndex(
	ctx context.Context, repo Repo, question string, paths []string, pick func(tracked, paths []string) []string,
) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	version := fsys.VersionAt(filepath.Join(repo.GitDir, "index"))
	ofIndex := func(string) fsys.Version { return version }
	return recall(repo, question, paths, ofIndex, func(unknown []string) ([]string, error) {
		tracked, err := trackedFiles(ctx, repo.Checkout)
		return pick(tracked, unknown), err
	})
}

func trackedFiles(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return nil, nil
	}
	return ask("ls-files", "-z", "--cached").list(ctx, checkout)
}

// recall returns the paths that pick chooses. It remembers the answer for each path, so that lists can share them.
func recall(
	repo Repo, question string, paths []string, version func(string) fsys.Version, pick func([]string) ([]string, error),
) (map[string]bool, error) {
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
	answers, err := pick(unknown)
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
