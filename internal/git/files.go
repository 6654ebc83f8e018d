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

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/parallel"
)

// maxWalk bounds the walk outside git, where the launch folder may be a whole home folder.
const maxWalk = 500_000

// Files lists the files that git does not ignore, tracked or not, sorted, relative to the root and with slashes.
// A submodule is one entry. Outside git it lists what lies beneath the launch folder.
func Files(ctx context.Context, checkout Checkout) ([]string, error) {
	if !usable(checkout) {
		return walk(checkout.Root)
	}
	// Two gits work at once. Reading the folders takes longest, so that one does not wait for a goroutine to start.
	var tagged, untracked []string
	var taggedErr, untrackedErr error
	parallel.Run(
		func() {
			untracked, untrackedErr = ask("ls-files", "-z", "--others", "--exclude-standard").list(ctx, checkout)
		},
		func() { tagged, taggedErr = ask("ls-files", "-z", "-t", "--cached", "--deleted").list(ctx, checkout) },
	)
	if err := cmp.Or(taggedErr, untrackedErr); err != nil {
		return nil, err
	}
	files := make([]string, 0, len(tagged)+len(untracked))
	deleted := map[string]bool{} // What a sparse checkout leaves out is not among them.
	for _, entry := range tagged {
		if tag, name, _ := strings.Cut(entry, " "); tag == "R" {
			deleted[name] = true
		} else {
			files = append(files, name)
		}
	}
	files = slices.DeleteFunc(files, func(name string) bool { return deleted[name] })
	for _, name := range untracked {
		files = append(files, strings.TrimSuffix(name, "/")) // A nested repository ends in a slash.
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// IgnoredEntries lists what git ignores on the disk. An ignored folder is one entry, and ends in a slash.
func IgnoredEntries(ctx context.Context, checkout Checkout) ([]string, error) {
	return askIfUsable("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").list(ctx, checkout)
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

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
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
		case path != "." && exists(root, path+"/.git"):
			files = append(files, path) // A repository is a project of its own, and one entry as a submodule is.
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// Grep lists the text files other than Markdown that hold a word, relative to the root. Outside git it lists
// none, since a home folder is too large to search.
func Grep(ctx context.Context, checkout Checkout, word string) ([]string, error) {
	found, err := askIfUsable("grep", "-z", "-I", "-l", "-F", "--untracked", "--no-recurse-submodules", "--no-color",
		"-e", word, "--", ".", ":(exclude)*.md").list(ctx, checkout)
	if foundNothing(err) {
		return nil, nil
	}
	return found, err
}
