//go:build unix

package edit

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// needsInPlace reports whether a new file in the place of this one would part from a hard link or have another owner.
func needsInPlace(_ string, info fs.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Nlink > 1 || int(stat.Uid) != os.Geteuid() || int(stat.Gid) != os.Getegid()
}

// adopt gives what root has created to the owner of its folder, as when a container edits a user's checkout.
func adopt(path string) {
	if os.Geteuid() != 0 {
		return
	}
	if folder, err := os.Stat(filepath.Dir(path)); err == nil {
		stat := folder.Sys().(*syscall.Stat_t)
		_ = os.Lchown(path, int(stat.Uid), int(stat.Gid)) // Some file systems have no owners to change.
	}
}
