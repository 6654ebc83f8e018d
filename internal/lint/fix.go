package lint

import (
	"context"
	"maps"
	"slices"

	"rulekeeper/internal/diag"
)

// Fix is one file before and after the edits of its findings.
type Fix struct {
	Path          string
	Before, After string
	Findings      []diag.Finding
}

// Fixes returns the files that the edits of the findings in some paths would change, accepted findings included.
// paths and lister are as in Options. It writes nothing.
func (r Runner) Fixes(ctx context.Context, paths []string, lister Lister) ([]Fix, error) {
	result, err := r.Run(ctx, Options{Paths: paths, Lister: lister, OnlyFixing: true, NoBaseline: true})
	if err != nil {
		return nil, err
	}
	byPath := map[string][]diag.Finding{}
	for _, finding := range result.Findings {
		if len(finding.Edits) > 0 {
			byPath[finding.Path] = append(byPath[finding.Path], finding)
		}
	}
	var fixes []Fix
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		before, err := r.Project.Read(path)
		if err != nil {
			return nil, err
		}
		var edits []diag.Edit
		for _, finding := range byPath[path] {
			edits = append(edits, finding.Edits...)
		}
		if after := diag.Apply(before, edits); after != before {
			fixes = append(fixes, Fix{Path: path, Before: before, After: after, Findings: byPath[path]})
		}
	}
	return fixes, nil
}
