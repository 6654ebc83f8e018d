package slim

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
		if real, _ := p.Resolve(change.Path); real != change.Path {
			return nil, fmt.Errorf("cannot keep a backup: %s is a link, or lies in one; remove the link", p.Show(change.Path))
		}
		before, err := edit.Read(change.Path)
		if err != nil {
			return nil, fmt.Errorf("cannot keep a backup: %w; rename or remove %s", err, filepath.Dir(change.Path))
		}
		changes[i].Before = before
	}
	return changes, nil
}

func (s *Source) backupPath() string {
	return filepath.Join(s.Root, backupFolder, filepath.Base(s.Path)+"."+s.Checksum()+".bak")
}

// findArrived finds the pieces that an earlier run wrote before it was killed, so that they are not appended twice.
// That run left a backup of this very text, and wrote all that a destination gains from it or nothing.
func (p *placement) findArrived() {
	for _, to := range p.destinations {
		present := map[string]pieceID{}
		for i := range to.Pieces {
			present[to.id(i).fingerprint()] = to.id(i)
		}
		for _, from := range to.From {
			if _, entry := p.Resolve(from.backupPath()); entry.Size > 0 {
				p.matchArrived(from, to, present)
			}
		}
	}
}

func (p *placement) matchArrived(from *Source, to *Destination, present map[string]pieceID) {
	found := map[pieceID]pieceID{}
	for i := range from.Pieces {
		if id := from.id(i); p.targets[id] == to {
			copied, ok := present[id.fingerprint()]
			if !ok {
				return
			}
			found[id] = copied
		}
	}
	maps.Copy(p.arrived, found)
}

// fingerprint returns a piece's wording with that of its ancestors, less a title, which a destination may lack.
func (id pieceID) fingerprint() string {
	key := id.wording(nil)
	for id = id.parent(); id.index >= 0; id = id.parent() {
		if id.piece().Kind != Heading || id.sectionOf(id.index).Level > 1 {
			key += "\x00" + id.wording(nil)
		}
	}
	return strings.ReplaceAll(key, "@", "")
}
