//go:build linux || darwin

package fsys

import (
	"time"

	"golang.org/x/sys/unix"
)

// Stat implements Source. A warm event is mostly these calls, and os.Lstat allocates for each.
func (Disk) Stat(path string) Entry {
	var stat unix.Stat_t
	for err := unix.Lstat(path, &stat); err != nil; err = unix.Lstat(path, &stat) {
		if err != unix.EINTR {
			return Entry{}
		}
	}
	// No program can set the status change time back.
	version := settled(time.Unix(stat.Ctim.Unix()), uint64(stat.Mtim.Nano()), uint64(stat.Size), stat.Ino)
	entry := Entry{Type: Special, Size: stat.Size, Changed: stat.Ctim.Nano(), Version: version}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		entry.Type = Regular
	case unix.S_IFDIR:
		entry.Type = Folder
	case unix.S_IFLNK:
		entry.Type = Link
	}
	return entry
}
