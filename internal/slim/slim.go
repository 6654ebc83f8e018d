// Package slim moves text between instruction files, and proves before it writes that nothing is lost.
package slim

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
)

// Plan is steps that are all taken, or none.
type Plan struct {
	Steps []Step
	// Whole is set for a plan of the whole project. A new rule then loads by its Place alone, and is on request if that
	// names nothing. The map is written into the start file, and .gitignore gains the lines that the new files need.
	Whole bool
}

// Step sends the pieces that start in a range of a source to a place.
type Step struct {
	From *Source
	markdown.Range
	To Place
}

// Place is a file for text, and when that file is to load.
type Place struct {
	Path  string   // absolute, or relative to the launch folder
	Topic string   // the description of a rule or a skill
	Paths []string // the scope of a rule
	trigger.Set
}

// Outcome is what a plan would do. Nothing is written until its changes are applied.
type Outcome struct {
	// Backups are written first: their folder's .gitignore, and then a copy of each source.
	Backups []edit.Change
	// Edits are in an order that loses no text at any point: each file before those that feed it.
	Edits        []edit.Change
	Destinations []*Destination
	Repaired     []string // the other files whose links follow a moved section
	IgnoreLines  []string // what .gitignore gains
	Shared       []string // the destinations that git will not ignore, relative to the root
	After        *rules.Project

	placement *placement
}

// Prepare works out the changes for a plan, or says why they cannot be made.
func (e *Editor) Prepare(ctx context.Context, plan Plan) (*Outcome, error) {
	if len(plan.Steps) == 0 {
		return &Outcome{After: e.Project, placement: &placement{}}, nil
	}
	p, err := e.place(plan)
	if err != nil {
		return nil, err
	}
	backups, err := p.backUp()
	if err != nil {
		return nil, err
	}
	if err := p.share(ctx); err != nil {
		return nil, err
	}
	ignores, err := p.ignoreChanges()
	if err != nil {
		return nil, err
	}
	planned := len(p.files)
	if err := p.findReferrers(ctx); err != nil {
		return nil, err
	}
	final := p.layOut()
	if err := final.prove(); err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	edits, err := final.changes()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Backups: backups, Destinations: p.destinations, Shared: p.shared, placement: p}
	pending := Edit{Changes: append(ignores, edits...), Shared: p.shared}
	pending.WriteMap, pending.MapHolder = p.mapHolder(ctx)
	for _, source := range p.origins {
		if final.drafts[source].isEmptied {
			pending.Emptied = append(pending.Emptied, source.Path)
		}
	}
	if outcome.Edits, outcome.After, err = e.Finish(ctx, pending); err != nil {
		return nil, err
	}
	for _, source := range p.files[planned:] {
		if final.drafts[source].String() != source.Markdown.Text {
			outcome.Repaired = append(outcome.Repaired, source.Name())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.ignoreLines)) {
		outcome.IgnoreLines = append(outcome.IgnoreLines, p.ignoreLines[name]...)
	}
	return outcome, p.checkLoading(outcome.After)
}

// mapHolder reports whether the map is to be written, so that teammates without the hook find the new rules.
// Other agents read only AGENTS.md, so that file holds the map if it loses text.
func (p *placement) mapHolder(ctx context.Context) (write bool, holder string) {
	for _, to := range p.destinations {
		isTeams := slices.Contains(p.shared, to.inRepository()) && !to.From[0].ForEveryProject()
		write = write || p.whole && len(to.Patterns) > 0 && isTeams && to.From[0].Base == p.Launch
	}
	for _, source := range p.origins {
		if source.Path == filepath.Join(p.Launch, "AGENTS.md") {
			holder = source.Path
		}
	}
	if write {
		p.noMap = rulemap.CheckHolder(ctx, p.Project)
	}
	return write && p.noMap == nil, holder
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
		if !change.IsNoop() {
			changes = append(changes, change)
		}
	}
	return changes, nil
}
