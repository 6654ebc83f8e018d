package accepted

import (
	"path"
	"slices"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/lint"
)

// moveEntries has each entry of the baseline follow its finding.
func (a *acceptance) moveEntries() error {
	text, err := edit.Read(baseline.Path(a.Root))
	if text == nil {
		return err
	}
	stored, err := baseline.Parse(string(text), a.Show(baseline.Path(a.Root)))
	if err != nil {
		return err
	}
	findings, err := a.after()
	if err != nil {
		return err
	}
	var found, moved baseline.Baseline
	for _, finding := range findings {
		found = append(found, checks.All().Entry(a.Project, finding))
	}
	matches := stored.Findings.Match(found)
	followed := map[int]bool{}
	for i, is := range found {
		old := slices.IndexFunc(stored.Findings, func(was baseline.Entry) bool { return a.hasMoved(was, is) })
		if matches[i] < 0 && old >= 0 {
			followed[old] = true
			moved = append(moved, is)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	for i, entry := range stored.Findings {
		if !followed[i] || slices.Contains(matches, i) {
			moved = append(moved, entry)
		}
	}
	stored.Findings = moved
	change, err := lint.BaselineChange(a.Project, *stored)
	a.edits = append(a.edits, change)
	return err
}

// hasMoved reports whether a finding is an accepted one in a new place. A key may be a link, whose folders a move
// adjusts, or the other one of two files.
func (a *acceptance) hasMoved(was, is baseline.Entry) bool {
	if was.Check != is.Check || !was.Covers(is.Size) || was.Path == is.Path && was.Key == is.Key {
		return false
	}
	sameKey := path.Base(was.Key) == path.Base(is.Key) || a.comesFrom(is.Key, was.Key)
	return a.comesFrom(is.Path, was.Path) && sameKey || a.comesFrom(is.Path, was.Key) && a.comesFrom(is.Key, was.Path)
}
