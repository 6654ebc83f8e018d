package slim

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/rules"
)

// checkSharing refuses to put personal text where git picks it up, or shared text where teammates would miss it.
func (p *placement) checkSharing(ctx context.Context) error {
	var names []string
	for _, source := range p.files {
		names = append(names, source.inRepository())
	}
	ignored, err := git.IgnoredSet(ctx, p.Repo(), names)
	for _, to := range p.destinations {
		name := to.inRepository()
		for _, from := range to.From {
			switch personal := ignored[from.inRepository()]; {
			case personal && !ignored[name]:
				return fmt.Errorf("git ignores %s but not %s, so your own text could be committed; "+
					"first add the line /%[2]s to .gitignore or .git/info/exclude", from.inRepository(), name)
			case ignored[name] && !personal && !strings.HasSuffix(name, ".local.md"):
				return fmt.Errorf("git ignores %s, so teammates would lose the text; choose another file, "+
					"take it out of .gitignore, or end its name in .local.md if you mean that", name)
			}
		}
	}
	return err
}

func (s *Source) inRepository() string {
	name, _ := fsys.Within(s.Root, s.Path)
	return name
}

// checkLoading asks the rule model whether the host will load the result as meant.
func (p *placement) checkLoading(after *rules.Project) error {
	for _, to := range p.destinations {
		for _, from := range to.From {
			if err := to.checkLoading(from, after.Find(to.name)); err != nil {
				return err
			}
		}
	}
	if file := p.onlyIn(p.Start, after.Start); file != nil {
		return fmt.Errorf("after this move Claude Code would no longer load %s at start; "+
			"import it from a file that stays, or choose a destination with another name", p.Show(file.Name))
	}
	// A source that was too large to load may now bring in its imports.
	if file := p.onlyIn(after.Start, p.Start); file != nil && p.origins[0].File != nil {
		return fmt.Errorf("after this move Claude Code would also load %s at start; choose a new file as the destination",
			p.Show(file.Name))
	}
	return nil
}

// onlyIn returns a file of one list that is neither in the other nor a part of the plan.
func (p *placement) onlyIn(files, others []*rules.File) *rules.File {
	known := map[string]bool{}
	for _, file := range others {
		known[file.Path] = true
	}
	for _, source := range p.files {
		known[source.Path] = true
	}
	for _, file := range files {
		if !known[file.Path] {
			return file
		}
	}
	return nil
}

// checkLoading compares the way that a source's text loads with the way that file, the destination afterwards, does.
func (to *Destination) checkLoading(from *Source, file *rules.File) error {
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
	case scoped && (!file.Scoped || !slices.Equal(file.Written, to.Patterns)):
		return fmt.Errorf("the scope of %s would not be read as %q; write ? for a comma, a brace or --- in a name",
			name, to.Patterns)
	case !file.AtStart && file.Chars > rules.CutAt200k && (!from.loadsOnDemand() || file.Chars > from.File.Chars):
		return fmt.Errorf("%s would have %s characters, and Claude Code cuts a file that loads on demand at %s; "+
			"spread the sections over several rules", name, display.Number(file.Chars), display.Number(rules.CutAt200k))
	case from.loadsOnDemand() && file.AtStart:
		return fmt.Errorf("%s loads on demand and %s at every start, so the move would widen the section's scope; "+
			"choose a new rule, or a document", from.Name(), name)
	case from.loadsOnDemand():
		for path := range to.fileList().Covered(file) {
			if _, before := from.File.Covers(path); !before {
				return fmt.Errorf("%s would load for %s, which %s does not cover, so the move would widen the section's scope; "+
					"give narrower paths, or choose a new rule without any", name, to.Show(path), from.Name())
			}
		}
	}
	return nil
}
