//go:build linux || darwin

package fsys

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// Lstat describes a path, or gives false. A warm event is mostly these calls, and os.Lstat allocates for each.
func Lstat(path string) (Info, bool) {
	var stat unix.Stat_t
	for err := unix.Lstat(path, &stat); err != nil; err = unix.Lstat(path, &stat) {
		if err != unix.EINTR {
			return Info{}, false
		}
	}
	info := Info{Type: fs.ModeDevice, Size: stat.Size}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Type = 0
	case unix.S_IFDIR:
		info.Type = fs.ModeDir
	case unix.S_IFLNK:
		info.Type = fs.ModeSymlink
	}
	// No program can set the status change time back.
	info.Version = settled(time.Unix(stat.Ctim.Unix()), uint64(stat.Mtim.Nano()), uint64(stat.Size), stat.Ino)
	return info, true
}
