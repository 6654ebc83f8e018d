//go:build !linux && !darwin

package fsys

import (
	"io/fs"
	"os"
)

// Stat implements Source. These systems report no status change time in a plain stat.
func (Disk) Stat(path string) Entry {
	info, err := os.Lstat(path)
	if err != nil {
		return Entry{}
	}
	entry := Entry{Type: Special, Size: info.Size(), Version: settled(info.ModTime(), uint64(info.Size()))}
	entry.Changed = info.ModTime().UnixNano()
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		entry.Type = Link
	case mode.IsDir():
		entry.Type = Folder
	case mode.IsRegular():
		entry.Type = Regular
	case mode&fs.ModeIrregular != 0: // On Windows this is a junction, or a file that a sync client holds.
		entry.Type = Regular
		if _, err := os.Readlink(path); err == nil {
			entry.Type = Link
		}
	}
	return entry
}
