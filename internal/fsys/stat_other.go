//go:build !linux && !darwin

package fsys

import "os"

// Lstat describes a path, or gives false. These systems report no status change time in a plain stat.
func Lstat(path string) (Info, bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return Info{}, false
	}
	return Info{info.Mode().Type(), info.Size(), settled(info.ModTime(), uint64(info.Size()))}, true
}
