package git

import (
	"context"
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
)

// Earlier is the working tree as it was before some changes, as an fsys.Source. What has not changed is read from
// the disk, so that a submodule, a filter or a sparse checkout makes no difference between then and now.
type Earlier struct {
	*Snapshot
	Commit  string
	Changed []string // as the function Changed lists them

	differs map[string]bool // the changed files and the folders above them, by absolute path
}

// OpenEarlier returns the working tree without what has changed since the work left ref. The caller closes it.
func OpenEarlier(ctx context.Context, checkout Checkout, ref string, limit int64) (*Earlier, error) {
	commit, err := forkPoint(ctx, checkout, ref)
	if err != nil {
		return nil, err
	}
	earlier := &Earlier{Commit: commit, differs: map[string]bool{}}
	if earlier.Changed, err = changedSince(ctx, checkout, commit); err != nil {
		return nil, err
	}
	for _, name := range earlier.Changed {
		for _, path := range fsys.Ancestors(filepath.Join(checkout.Root, name)) {
			earlier.differs[path] = fsys.Holds(checkout.Root, path)
		}
	}
	entries, err := ask("ls-tree", "-r", "-z", commit).list(ctx, checkout)
	if err != nil {
		return nil, err
	}
	if earlier.Snapshot, err = OpenSnapshot(ctx, checkout, limit); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		details, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(details) // They are the mode, the type and the id.
		earlier.Apply([]Change{{Path: path, Mode: fields[0], ID: fields[2]}})
		if fields[0] == submoduleMode { // Its earlier files are not in this repository, so today's stand for them.
			delete(earlier.differs, filepath.Join(checkout.Root, path))
		}
	}
	return earlier, nil
}

func (e *Earlier) source(path string) fsys.Source {
	if e.differs[path] {
		return e.Snapshot
	}
	return fsys.Disk{}
}

// Stat implements fsys.Source.
func (e *Earlier) Stat(path string) fsys.Entry { return e.source(path).Stat(path) }

// List implements fsys.Source.
func (e *Earlier) List(path string) ([]string, error) { return e.source(path).List(path) }

// Read implements fsys.Source.
func (e *Earlier) Read(path string, limit int64) (string, error) {
	return e.source(path).Read(path, limit)
}

// ReadLink implements fsys.Source.
func (e *Earlier) ReadLink(path string) (string, error) { return e.source(path).ReadLink(path) }
