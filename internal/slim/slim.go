// Package slim moves text between instruction files, and proves before it writes that nothing is lost.
package slim

import (
	"context"
	"fmt"
	"slices"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// Step sends the pieces that start in a range of a source to a place. A plan is a list of steps.
type Step struct {
	From *Source
	markdown.Range
	To Place
}

// Place is a file for text, and when that file is to load.
type Place struct {
	Path  string   // absolute, or relative to the launch folder
	Paths []string // the scope, if it is a rule
}

// Outcome is what a plan would do. Nothing is written until its Changes are applied.
type Outcome struct {
	// Changes are in an order that loses no text at any point: the backups, then each file before those that feed it.
	Changes      []edit.Change
	Edits        []edit.Change // the Changes without the backups
	Backups      []string
	Destinations []*Destination
	After        *rules.Project

	placement *placement
}

// Prepare works out the changes for a plan, or says why they cannot be made.
func (e *Editor) Prepare(ctx context.Context, steps []Step) (*Outcome, error) {
	p, err := e.place(steps)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Destinations: p.destinations, After: e.Project, placement: p}
	if len(p.destinations) == 0 {
		return outcome, nil
	}
	backups, err := p.backUp()
	if err != nil {
		return nil, err
	}
	if err := p.checkSharing(ctx); err != nil {
		return nil, err
	}
	p.findArrived()
	final := p.layOut()
	if err := final.prove(); err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	edits, err := final.changes()
	if err != nil {
		return nil, err
	}
	if outcome.Edits, outcome.After, err = rulemap.Refresh(ctx, e.Project, e.Config.Budget.Map, edits); err != nil {
		return nil, err
	}
	for _, backup := range backups[1:] {
		outcome.Backups = append(outcome.Backups, backup.Path)
	}
	outcome.Changes = slices.Concat(backups, outcome.Edits)
	return outcome, p.checkLoading(outcome.After)
}

// changes lists each file after those that gain its text.
func (l *layout) changes() ([]edit.Change, error) {
	var changes []edit.Change
	waiting := slices.Clone(l.files)
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(source *Source) bool {
			return !slices.ContainsFunc(waiting, func(other *Source) bool { return l.feeds(source, other) })
		})
		if next < 0 {
			return nil, fmt.Errorf("%s and other files would trade text with each other; apply that in two plans",
				waiting[0].Name())
		}
		source := waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		change := edit.Change{Path: source.Path, After: []byte(l.drafts[source].String())}
		if source.exists {
			change.Before = []byte(source.Markdown.Text)
		} else {
			change.Mode = l.byFile[source].From[0].mode
		}
		if !change.Idle() {
			changes = append(changes, change)
		}
	}
	return changes, nil
}
