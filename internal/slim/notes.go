package slim

import (
	"cmp"
	"fmt"
	"path/filepath"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// Notes says what the user may not expect.
func (o *Outcome) Notes() []string {
	var notes []string
	note := func(format string, args ...any) { notes = AppendNew(notes, fmt.Sprintf(format, args...)) }
	if o.placement.noMap != nil {
		note("The map is not written: %v.", o.placement.noMap)
	}
	const namedTests = 5
	if tests := o.readingTests(); len(tests) > 0 {
		note("Run your tests and checks: %s may look for text in a file that loses some.", display.FirstOf(tests, namedTests))
	}
	for _, to := range o.Destinations {
		file := o.After.Find(to.name)
		if to.Skill != nil {
			file = to.Skill.AsFile()
		}
		if file != nil && !to.exists && !to.Triggers.Empty() && o.After.IsSubfolder(file.Base) {
			note("The triggers of %s fire once you have added it to git, from the next start on.", to.Show(to.name))
		}
		if to.Document {
			continue
		}
		if file.AtStart {
			note("%s loads at every start too, so this saves nothing there.", to.Show(to.name))
		} else if to.MatchesNothing(file) {
			result := "only its triggers load it"
			if file.Triggers.Empty() {
				result = "it never loads"
			}
			note("No file matches the paths of %s yet, so for now %s.", to.Show(to.name), result)
		}
		for _, from := range to.From {
			if o.placement.whole && from.Base != from.Launch && !from.ForEveryProject() {
				note("The map is written only for the launch folder; run map --write in %s too.", from.Base)
			}
			if filepath.Base(from.Path) == "AGENTS.md" && !rulemap.IsWritten(o.After) {
				note("Other tools that read AGENTS.md do not read Claude Code's rules; " +
					"the command map --write lists the rules for them.")
			}
		}
	}
	for _, from := range o.placement.origins {
		for i := range from.Pieces {
			moves := cmp.Or(o.placement.targets[from.id(i)], o.placement.targets[from.id(from.headingOf(i))]) != nil
			if moves && len(o.placement.lastingImports(from.id(i))) > 0 {
				note("Imports stay in %s.", from.Name())
			}
		}
		if o.placement.unimported[from.Path] {
			note("%s is no longer imported.", from.Name())
		} else if from.File != nil && o.After.Find(from.File.Name) == nil {
			note("%s is left empty, and can then be deleted.", from.Name())
		}
	}
	return notes
}

// MatchesNothing reports whether a rule of the team has paths that no file of the repository matches.
func (e *Editor) MatchesNothing(rule *rules.File) bool {
	if rule == nil || !rule.Scoped || rule.Owner == rules.User || rule.NamesOnlyItself() {
		return false
	}
	for range e.fileList().Covered(rule) {
		return false
	}
	return true
}
