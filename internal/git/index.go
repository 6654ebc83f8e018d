package git

import (
	"context"
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
)

// TrackedLike lists the tracked files that match some patterns, in which * also matches a slash. Git takes twice as
// long for globs. It is started only when the index has changed.
func TrackedLike(ctx context.Context, repo Repo, patterns ...string) ([]string, error) {
	key := "tracked:" + strings.Join(patterns, " ")
	version := repo.IndexVersion()
	names, known := repo.answers().Get(key, version)
	if !known && usable(repo.Checkout) {
		args := append([]string{"ls-files", "-z", "--"}, patterns...)
		var err error
		if names, err = ask(args...).output(ctx, repo.Checkout); err != nil {
			return nil, err
		}
		repo.answers().Put(key, version, names)
	}
	return items(names), nil
}

// LeftOut returns the files that a sparse checkout keeps off the disk, or nil if the checkout is whole.
// Its git ends with ctx.
func LeftOut(ctx context.Context, checkout Checkout, limit int64) (*Snapshot, error) {
	patterns := fsys.Disk{}.Stat(filepath.Join(checkout.GitDir, "info", "sparse-checkout"))
	if patterns.Type == fsys.Missing || !usable(checkout) {
		return nil, nil
	}
	entries, err := ask("ls-files", "-z", "-t", "--stage").list(ctx, checkout)
	var files []Change
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); fields[0] == "S" {
			files = append(files, Change{Path: name, Mode: fields[1], ID: fields[2]})
		}
	}
	if len(files) == 0 {
		return nil, err
	}
	snapshot, err := OpenSnapshot(ctx, checkout, limit)
	snapshot.Apply(files)
	return snapshot, err
}
