package git

import (
	"context"
	"maps"
	"path/filepath"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

// Repo is a working tree whose answers are remembered.
type Repo struct {
	Checkout
	Home string // the user's home folder, which holds their git settings
	Memo *cache.Memo
}

func (r Repo) answers() *cache.Memo { return r.Memo.Annex(cache.ForStarts) }

// IndexVersion differs whenever the tracked files may.
func (r Repo) IndexVersion() fsys.Version { return fsys.VersionAt(filepath.Join(r.GitDir, "index")) }

// AskIndex returns what answer says about each of the paths, given the sorted files of git's index. That is
// remembered under the question until the index changes.
func AskIndex(
	ctx context.Context, repo Repo, question string, paths []string,
	answer func(tracked, paths []string) map[string]string,
) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	version := repo.IndexVersion()
	ofIndex := func(string) fsys.Version { return version }
	return recall(repo, question, paths, ofIndex, func(unknown []string) (map[string]string, error) {
		tracked, err := askIfUsable("ls-files", "-z", "--cached").list(ctx, repo.Checkout)
		return answer(tracked, unknown), err
	})
}

// recall returns the answers that are not empty. It remembers the one for each path, so that lists can share them.
func recall(
	repo Repo, question string, paths []string, version func(string) fsys.Version,
	find func([]string) (map[string]string, error),
) (map[string]string, error) {
	answers := map[string]string{}
	var unknown []string
	for _, name := range paths {
		if answer, known := repo.answers().Get(question+name, version(name)); !known {
			unknown = append(unknown, name)
		} else if answer != "" {
			answers[name] = answer
		}
	}
	if len(unknown) == 0 {
		return answers, nil
	}
	found, err := find(unknown)
	if err != nil {
		return nil, err
	}
	maps.Copy(answers, found)
	if !usable(repo.Checkout) {
		return answers, nil // Git may be on the PATH of the next run.
	}
	for _, name := range unknown {
		repo.answers().Put(question+name, version(name), found[name])
	}
	return answers, nil
}
