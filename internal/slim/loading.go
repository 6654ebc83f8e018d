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
func (s *Source) checkSharing(ctx context.Context, destinations []*Destination) error {
	source, _ := fsys.Within(s.Root, s.Path)
	paths := []string{source}
	for _, to := range destinations {
		path, _ := fsys.Within(s.Root, to.Path)
		paths = append(paths, path)
	}
	ignored, err := git.IgnoredSet(ctx, s.Repo(), paths)
	personal := ignored[source]
	for _, path := range paths[1:] {
		switch hidden := ignored[path]; {
		case personal && !hidden:
			return fmt.Errorf("git ignores %s but not %s, so your own text could be committed; first add the line /%s to .gitignore or .git/info/exclude", source, path, path)
		case hidden && !personal && !strings.HasSuffix(path, ".local.md"):
			return fmt.Errorf("git ignores %s, so teammates would lose the text; choose another file, take it out of .gitignore, or end its name in .local.md if you mean that", path)
		}
	}
	return err
}

// checkLoading asks the rule model whether the host will load the result as meant.
func (s *Source) checkLoading(outcome *Outcome) error {
	touched := map[string]bool{s.Path: true}
	for _, to := range outcome.Destinations {
		touched[to.Path] = true
		if !to.Document {
			if err := s.checkInstruction(to, outcome.After.Find(to.name)); err != nil {
				return err
			}
		}
	}
	if file := onlyIn(s.Start, outcome.After.Start, touched); file != nil {
		return fmt.Errorf("after this move Claude Code would no longer load %s at start; import it from a file that stays, or choose a destination with another name", s.Show(file.Name))
	}
	// A source that was too large to load may now bring in its imports.
	if file := onlyIn(outcome.After.Start, s.Start, touched); file != nil && s.File != nil {
		return fmt.Errorf("after this move Claude Code would also load %s at start; choose a new file as the destination", s.Show(file.Name))
	}
	return nil
}

func onlyIn(files, others []*rules.File, except map[string]bool) *rules.File {
	known := map[string]bool{}
	for _, file := range others {
		known[file.Path] = true
	}
	for _, file := range files {
		if !known[file.Path] && !except[file.Path] {
			return file
		}
	}
	return nil
}

func (s *Source) checkInstruction(to *Destination, file *rules.File) error {
	name := s.Show(to.name)
	onDemand := s.File != nil && !s.File.AtStart
	switch {
	case file == nil:
		return fmt.Errorf("%s would not load, so the model would lose the text; choose a new file in .claude/rules/ or docs/", name)
	case s.ForEveryProject() && file.Owner != rules.User:
		return fmt.Errorf("%s loads in every project and %s would not; choose a file in %s", s.Name(), name, filepath.Join(s.ConfigDir, "rules"))
	case len(to.Patterns) > 0 && file.ImportedBy != nil && file.AtStart:
		return fmt.Errorf("%s imports %s, so it would load at start whatever its paths say; remove that import, or choose another file", s.Show(file.ImportedBy.Name), name)
	case len(to.Patterns) > 0 && (!file.Scoped || !slices.Equal(file.Written, to.Patterns)):
		return fmt.Errorf("the scope of %s would not be read as %q; write ? for a comma, a brace or --- in a name", name, to.Patterns)
	case len(to.Patterns) == 0 && file.Scoped:
		return fmt.Errorf("the text starts with ---, which would become the frontmatter of %s; put a heading above it, or give the rule paths", name)
	case !file.AtStart && file.Chars > rules.CutAt200k && (!onDemand || file.Chars > s.File.Chars):
		return fmt.Errorf("%s would have %s characters, and Claude Code cuts a file that loads on demand at %s; spread the sections over several rules",
			name, display.Number(file.Chars), display.Number(rules.CutAt200k))
	case onDemand && file.AtStart:
		return fmt.Errorf("%s loads on demand and %s at every start, so the move would widen the section's scope; choose a new rule, or a document", s.Name(), name)
	case onDemand:
		if path := s.widened(file); path != "" {
			return fmt.Errorf("%s would load for %s, which %s does not cover, so the move would widen the section's scope; give narrower paths, or choose a new rule without any", name, path, s.Name())
		}
	}
	return nil
}

// widened gives a file of the repository that a rule covers and the source does not, if there is one.
func (s *Source) widened(rule *rules.File) string {
	for path := range s.fileList().Covered(rule) {
		if _, before := s.File.Covers(path); !before {
			return s.Show(path)
		}
	}
	return ""
}

func (s *Source) coversAFile(rule *rules.File) bool {
	for range s.fileList().Covered(rule) {
		return true
	}
	return false
}

// Notes says what the user may not expect.
func (s *Source) Notes(outcome *Outcome) []string {
	var notes []string
	anchored, imports, toRules := s.Anchored(), false, false
	for _, to := range outcome.Destinations {
		imports = imports || to.Path != s.Path && slices.ContainsFunc(to.Parts, func(part int) bool { return anchored[part] })
		switch file := outcome.After.Find(to.name); {
		case to.Document:
		case file.AtStart:
			notes = append(notes, fmt.Sprintf("%s loads at every start too, so this saves nothing there.", s.Show(to.name)))
		case file.Scoped && !s.ForEveryProject() && !s.coversAFile(file):
			notes = append(notes, fmt.Sprintf("No file matches the paths of %s yet, so for now it never loads.", s.Show(to.name)))
		}
		toRules = toRules || !to.Document
	}
	if imports {
		notes = append(notes, fmt.Sprintf("Imports and the written map stay in %s.", s.Name()))
	}
	if toRules && filepath.Base(s.Path) == "AGENTS.md" {
		notes = append(notes, "Other tools that read AGENTS.md do not read Claude Code's rules; `rulekeeper map --write` lists the rules for them.")
	}
	if s.File != nil && outcome.After.Find(s.File.Name) == nil {
		note := s.Name() + " is now empty and can be deleted"
		if s.File.ImportedBy != nil {
			note += ", with its import in " + s.Show(s.File.ImportedBy.Name)
		}
		notes = append(notes, note+".")
	}
	return notes
}
