package slim

import (
	"fmt"
	"path/filepath"

	"rulekeeper/internal/edit"
)

// backupFolder lies in the project's root. It ignores itself in git, and the host loads no .bak file.
const backupFolder = ".rulekeeper-backups"

// backup gives the changes that keep a copy of the source, the copy last. If that copy exists already, an earlier
// run on the same text was interrupted or undone, and may have written some destinations.
func (s *Source) backup() (changes []edit.Change, interrupted bool, err error) {
	folder := filepath.Join(s.Root, backupFolder)
	changes = []edit.Change{
		{Path: filepath.Join(folder, ".gitignore"), After: []byte("*\n")},
		{Path: filepath.Join(folder, filepath.Base(s.Path)+"."+s.Checksum()+".bak"), After: []byte(s.Markdown.Text), Mode: s.mode},
	}
	for i, change := range changes {
		path, before, err := readInside(s.Project, change.Path)
		if err != nil {
			return nil, false, fmt.Errorf("cannot keep a backup: %w", err)
		}
		if path != change.Path {
			return nil, false, fmt.Errorf("cannot keep a backup: %s is a link, or lies in one", s.Show(change.Path))
		}
		changes[i].Before = before
	}
	return changes, changes[1].Idle(), nil
}
