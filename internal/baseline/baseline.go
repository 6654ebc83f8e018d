// Package baseline keeps the findings that a team has accepted. From then on they may only shrink.
package baseline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/order"
)

// marginPercent is how far an accepted size may be exceeded, so that fixing a typo does not fail a build.
const marginPercent = 2

// Top is the Path of a finding about the repository's root folder.
const Top = "./"

// Entry is a finding without what changes as a file is edited: its line and its wording.
type Entry struct {
	Check string `json:"check"`
	// Path is relative to the repository's root. One that ends in a slash stands for a launch in that folder,
	// and for launches beneath it that have no entry of their own.
	Path string `json:"path"`
	Key  string `json:"key,omitempty"`
	Size int    `json:"size,omitempty"`
	// From is the launch folder where it was found, unless that is the root. Other folders may not see it.
	From string `json:"from,omitempty"`
	// Unknown is the other members as JSON, each after a comma. The check of a later version may need them.
	Unknown string `json:"-"`
}

// Covers reports whether a finding of this size is still the accepted one. A nil entry covers none.
func (e *Entry) Covers(size int) bool { return e != nil && size <= e.Size+e.Size*marginPercent/100 }

// Baseline is the accepted findings. Two findings that nothing tells apart have an entry each.
type Baseline []Entry

// Match returns, for each finding, the index of its entry or -1. The finding may have outgrown it.
func (b Baseline) Match(found []Entry) []int {
	type identity struct{ check, path, key string }
	free := make(map[identity][]int, len(b))
	for _, i := range largestFirst(b) {
		id := identity{check: b[i].Check, path: b[i].Path, key: b[i].Key}
		free[id] = append(free[id], i)
	}
	matches := slices.Repeat([]int{-1}, len(found))
	for _, i := range largestFirst(found) {
		for at := found[i].Path; at != "" && matches[i] < 0; at = folderAbove(at) {
			id := identity{check: found[i].Check, path: at, key: found[i].Key}
			if len(free[id]) > 0 {
				matches[i] = free[id][0]
				free[id] = free[id][1:]
			}
		}
	}
	return matches
}

// folderAbove returns the parent of a Path that is a folder, or "" for a file and for Top.
func folderAbove(at string) string {
	folder, isFolder := strings.CutSuffix(at, "/")
	if !isFolder || at == Top {
		return ""
	}
	return path.Dir(folder) + "/"
}

func largestFirst(entries []Entry) []int {
	indexes := make([]int, len(entries))
	for i := range indexes {
		indexes[i] = i
	}
	order.Sort(indexes, func(a, b int) int { return cmp.Compare(entries[b].Size, entries[a].Size) })
	return indexes
}

// Tally counts the entries that an update changes.
type Tally struct {
	Added     int `json:"added"`
	Raised    int `json:"raised"`
	Tightened int `json:"tightened"`
	Removed   int `json:"removed"`
}

// Update tightens the baseline to what was found, and loosens it only with acceptNew. An entry without a finding
// goes if fixed says so: the run may not have looked for it.
func (b Baseline) Update(found []Entry, acceptNew bool, fixed func(Entry) bool) (updated Baseline, tally Tally) {
	seen := make([]bool, len(b))
	for i, match := range b.Match(found) {
		finding := found[i]
		switch {
		case match >= 0 && b[match].Path == finding.Path:
			seen[match] = true
			entry := b[match]
			if finding.Size < entry.Size {
				entry.Size = finding.Size
				tally.Tightened++
			} else if finding.Size > entry.Size && acceptNew {
				entry.Size = finding.Size
				tally.Raised++
			}
			updated = append(updated, entry)
		case acceptNew && (match < 0 || !b[match].Covers(finding.Size)):
			tally.Added++
			updated = append(updated, finding)
		}
	}
	for i, entry := range b {
		switch {
		case seen[i]:
		case fixed(entry):
			tally.Removed++
		default:
			updated = append(updated, entry)
		}
	}
	return updated, tally
}
