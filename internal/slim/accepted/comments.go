package accepted

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/slim"
)

// dropUnusedComments takes out each comment that has been parted from its finding.
func (a *acceptance) dropUnusedComments(ctx context.Context) error {
	before, err := a.before()
	if err != nil {
		return err
	}
	after, err := a.after()
	for i, change := range a.edits {
		text := string(change.After)
		parsed := a.Parse(text).Markdown()
		for _, comment := range slices.Backward(parsed.Comments) {
			isUnused := func(is diag.Finding) bool {
				return is.Check == checks.Suppression && is.Path == change.Path && is.Line == parsed.Line(comment.Start) &&
					!slices.ContainsFunc(before, func(was diag.Finding) bool { return was.Check == is.Check && was.Key == is.Key })
			}
			if slices.ContainsFunc(after, isUnused) {
				text = withoutComment(text[:comment.Start], text[comment.End:])
				a.forgetFindings(ctx)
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
	findings, err := a.after()
	for _, finding := range order.Sorted(slices.Values(findings), func(a, b diag.Finding) int { return b.Size - a.Size }) {
		at := slices.IndexFunc(a.edits, func(change edit.Change) bool { return change.Path == finding.Path })
		reason := a.reasonToAllow(finding)
		if at < 0 || reason == "" {
			continue
		}
		text := string(a.edits[at].After)
		comment := fmt.Sprintf("<!-- rulekeeper: allow %s because %s -->", finding.Check, reason)
		if ending := edit.LineEnding(text); !strings.Contains(text, comment) {
			a.edits[at].After = []byte(strings.TrimRight(text, "\r\n") + ending + ending + comment + ending)
			a.forgetFindings(ctx)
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
	check, err := checks.All().Find(finding.Check)
	if err != nil || check.Excuse == nil || !a.plan.Whole {
		return ""
	}
	name := a.name(finding.Path)
	destinations := a.plan.Outcome.Destinations
	to := slices.IndexFunc(destinations, func(to *slim.Destination) bool { return a.name(to.Path) == name })
	return check.Excuse(lint.Moved{
		Finding:       finding,
		Proposed:      to >= 0 && a.plan.IsProposed(destinations[to]),
		Gained:        to >= 0,
		Created:       a.Find(finding.Path) == nil,
		IsNew:         func() bool { return a.isNew(finding) },
		SucceedsOne:   func() bool { return a.succeedsOne(finding) },
		IsDividedFrom: func(other string) bool { return a.isPart(name, other) || a.isPart(other, name) },
	})
}

// isPart reports whether a file is new, and shares an origin with another.
func (a *acceptance) isPart(name, other string) bool {
	isShared := func(from *slim.Source) bool { return slices.Contains(a.origins[other], from) }
	return a.Find(filepath.Join(a.Root, name)) == nil && slices.ContainsFunc(a.origins[name], isShared)
}

// isNew reports whether check found nothing like it before the edits. A link's folders may have been adjusted.
func (a *acceptance) isNew(is diag.Finding) bool {
	before, err := a.before()
	return err == nil && !slices.ContainsFunc(before, func(was diag.Finding) bool {
		return was.Check == is.Check && path.Base(was.Key) == path.Base(is.Key)
	})
}

// succeedsOne reports whether a finding takes the place of an earlier one about the same text.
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
