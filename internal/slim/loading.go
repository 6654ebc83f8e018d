package slim

import (
	"fmt"
	"path/filepath"
	"slices"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// checkLoading asks the rule model whether the host will load the result as meant.
func (p *placement) checkLoading(after *rules.Project) error {
	for _, to := range p.destinations {
		for _, from := range to.From {
			if err := to.checkLoading(from, after.Find(to.name), p.whole); err != nil {
				return err
			}
		}
		if to.Skill == nil || to.exists {
			continue
		}
		if skill := after.SkillAt(to.name); skill.Listing == "" && skill.Status != rules.InSubfolder {
			return fmt.Errorf("Claude Code would not list the skill %s; choose another name", to.Skill.Name)
		}
	}
	// A source that was too large to load may now bring in its imports. A file may also be new, to hold the map.
	for _, file := range after.Start {
		_, entry := p.Resolve(file.Path)
		isOther := p.sources[file.Path] == nil && entry.Type != fsys.Missing
		if was := p.Find(file.Name); (was == nil || !was.AtStart) && isOther && p.origins[0].File != nil {
			return fmt.Errorf("after this move Claude Code would also load %s at start; "+
				"choose a new file as the destination", p.Show(file.Name))
		}
	}
	return nil
}

// checkLoading compares the way that a source's text loads with the way that file, the destination afterwards, does.
func (to *Destination) checkLoading(from *Source, file *rules.File, mayWiden bool) error {
	name := to.Show(to.name)
	scoped := len(to.Patterns) > 0
	switch {
	case to.Document:
	case file == nil:
		return fmt.Errorf("%s would not load, so the model would lose the text; "+
			"choose a new file in .claude/rules/ or docs/", name)
	case from.ForEveryProject() && file.Owner != rules.User:
		return fmt.Errorf("%s loads in every project and %s would not; choose a file in %s",
			from.Name(), name, filepath.Join(to.ConfigDir, "rules"))
	case scoped && file.ImportedBy != nil && file.AtStart:
		return fmt.Errorf("%s imports %s, so it would load at start whatever its paths say; "+
			"remove that import, or choose another file", to.Show(file.ImportedBy.Name), name)
	case scoped && file.Header().Fields == nil:
		return fmt.Errorf("Claude Code cannot read the header of %s as YAML, so it would ignore the paths; "+
			"mend that header first", name)
	case scoped && (!file.Scoped || !slices.Equal(file.Written, to.Patterns)):
		return fmt.Errorf("the scope of %s would not be read as %q; write ? for a comma, a brace or --- in a name",
			name, to.Patterns)
	case !sameSet(file.Triggers.Before, to.Triggers.Before) && scoped:
		return fmt.Errorf("the triggers of %s would not be read as %q; write * for --- in one", name, to.Triggers.Before)
	case !file.AtStart && file.Chars > rules.CutAt200k && (!from.loadsOnDemand() || file.Chars > from.File.Chars):
		return fmt.Errorf("%s would have %s characters, and Claude Code cuts a file that loads on demand at %s; "+
			"spread the sections over several rules", name, display.Number(file.Chars), display.Number(rules.CutAt200k))
	case from.loadsOnDemand() && file.AtStart:
		return fmt.Errorf("%s loads on demand and %s at every start, so the move would widen the section's scope; "+
			"choose a new rule, or a document", from.Name(), name)
	case from.loadsOnDemand() && !mayWiden && !to.ByName:
		for path := range to.fileList().Covered(file) {
			if _, before := from.File.Covers(path); !before {
				return fmt.Errorf("%s would load for %s, which %s does not cover, so the move would widen the section's scope; "+
					"give narrower paths, or choose a new rule without any", name, to.Show(path), from.Name())
			}
		}
	}
	return nil
}
