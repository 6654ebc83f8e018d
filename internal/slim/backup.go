package slim

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/markdown"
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
			return nil, false, fmt.Errorf("cannot keep a backup: %w; rename or remove %s", err, folder)
		}
		if path != change.Path {
			return nil, false, fmt.Errorf("cannot keep a backup: %s is a link, or lies in one; remove the link", s.Show(change.Path))
		}
		changes[i].Before = before
	}
	return changes, changes[1].Idle(), nil
}

// earlierAddition finds the parts that a draft adds at the end of the file already, where an interrupted run put them.
func (s *Source) earlierAddition(draft *sheet) (start int, ok bool) {
	before := s.parseBody(string(draft.before))
	added := markdown.Range{Start: draft.addedAt, End: draft.Len()}
	start = len(before.Text)
	for range strings.Count(draft.parsed.Slice(added), "\n") + 1 {
		if start < 0 {
			return 0, false
		}
		start = strings.LastIndexByte(before.Text[:start], '\n')
	}
	tail := markdown.Range{Start: start + 1, End: len(before.Text)}
	return tail.Start, withoutLinks(before, tail, nil) == withoutLinks(draft.parsed, added, nil)
}
