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

	"rulekeeper/internal/fsys"
)

// maxWalk bounds the walk outside git, where the launch folder may be a whole home folder.
const maxWalk = 500_000

// Files lists the files that git does not ignore, tracked or not, sorted, relative to the root and with slashes.
// A submodule is one entry. Outside git it lists what lies beneath the launch folder.
func Files(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return walk(checkout.Root)
	}
	var tagged []string
	var group errgroup.Group
	group.Go(func() (err error) {
		tagged, err = ask("ls-files", "-z", "-t", "--cached").list(ctx, checkout)
		return err
	})
	present, err := onDisk(ctx, checkout) // It takes far longer, so it must not wait for a goroutine to start.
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
	others := ask("ls-files", "-z", "--others", "--exclude-standard")
	others.env = []string{"GIT_INDEX_FILE=" + filepath.Join(checkout.GitDir, "no-such-index")}
	files, err := others.list(ctx, checkout)
	for i, name := range files {
		files[i] = strings.TrimSuffix(name, "/") // A nested repository ends in a slash.
	}
	slices.Sort(files)
	return files, err
}

// IgnoredEntries lists what git ignores on the disk. An ignored folder is one entry, and ends in a slash.
func IgnoredEntries(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return nil, nil
	}
	return ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").list(ctx, checkout)
}

// EverTracked reports whether the index or any commit holds an absolute path. It tells a deleted file from a typo.
func EverTracked(ctx context.Context, checkout Checkout, path string) bool {
	name, inside := fsys.Within(checkout.Root, path)
	if !inside || !usable(checkout) {
		return false
	}
	found, _ := ask("ls-files", "--", ":(literal)"+name).output(ctx, checkout)
	if found == "" {
		found, _ = ask("rev-list", "-1", "--all", "--", ":(literal)"+name).output(ctx, checkout)
	}
	return found != ""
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
		case path != "." && exists(Checkout{Root: root}, path+"/.git"):
			files = append(files, path) // A repository is a project of its own, and one entry as a submodule is.
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// Holding lists the text files that hold one of some words, relative to the root. files is what Files returned.
// Outside git it returns those that are Markdown, since a home folder is too large to search.
func Holding(ctx context.Context, checkout Checkout, files, words []string) ([]string, error) {
	if !usable(checkout) {
		return slices.DeleteFunc(slices.Clone(files), func(name string) bool { return filepath.Ext(name) != ".md" }), nil
	}
	grep := ask("grep", "-z", "-I", "-l", "-F", "--untracked", "--no-recurse-submodules", "--no-color", "-f", "-")
	grep.stdin = strings.Join(words, "\n")
	found, err := grep.list(ctx, checkout)
	if foundNothing(err) {
		return nil, nil
	}
	return found, err
}
