package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"
)

// writer makes a file hold some content, or removes it for nil.
type writer func(path string, content []byte, mode fs.FileMode) error

func write(path string, content []byte, mode fs.FileMode) error {
	if content == nil {
		return os.Remove(path)
	}
	return atomicwriter.WriteFile(path, content, mode)
}

// journal holds the steps that take back what has been done so far.
type journal []func() error

func writeAll(changes []Change, write writer) error {
	var done journal
	for _, change := range changes {
		err := done.makeFolder(filepath.Dir(change.Path))
		if err == nil {
			err = write(change.Path, change.After, change.Mode)
		}
		if err == nil {
			done = append(done, func() error { return write(change.Path, change.Before, change.Mode) })
			continue
		}
		if undoErr := done.undo(); undoErr != nil {
			return fmt.Errorf("cannot write %s: %w; undoing the earlier writes failed too: %w", change.Path, err, undoErr)
		}
		return fmt.Errorf("cannot write %s, so nothing was changed: %w", change.Path, err)
	}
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
