// Package edit changes files so that nothing is lost: all of the changes are made or none, and each is atomic.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"
)

// Change replaces the whole content of one file.
type Change struct {
	Path   string
	Before []byte // nil when the file must not exist yet
	After  []byte
	Mode   fs.FileMode // for a new file, 0644 if zero; an existing file keeps its own
}

// Idle reports whether the change would leave its file as it is.
func (c Change) Idle() bool { return sameContent(c.Before, c.After) }

func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Read gives a file's content as Change.Before wants it: nil only if the file does not exist.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.ReadFile(path)
}

// Apply makes the changes in the given order, through symbolic links, and creates missing folders.
// It refuses if a file no longer equals Before, and undoes its work if a write fails.
// A kill can stop it between two files, so put the file that gains a text before the one that loses it.
func Apply(changes ...Change) error {
	changes, err := prepare(changes)
	if err != nil {
		return err
	}
	var done journal
	for _, change := range changes {
		if err := done.write(change); err != nil {
			if undoErr := done.undo(); undoErr != nil {
				return fmt.Errorf("cannot write %s: %w; undoing the earlier writes failed too: %w", change.Path, err, undoErr)
			}
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", change.Path, err)
		}
	}
	return nil
}

// prepare checks the changes against the disk and returns them with their real paths and modes.
func prepare(changes []Change) ([]Change, error) {
	var prepared []Change
	named := map[string]string{}
	for _, change := range changes {
		if change.Idle() {
			continue
		}
		target, err := Resolve(change.Path)
		if err != nil {
			return nil, err
		}
		if earlier, twice := named[target]; twice {
			return nil, fmt.Errorf("%s and %s are the same file, so nothing was changed", earlier, change.Path)
		}
		named[target] = change.Path
		current, err := Read(target)
		if err != nil {
			return nil, err
		}
		if !sameContent(current, change.Before) {
			return nil, fmt.Errorf("%s was modified in the meantime, so nothing was changed; run the command again", change.Path)
		}
		change.Path, change.Mode = target, cmp.Or(change.Mode, 0o644)
		if info, err := os.Stat(target); err == nil {
			change.Mode = info.Mode()
		}
		prepared = append(prepared, change)
	}
	return prepared, nil
}

// journal holds the steps that take back what has been done so far.
type journal []func() error

func (j *journal) write(change Change) error {
	if err := j.makeFolder(filepath.Dir(change.Path)); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(change.Path, change.After, change.Mode); err != nil {
		return err
	}
	*j = append(*j, func() error {
		if change.Before == nil {
			return os.Remove(change.Path)
		}
		return atomicwriter.WriteFile(change.Path, change.Before, change.Mode)
	})
	return nil
}

func (j *journal) makeFolder(folder string) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := j.makeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	*j = append(*j, func() error { return os.Remove(folder) })
	return nil
}

// undo stops at its first failure: the files written earlier may hold the only copy of a text.
func (j *journal) undo() error {
	for _, step := range slices.Backward(*j) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
