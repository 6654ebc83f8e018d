// Package accepted lets what accepts a finding follow its text. Otherwise check would fail on old text in a new place.
package accepted

import (
	"context"
	"slices"
	"sync"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/slim"
)

// Plan is a plan that has been prepared.
type Plan struct {
	Outcome *slim.Outcome
	Whole   bool // It is for the whole project.
	// IsProposed reports whether the planner chose the scope of a destination, and nobody has edited it.
	IsProposed func(*slim.Destination) bool
}

type acceptance struct {
	*slim.Editor
	plan    Plan
	edits   []edit.Change
	before  func() ([]diag.Finding, error) // what check finds without them
	after   func() ([]diag.Finding, error) // and with them
	files   []string                       // of the repository afterwards
	origins map[string][]*slim.Source      // where the text of each file comes from, by its path from the root

	succeeded map[int]bool // the findings from before whose place a new one has taken
}

// Follow returns the edits of a plan, with those to the baseline and to the comments that allow a check.
func Follow(ctx context.Context, editor *slim.Editor, plan Plan) ([]edit.Change, error) {
	outcome := plan.Outcome
	a := acceptance{Editor: editor, plan: plan, edits: slices.Clone(outcome.Edits)}
	a.origins = map[string][]*slim.Source{}
	a.succeeded = map[int]bool{}
	a.before = sync.OnceValues(func() ([]diag.Finding, error) { return a.findings(ctx, nil) })
	a.forgetFindings(ctx)
	listed, _ := editor.Listing()
	a.files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, outcome.Shared))))
	hasComments := false
	for _, to := range outcome.Destinations {
		for _, from := range to.From {
			a.origins[a.name(to.Path)] = append(a.origins[a.name(to.Path)], from)
			a.origins[a.name(from.Path)] = append(a.origins[a.name(from.Path)], from)
			hasComments = hasComments || len(lint.ParseSuppressions(from.Allows())) > 0
		}
	}
	if hasComments {
		if err := a.dropUnusedComments(ctx); err != nil {
			return nil, err
		}
	}
	if err := a.addComments(ctx); err != nil {
		return nil, err
	}
	err := a.moveEntries()
	return a.edits, err
}

func (a *acceptance) name(path string) string {
	name, _ := fsys.Within(a.Root, path)
	return name
}

// comesFrom reports whether a file has text that stood in another, or is that file.
func (a *acceptance) comesFrom(name, old string) bool {
	return name == old || slices.ContainsFunc(a.origins[name], func(s *slim.Source) bool { return a.name(s.Path) == old })
}

// forgetFindings is called when the edits change.
func (a *acceptance) forgetFindings(ctx context.Context) {
	a.after = sync.OnceValues(func() ([]diag.Finding, error) { return a.findings(ctx, a.edits) })
}

// findings returns what check would find after some edits, without the baseline.
func (a *acceptance) findings(ctx context.Context, edits []edit.Change) ([]diag.Finding, error) {
	project, err := a.After(edits)
	if err != nil {
		return nil, err
	}
	lister := func() ([]string, error) { return a.files, nil }
	result, err := checks.On(project, a.Config).Run(ctx, lint.Options{Lister: lister, NoBaseline: true})
	return result.Findings, err
}
