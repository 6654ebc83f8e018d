// Package slim moves sections out of an instruction file, and proves before it writes that nothing is lost.
package slim

import (
	"context"
	"fmt"
	"slices"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// Move sends one part of a source to a file.
type Move struct {
	Part  int      // index in Source.Parts
	To    string   // relative to the launch folder
	Paths []string // the scope, if To is a rule
}

// Outcome is what a set of moves would do. Nothing is written until its Changes are applied.
type Outcome struct {
	// Changes are in an order that loses no text at any point: the backup, the destinations, then the source.
	Changes      []edit.Change
	Edits        []edit.Change // the Changes without the backup
	Backup       string
	Destinations []*Destination
	After        *rules.Project
}

// Prepare works out the changes for moves, or says why they cannot be made.
func (s *Source) Prepare(ctx context.Context, moves []Move) (*Outcome, error) {
	if len(moves) == 0 {
		return &Outcome{After: s.Project}, nil
	}
	backup, interrupted, err := s.backup()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Backup: backup[len(backup)-1].Path}
	if outcome.Destinations, err = s.destinations(moves); err != nil {
		return nil, err
	}
	if err := s.checkSharing(ctx, outcome.Destinations); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(outcome.Destinations, func(d *Destination) bool { return d.Path == s.Path }) {
		outcome.Edits, err = s.scopeInPlace(outcome.Destinations)
	} else {
		outcome.Edits, err = s.moveOut(outcome.Destinations, interrupted)
	}
	if err != nil {
		return nil, err
	}
	if outcome.Edits, outcome.After, err = rulemap.Refresh(ctx, s.Project, s.Config.Budget.Map, outcome.Edits); err != nil {
		return nil, err
	}
	if err := s.checkLoading(outcome); err != nil {
		return nil, err
	}
	outcome.Changes = slices.Concat(backup, outcome.Edits)
	return outcome, nil
}

func (s *Source) moveOut(destinations []*Destination, interrupted bool) ([]edit.Change, error) {
	// Links to headings can be written only once it is known what each heading's anchor will be.
	draft := s.layOut(destinations, nil)
	written := map[string]bool{}
	if interrupted {
		for i, to := range destinations {
			if start, ok := s.earlierAddition(draft.sheets[i]); ok {
				to.before, written[to.Path] = to.before[:start], true
			}
		}
		draft = s.layOut(destinations, nil)
	}
	final := s.layOut(destinations, draft.anchors())
	if err := final.prove(); err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	var changes []edit.Change
	for _, sheet := range final.sheets {
		if !written[sheet.path] {
			changes = append(changes, edit.Change{Path: sheet.path, Before: sheet.before, After: []byte(sheet.String()), Mode: s.mode})
		}
	}
	return changes, nil
}
