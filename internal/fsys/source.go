package fsys

import (
	"os"
)

// Source is a tree of files under absolute paths: the disk, or a commit. It is safe for concurrent use.
type Source interface {
	// Stat describes path itself, not what a link there leads to.
	Stat(path string) Entry
	ReadLink(path string) (string, error)
	// List returns the sorted names in a folder.
	List(dir string) ([]string, error)
	Read(path string, limit int64) (string, error)
}

// Entry describes what is at a path.
type Entry struct {
	Type    EntryType
	Size    int64
	Changed int64   // on the disk, when it was last written or renamed, in nanoseconds since 1970
	Version Version // of a file's text or a folder's names
}

// EntryType tells files, folders and links apart.
type EntryType uint8

// The types of Entry. Special is a FIFO, socket or device.
const (
	Missing EntryType = iota
	Regular
	Folder
	Link
	Special
)

// Disk is the Source of the real file system.
type Disk struct{}

// ReadLink implements Source.
func (Disk) ReadLink(path string) (string, error) { return os.Readlink(path) }

// List implements Source.
func (Disk) List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// Read implements Source.
func (Disk) Read(path string, limit int64) (string, error) { return ReadFile(path, limit) }
