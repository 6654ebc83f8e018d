package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const maxFileSize = 128 << 10

// Load reads the files at paths over the defaults, later ones overriding earlier ones key by key.
// A missing file is fine. Whatever is valid is kept, even when there are problems.
func Load(checkIDs []string, paths ...string) (Config, []Problem) {
	config := Default()
	var problems []Problem
	unreadable := false
	for _, path := range paths {
		file := decoder{file: path, checkIDs: checkIDs}
		if root, ok := file.parse(); !ok {
			unreadable = true
		} else if root != nil {
			file.config(root, &config)
		}
		slices.SortStableFunc(file.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		problems = append(problems, slices.Compact(file.problems)...)
	}
	// The unreadable file may have turned the gate off, so nothing is held.
	if unreadable && config.Gate != GateOff {
		config.Gate = GateNotify
	}
	return config, problems
}

// Misnamed reports a file beside a missing configuration at path that was surely meant to be it.
func Misnamed(path string) []Problem {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed shows no misnamed file
	var problems []Problem
	for _, entry := range entries {
		// Windows editors add .txt and hide it.
		name := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(entry.Name()), "."), ".txt")
		if name == FileName || name == "rulekeeper.yml" {
			problems = append(problems, Problem{filepath.Join(folder, entry.Name()), 1, "this file is not read. Rename it to " + FileName + "."})
		}
	}
	return problems
}

// read returns nothing for a missing file.
func read(path string) ([]byte, error) {
	// Opening a FIFO would block and opening a device may act on it, so look first.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is over the limit of %d KiB", maxFileSize>>10)
	case info.Size() == 0: // also the files of /proc, some of which never end
		return nil, nil
	}
	return os.ReadFile(path)
}
