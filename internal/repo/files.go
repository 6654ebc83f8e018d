package repo

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"rulekeeper/internal/rules"
)

// maxWalk bounds the walk outside git, where the launch folder may be a whole home folder.
const maxWalk = 500_000

// Files lists the files that git does not ignore, tracked or not, sorted, relative to the root and with slashes.
// A submodule is one entry. Outside git it lists what lies beneath the launch folder.
func Files(ctx context.Context, checkout rules.Checkout) ([]string, error) {
	if !usable(checkout) {
		return walk(checkout.Root)
	}
	tagged, err := Paths(ctx, checkout.Root, "", "ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard")
	deleted := map[string]bool{}
	files := make([]string, 0, len(tagged))
	for _, entry := range tagged {
		if path := strings.TrimSuffix(entry[len("H "):], "/"); entry[0] == 'R' {
			deleted[path] = true
		} else {
			files = append(files, path)
		}
	}
	files = slices.DeleteFunc(files, func(path string) bool { return deleted[path] })
	slices.Sort(files)
	return slices.Compact(files), err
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
