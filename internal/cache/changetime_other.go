//go:build !linux && !darwin

package cache

import (
	"io/fs"
	"time"
)

// changeTime gives the modification time: these systems report no other in a plain stat.
func changeTime(info fs.FileInfo) (time.Time, uint64) { return info.ModTime(), 0 }
