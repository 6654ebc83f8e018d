// Package cache keeps what rulekeeper can afford to lose, in a folder that is private to the user.
package cache

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/fsys"
)

const (
	maxAge     = 30 * 24 * time.Hour
	pruneEvery = 24 * time.Hour
	maxSize    = 64 << 20
	writeSize  = 16 << 10
	locks      = 16
	lockPrefix = "lock-"
	headerSize = 16 // the data's length and checksum
)

// Folder is rulekeeper's folder in the user's cache. It is empty when the user has none.
type Folder string

// Default returns the user's folder, which need not exist yet.
func Default() Folder { return FolderFor(os.Getenv("XDG_CACHE_HOME")) }

// FolderFor returns the folder for a value of XDG_CACHE_HOME. Go heeds that on Linux only, but doctor relies on it.
func FolderFor(dir string) Folder {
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
	file, length, err := fsys.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	header := make([]byte, headerSize)
	_, err = io.ReadFull(file, header)
	size := binary.LittleEndian.Uint64(header)
	if err != nil || size > uint64(min(length, maxSize)) {
		return "", false
	}
	data := make([]byte, size) // The file may go on, with the end of a longer text that it held before.
	if _, err := io.ReadFull(file, data); err != nil || xxhash.Sum64(data) != binary.LittleEndian.Uint64(header[8:]) {
		return "", false
	}
	return unsafe.String(unsafe.SliceData(data), size), true // Nothing else refers to these bytes.
}

// Write stores the parts as one text, in place and guarded by a checksum. Renaming or truncating would make ext4
// flush to the disk.
func (f Folder) Write(path string, parts ...string) error {
	size := 0
	checksum := xxhash.New()
	for _, part := range parts {
		n, _ := checksum.WriteString(part)
		size += n
	}
	return f.Create(func() error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|fsys.NoWait, 0o600)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(file, min(headerSize+size, writeSize)) // It keeps its first error for Flush.
		header := binary.LittleEndian.AppendUint64(out.AvailableBuffer(), uint64(size))
		_, _ = out.Write(binary.LittleEndian.AppendUint64(header, checksum.Sum64()))
		for _, part := range parts {
			_, _ = out.WriteString(part)
		}
		return errors.Join(out.Flush(), file.Close())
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
