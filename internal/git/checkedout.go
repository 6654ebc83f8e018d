package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/fsys"
)

// checkoutTime is how long git may take from writing a file to moving HEAD.
const checkoutTime = 30 * time.Second

// CheckedOut keeps the files, by their absolute paths, that were written as git last moved HEAD other than by a commit.
// It goes by the reflog, and starts no git.
func CheckedOut(checkout Checkout, paths []string) []string {
	if len(paths) == 0 || checkout.GitDir == "" {
		return nil
	}
	file, size, err := fsys.Open(filepath.Join(checkout.GitDir, "logs", "HEAD"))
	if err != nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(size, 4096))
	n, _ := file.ReadAt(tail, size-int64(len(tail)))
	entries := strings.TrimSpace(string(tail[:n]))
	_, action, _ := strings.Cut(entries[strings.LastIndexByte(entries, '\n')+1:], "\t")
	moved, err := file.Stat()
	if err != nil || strings.HasPrefix(action, "commit") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(moved.ModTime()) || moved.ModTime().Sub(info.ModTime()) > checkoutTime
	})
}
