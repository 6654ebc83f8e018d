package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// Earlier is the commit that the working tree started from, as an fsys.Source. What has not changed since is read
// from the disk, so that a filter or a submodule makes no difference between then and now.
type Earlier struct {
	*Snapshot
	Commit string
	Names  []string // of its files

	kept map[string]bool // the unchanged files, and the submodules, whose earlier files are not in this repository
}

// OpenEarlier returns the commit at which the work left ref. The caller closes it.
func OpenEarlier(ctx context.Context, checkout Checkout, ref string, limit int64) (*Earlier, error) {
	commit, err := forkPoint(ctx, checkout, ref)
	if err != nil {
		return nil, err
	}
	changed, changedErr := changedSince(ctx, checkout, commit)
	entries, err := ask("ls-tree", "-r", "-z", commit).list(ctx, checkout)
	if err := cmp.Or(changedErr, err); err != nil {
		return nil, err
	}
	snapshot, err := OpenSnapshot(ctx, checkout, limit)
	earlier := &Earlier{Snapshot: snapshot, Commit: commit, kept: map[string]bool{}}
	for _, entry := range entries {
		details, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(details) // They are the mode, the type and the id.
		earlier.Apply([]Change{{Path: name, Mode: fields[0], ID: fields[2]}})
		earlier.Names = append(earlier.Names, name)
		_, differs := slices.BinarySearch(changed, name)
		earlier.kept[name] = !differs || fields[0] == submoduleMode
	}
	return earlier, err
}

func (e *Earlier) source(path string) fsys.Source {
	for name, _ := fsys.Within(e.root, path); name != ""; name = parentOf(name) {
		if e.kept[name] && (fsys.Disk{}).Stat(path).Type != fsys.Missing { // A sparse checkout may lack it.
			return fsys.Disk{}
		}
	}
	return e.Snapshot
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
