package edit

import (
	"errors"
	"fmt"
	"io"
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
	info, err := os.Stat(path)
	if err == nil && needsInPlace(path, info) {
		return overwrite(path, content)
	}
	if err := atomicwriter.WriteFile(path, content, mode); err != nil {
		return err
	}
	if info == nil {
		adopt(path)
	}
	return nil
}

// overwrite writes into the file itself. It first grows the file, so that a full disk fails before any text is gone.
func overwrite(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if _, err := file.Write(content[min(size, int64(len(content))):]); err != nil {
		return errors.Join(err, file.Truncate(size), file.Close())
	}
	if _, err := file.WriteAt(content, 0); err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync(), file.Close())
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
	adopt(folder)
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
