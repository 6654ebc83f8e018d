// Package cache keeps what rulekeeper can afford to lose, in a folder that is private to the user.
package cache

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/fsys"
)

const (
	maxAge     = 30 * 24 * time.Hour
	pruneEvery = 24 * time.Hour
	maxSize    = 64 << 20
	locks      = 16
	lockPrefix = "lock-"
	headerSize = 16 // the data's length and checksum
)

// Folder is rulekeeper's folder in the user's cache. It is empty when the user has none.
type Folder string

// Default returns the user's folder, which need not exist yet.
func Default() Folder {
	// Go heeds this variable on Linux only, but doctor relies on it everywhere.
	dir := os.Getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(dir) {
		dir, _ = os.UserCacheDir()
	}
	if dir == "" {
		return ""
	}
	return Folder(filepath.Join(dir, "rulekeeper"))
}

// Path names the file of a kind for a key. The key is hashed, so it can be any text.
func (f Folder) Path(kind, key string) string {
	return filepath.Join(string(f), kind+"-"+strconv.FormatUint(xxhash.Sum64String(key), 36))
}

// LockPath names the file to lock for a path. Paths share a few, which are kept: creating a file is slow, and
// removing one that is locked would let a second hook in.
func (f Folder) LockPath(path string) string {
	return filepath.Join(string(f), lockPrefix+strconv.FormatUint(xxhash.Sum64String(path)%locks, 36))
}

// Create runs open, which creates a file in the folder, and makes the folder if that is what it lacks.
func (f Folder) Create(open func() error) error {
	if f == "" {
		return errors.New("the user has no cache folder")
	}
	if err := open(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return open()
}

// Read returns what Write stored, or false when the file is missing, damaged or half written.
func (f Folder) Read(path string) (string, bool) {
	if f == "" {
		return "", false
	}
	content, err := fsys.ReadFile(path, maxSize)
	if err != nil || len(content) < headerSize {
		return "", false
	}
	header := []byte(content[:headerSize])
	data := content[headerSize:]
	size := binary.LittleEndian.Uint64(header)
	if size > uint64(len(data)) || xxhash.Sum64String(data[:size]) != binary.LittleEndian.Uint64(header[8:]) {
		return "", false
	}
	return data[:size], true
}

// Write stores data in place, guarded by a checksum. Renaming or truncating would make ext4 flush to the disk.
func (f Folder) Write(path, data string) error {
	header := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	header = binary.LittleEndian.AppendUint64(header, xxhash.Sum64String(data))
	return f.Create(func() error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|fsys.NoWait, 0o600)
		if err != nil {
			return err
		}
		_, headerErr := file.Write(header)
		_, err = file.WriteString(data)
		return errors.Join(headerErr, err, file.Close())
	})
}

// Prune removes the files that nothing has written for a month. It looks once a day.
func (f Folder) Prune() error {
	marker := filepath.Join(string(f), "pruned")
	if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) < pruneEvery {
		return nil
	}
	if err := f.Write(marker, ""); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		info, statErr := entry.Info()
		if statErr == nil && time.Since(info.ModTime()) > maxAge && !strings.HasPrefix(entry.Name(), lockPrefix) {
			err = errors.Join(err, os.Remove(filepath.Join(string(f), entry.Name())))
		}
	}
	if err != nil {
		return fmt.Errorf("prune the cache: %w", err)
	}
	return nil
}
