// Package edit is the only one that writes users' files. All changes are made or none, under one lock.
package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

const (
	// MaxSize is above the host's own limit, so that a file that it skips for its size can still be split.
	MaxSize = 32 << 20

	lockTimeout = 30 * time.Second
	lockRetry   = 5 * time.Millisecond
)

// Change replaces the whole content of one file.
type Change struct {
	Path   string
	Before []byte      // nil when the file must not exist yet
	After  []byte      // nil removes the file
	Mode   fs.FileMode // for a new file, 0644 if zero; an existing file keeps its own
}

// IsNoop reports whether the change would leave its file as it is.
func (c Change) IsNoop() bool { return sameContent(c.Before, c.After) }

func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Read returns a file's content as Change.Before wants it: nil only if the file does not exist.
func Read(path string) ([]byte, error) {
	text, err := fsys.ReadFile(path, MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

// Writable returns an error for a file that is marked read-only, which a rename would replace all the same.
func Writable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only, so nothing was changed; make it writable if it is yours to edit", path)
	}
	return nil
}

// Apply makes the changes in the given order, through symbolic links, and creates missing folders.
// It refuses if a file no longer equals Before, and undoes its work if a write fails.
// A kill can stop it between two files, so put the file that gains a text before the one that loses it.
func Apply(changes ...Change) error {
	folder, release, err := lock()
	if err != nil {
		return err
	}
	defer release()
	changes, err = compareWithDisk(changes)
	if err != nil {
		return err
	}
	// The writes take moments, and an interrupt would leave them half done.
	_, allowSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer allowSignals()
	defer notePending(folder, changes)()
	return writeAll(changes, write)
}

// lock keeps another run from writing between the comparison with Before and the last write.
// Where the user has no cache folder to write to, the lock lies among the temporary files.
func lock() (folder cache.Folder, release func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	temporary := cache.Folder(filepath.Join(os.TempDir(), fmt.Sprint("rulekeeper-", os.Getuid())))
	for _, folder = range []cache.Folder{cache.Default(), temporary} {
		file := flock.New(filepath.Join(string(folder), "lock-edit"), flock.SetPermissions(0o600))
		err = folder.Create(func() error {
			_, err := file.TryLockContext(ctx, lockRetry)
			return err
		})
		if err == nil {
			return folder, func() { _ = file.Unlock() }, nil
		}
	}
	return "", nil, fmt.Errorf("cannot lock out other runs of rulekeeper, so nothing was changed: %w", err)
}

// compareWithDisk returns the changes that are not idle, with their real paths and modes.
func compareWithDisk(changes []Change) ([]Change, error) {
	var verified []Change
	existing := map[string]fs.FileInfo{}
	for _, change := range changes {
		if change.IsNoop() {
			continue
		}
		path, err := filepath.Abs(change.Path)
		if err != nil {
			return nil, err
		}
		path = fsys.NewTree(fsys.Disk{}, fsys.Ancestors(path)[0]).Resolve(path).Real
		info, _ := os.Stat(path)
		for earlier, other := range existing {
			if earlier == path || os.SameFile(info, other) {
				return nil, fmt.Errorf("%s and %s are the same file, so nothing was changed", earlier, change.Path)
			}
		}
		existing[path] = info
		current, err := Read(path)
		if err := cmp.Or(err, Writable(path)); err != nil {
			return nil, err
		}
		if !sameContent(current, change.Before) {
			return nil, fmt.Errorf("%s was modified in the meantime, so nothing was changed; run the command again", change.Path)
		}
		change.Path = path
		change.Mode = cmp.Or(change.Mode, 0o644)
		if info != nil {
			change.Mode = info.Mode()
		}
		verified = append(verified, change)
	}
	return verified, nil
}
