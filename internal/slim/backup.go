package slim

import (
	"fmt"
	"path/filepath"
	"slices"

	"rulekeeper/internal/edit"
)

// backupFolder lies in the project's root. It ignores itself in git, and the host loads no .bak file.
const backupFolder = ".rulekeeper-backups"

// backUp returns the changes that keep a copy of each source.
func (p *placement) backUp() ([]edit.Change, error) {
	changes := []edit.Change{{Path: filepath.Join(p.Root, backupFolder, ".gitignore"), After: []byte("*\n")}}
	for _, source := range p.origins {
		backup := edit.Change{Path: source.backupPath(), After: []byte(source.Markdown.Text), Mode: source.mode}
		if !slices.ContainsFunc(changes, func(other edit.Change) bool { return other.Path == backup.Path }) {
			changes = append(changes, backup)
		}
	}
	for i, change := range changes {
		before, err := p.readUnlinked(change.Path)
		if err != nil {
			return nil, fmt.Errorf("cannot keep a backup: %w; rename or remove %s", err, filepath.Dir(change.Path))
		}
		changes[i].Before = before
	}
	return changes, nil
}

// readUnlinked reads a file that the user has not named. A clone could aim a link there at any other file.
func (e *Editor) readUnlinked(path string) ([]byte, error) {
	if real, _ := e.Resolve(path); real != path {
		return nil, fmt.Errorf("%s is a link, or lies in one", e.Show(path))
	}
	return edit.Read(path)
}

func (s *Source) backupPath() string {
	return filepath.Join(s.Root, backupFolder, filepath.Base(s.Path)+"."+s.Checksum()+".bak")
}
