package cache

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime gives the status change time, which no program can set back, and the inode.
func changeTime(info fs.FileInfo) (time.Time, uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return time.Unix(stat.Ctimespec.Unix()), stat.Ino
}
