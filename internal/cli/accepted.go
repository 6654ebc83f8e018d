package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/slim"
)

// followAccepted returns the edits of a plan, with what keeps a finding accepted that moves with its text: an entry
// in the baseline, or the comment that allowed it in its source. Otherwise check would fail on old text in a new place.
func followAccepted(ctx context.Context, editor *slim.Editor, outcome *slim.Outcome) ([]edit.Change, error) {
	edits := slices.Clone(outcome.Edits)
	accepted := &baseline.File{}
	if text, err := editor.Read(baseline.Path(editor.Root)); err == nil {
		if accepted, err = baseline.Parse(text, editor.Show(baseline.Path(editor.Root))); err != nil {
			return nil, err
		}
	}
	known := len(accepted.Findings)
	files, _ := editor.Listing()
	files = slices.Clone(files)
	var paths []string
	for _, to := range outcome.Destinations {
		name, _ := fsys.Within(editor.Root, to.Path)
		files = append(files, name)
		if known > 0 || slices.ContainsFunc(to.From, func(from *slim.Source) bool { return from.Allowing("allow") != "" }) {
			paths = append(paths, to.Path)
		}
	}
	if len(paths) == 0 {
		return edits, nil
	}
	slices.Sort(files)
	lister := func() ([]string, error) { return files, nil }
	result, err := checks.On(outcome.After, editor.Config).Run(ctx, lint.Options{Paths: paths, Lister: lister})
	if err != nil {
		return nil, err
	}
	for _, finding := range result.Findings {
		to := slices.IndexFunc(outcome.Destinations, func(to *slim.Destination) bool { return to.Path == finding.Path })
		at := slices.IndexFunc(edits, func(change edit.Change) bool { return change.Path == finding.Path })
		if to < 0 || at < 0 {
			continue
		}
		for _, from := range outcome.Destinations[to].From {
			name, _ := fsys.Within(editor.Root, from.Path)
			// A move adjusts the folders in a link, which may be a finding's key.
			old := slices.IndexFunc(accepted.Findings[:known], func(entry baseline.Entry) bool {
				return entry.Check == finding.Check && entry.Path == name && path.Base(entry.Key) == path.Base(finding.Key)
			})
			if old >= 0 {
				entry := accepted.Findings[old]
				entry.Path, _ = fsys.Within(editor.Root, finding.Path)
				entry.Key = finding.Key
				entry.Size = finding.Size
				accepted.Findings = append(accepted.Findings, entry)
				break
			}
			_, reason, allowed := strings.Cut(from.Allowing(finding.Check), "because")
			comment := fmt.Sprintf("<!-- rulekeeper: allow %s because%s -->", finding.Check, reason)
			if text := string(edits[at].After); allowed && !strings.Contains(text, comment) {
				ending := edit.LineEnding(text)
				edits[at].After = []byte(text + ending + comment + ending)
			}
		}
	}
	if len(accepted.Findings) == known {
		return edits, nil
	}
	change, err := baselineChange(editor.Root, *accepted)
	return append(edits, change), err
}
