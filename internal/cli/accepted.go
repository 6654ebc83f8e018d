package cli

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/slim"
)

// acceptance lets what accepts a finding follow its text. Otherwise check would fail on old text in a new place.
type acceptance struct {
	*slim.Editor
	how     run
	isWhole bool // the plan is for the whole project
	edits   []edit.Change
	before  func() ([]diag.Finding, error) // what check finds without them
	files   []string                       // of the repository afterwards
	origins map[string][]*slim.Source      // where the text of each file comes from, by its path from the root

	succeeded map[int]bool // the findings from before whose place a new one has taken
}

// followAccepted returns the edits of a plan, with those to the baseline and to the comments that allow a check.
func followAccepted(ctx context.Context, editor *slim.Editor, how run, isWhole bool) ([]edit.Change, error) {
	outcome := how.outcome
	a := acceptance{Editor: editor, how: how, isWhole: isWhole, edits: slices.Clone(outcome.Edits)}
	a.origins = map[string][]*slim.Source{}
	a.succeeded = map[int]bool{}
	a.before = sync.OnceValues(func() ([]diag.Finding, error) { return a.findings(ctx, nil) })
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
	err := a.moveEntries(ctx)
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

// dropUnusedComments takes out each comment that has been parted from its finding.
func (a *acceptance) dropUnusedComments(ctx context.Context) error {
	before, err := a.before()
	if err != nil {
		return err
	}
	after, err := a.findings(ctx, a.edits)
	for i, change := range a.edits {
		text := string(change.After)
		parsed := a.Parse(text).Markdown()
		for _, comment := range slices.Backward(parsed.Comments) {
			isUnused := func(is diag.Finding) bool {
				return is.Check == "suppression" && is.Path == change.Path && is.Line == parsed.Line(comment.Start) &&
					!slices.ContainsFunc(before, func(was diag.Finding) bool { return was.Check == is.Check && was.Key == is.Key })
			}
			if slices.ContainsFunc(after, isUnused) {
				text = withoutComment(text[:comment.Start], text[comment.End:])
			}
		}
		a.edits[i].After = []byte(text)
	}
	return err
}

// withoutComment joins the text around a comment. It keeps a blank line where only the comment parted two blocks.
func withoutComment(head, tail string) string {
	if jstext.Trim(head) == "" || strings.HasSuffix(strings.ReplaceAll(head, "\r", ""), "\n\n") {
		tail = strings.TrimLeft(tail, "\r\n")
	}
	return head + tail
}

// addComments ends a file with a comment for each check that there is a reason to allow.
func (a *acceptance) addComments(ctx context.Context) error {
	findings, err := a.findings(ctx, a.edits)
	order.Sort(findings, func(a, b diag.Finding) int { return b.Size - a.Size })
	for _, finding := range findings {
		at := slices.IndexFunc(a.edits, func(change edit.Change) bool { return change.Path == finding.Path })
		reason := a.reasonToAllow(finding)
		if at < 0 || reason == "" {
			continue
		}
		text := string(a.edits[at].After)
		comment := fmt.Sprintf("<!-- rulekeeper: allow %s because %s -->", finding.Check, reason)
		if ending := edit.LineEnding(text); !strings.Contains(text, comment) {
			a.edits[at].After = []byte(strings.TrimRight(text, "\r\n") + ending + ending + comment + ending)
		}
	}
	return err
}

// reasonToAllow returns the reason that a comment gave in the file that the text comes from, or that the planner had.
// What a move or a person's own scope causes is left for check to report.
func (a *acceptance) reasonToAllow(finding diag.Finding) string {
	for _, source := range a.origins[a.name(finding.Path)] {
		for _, suppression := range lint.ParseSuppressions(source.Allows()) {
			if suppression.Allows(finding.Check) {
				return suppression.Reason
			}
		}
	}
	gains := func(name string) bool {
		return slices.ContainsFunc(a.how.outcome.Destinations, func(to *slim.Destination) bool {
			return a.name(to.Path) == name
		})
	}
	// isPart reports whether a file is new, and shares an origin with another.
	isPart := func(name, other string) bool {
		isShared := func(from *slim.Source) bool { return slices.Contains(a.origins[other], from) }
		return a.Find(filepath.Join(a.Root, name)) == nil && slices.ContainsFunc(a.origins[name], isShared)
	}
	name := a.name(finding.Path)
	switch {
	case !a.isWhole:
		return ""
	case finding.Check == "scope-dead" && gains(name) && a.how.proposed:
		return "the repository has no such file yet"
	case finding.Check == "stale-path" && gains(name) && a.isNew(finding):
		return "only this rule's scope makes one of its names look like a path"
	case finding.Check == "record-in-rule" && finding.Key == "" && gains(name) && a.Find(finding.Path) == nil &&
		a.how.proposed:
		return "these entries give orders, which a document would bring too late"
	case finding.Check == "record-in-rule" && finding.Key == "row" && !a.succeedsOne(finding):
		return "this row was not reported where it stood before"
	case finding.Check == "double-load" && (isPart(name, finding.Key) || isPart(finding.Key, name)):
		return "each part of a divided text needs its introduction"
	}
	return ""
}

// isNew reports whether check found nothing like it before the edits. A link's folders may have been adjusted.
func (a *acceptance) isNew(is diag.Finding) bool {
	before, err := a.before()
	return err == nil && !slices.ContainsFunc(before, func(was diag.Finding) bool {
		return was.Check == is.Check && path.Base(was.Key) == path.Base(is.Key)
	})
}

// succeedsOne reports whether a finding takes the place of an earlier one about the same text. Check names only the
// largest row of a file, so dividing the file would bring up the others.
func (a *acceptance) succeedsOne(is diag.Finding) bool {
	before, _ := a.before() // The run after the edits would have failed as well.
	for i, was := range before {
		if !a.succeeded[i] && was.Check == is.Check && was.Key == is.Key && a.comesFrom(a.name(is.Path), a.name(was.Path)) {
			a.succeeded[i] = true
			return true
		}
	}
	return false
}

// moveEntries has each entry of the baseline follow its finding.
func (a *acceptance) moveEntries(ctx context.Context) error {
	text, err := edit.Read(baseline.Path(a.Root))
	if text == nil {
		return err
	}
	stored, err := baseline.Parse(string(text), a.Show(baseline.Path(a.Root)))
	if err != nil {
		return err
	}
	findings, err := a.findings(ctx, a.edits)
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
	change, err := baselineChange(a.Project, *stored)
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
