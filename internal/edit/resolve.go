package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is as many links as Linux follows in one path.
const maxLinks = 40

// Resolve gives the absolute path that a write to path would reach. Neither it nor a link's target need exist.
func Resolve(path string) (string, error) {
	existing, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	missing := ""
	for links := 0; links <= maxLinks; {
		real, err := filepath.EvalSymlinks(existing)
		if err == nil {
			return filepath.Join(real, missing), nil
		}
		parent := filepath.Dir(existing)
		if !errors.Is(err, fs.ErrNotExist) || parent == existing {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		target, err := os.Readlink(existing)
		if err != nil {
			existing, missing = parent, filepath.Join(filepath.Base(existing), missing)
			continue
		}
		links++
		if !filepath.IsAbs(target) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			target = filepath.Join(parent, target)
		}
		existing = target
	}
	return "", fmt.Errorf("%s: too many links", path)
}
