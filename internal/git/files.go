package git

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// maxWalk bounds the walk outside git, where the launch folder may be a whole home folder.
const maxWalk = 500_000

// Files lists the files that git does not ignore, tracked or not, sorted, relative to the root and with slashes.
// A submodule is one entry. Outside git it lists what lies beneath the launch folder.
func Files(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return walk(checkout.Root)
	}
	var present []string
	var group errgroup.Group
	group.Go(func() (err error) { present, err = onDisk(ctx, checkout); return err })
	tagged, err := Paths(ctx, checkout.Root, "", "ls-files", "-z", "-t", "--cached")
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	files := present
	for _, entry := range tagged {
		name := entry[len("H "):]
		if _, found := slices.BinarySearch(present, name); found {
			continue
		}
		// It was deleted, unless an ignore pattern hid it or a sparse checkout leaves it out.
		if entry[0] == 'S' || exists(checkout, name) {
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// onDisk lists what git would add to an empty index. That reads each folder, where --deleted would stat each file.
func onDisk(ctx context.Context, checkout Checkout) ([]string, error) {
	command := Command(ctx, checkout.Root, "ls-files", "-z", "--others", "--exclude-standard")
	command.Env = append(command.Environ(), "GIT_INDEX_FILE="+filepath.Join(checkout.GitDir, "no-such-index"))
	out, err := outputOf(command, "ls-files")
	files := splitPaths(strings.ReplaceAll(out, "/\x00", "\x00")) // a nested repository ends in a slash
	slices.Sort(files)
	return files, err
}

func exists(checkout Checkout, name string) bool {
	_, err := os.Lstat(filepath.Join(checkout.Root, name))
	return err == nil
}

func walk(root string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil || entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case len(files) == maxWalk:
			return fmt.Errorf("%s is not a git repository and holds more than %d files", root, maxWalk)
		case !entry.IsDir():
			files = append(files, path)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}
