package slim

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// Destination is a file that gains sections.
type Destination struct {
	Path   string // with links resolved
	Parts  []int
	Tokens int
	// Document is set when the host will not load the file, so that the source needs a pointer to it.
	Document bool
	Patterns []string // of a scoped rule

	name   string // absolute, as it was given
	before []byte
	asked  []string // the patterns as they were given
	header string   // frontmatter to write, if the file has no text yet
}

// destinations groups the moves by the file that they reach.
func (s *Source) destinations(moves []Move) ([]*Destination, error) {
	var all []*Destination
	byName, byPath := map[string]*Destination{}, map[string]*Destination{}
	for _, move := range moves {
		to := byName[move.To]
		if to == nil {
			opened, err := s.openDestination(move.To)
			if err != nil {
				return nil, err
			}
			// On macOS and Windows, names that differ only in letter case are one file.
			key := strings.ToLower(opened.Path)
			if to = byPath[key]; to == nil {
				to, all = opened, append(all, opened)
			} else if to.Path != opened.Path {
				return nil, fmt.Errorf("%s and %s differ only in letter case; spell them alike", s.Show(to.Path), move.To)
			}
			byName[move.To], byPath[key] = to, to
		}
		if len(to.asked) == 0 {
			to.asked = move.Paths
		} else if len(move.Paths) > 0 && !sameSet(to.asked, move.Paths) {
			return nil, fmt.Errorf("%s is given two scopes, %q and %q; a rule has one, so list all of its globs once or name two rules", move.To, to.asked, move.Paths)
		}
		if s.pointsTo(move.Part, to) {
			return nil, fmt.Errorf("%q is in %s already, and only its pointer is left; keep that where it is", s.Heading(move.Part), move.To)
		}
		to.Parts, to.Tokens = append(to.Parts, move.Part), to.Tokens+s.Tokens(move.Part)
	}
	if err := s.spellPatterns(all); err != nil {
		return nil, err
	}
	return all, s.decideLoading(all)
}

func (s *Source) openDestination(name string) (*Destination, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	path, before, err := readInside(s.Project, name)
	switch {
	case errors.Is(err, errOutside):
		return nil, fmt.Errorf("%w; choose a destination beneath %s", err, s.Root)
	case err != nil:
		return nil, err
	case !strings.EqualFold(filepath.Ext(name), ".md") || !strings.EqualFold(filepath.Ext(path), ".md"):
		return nil, fmt.Errorf("the destination %s is not a Markdown file; end its name in .md", name)
	case strings.ContainsAny(name, "`<>") || display.Line(name) != name:
		return nil, fmt.Errorf("the destination %q has a backtick, an angle bracket or a control character in its name; choose a plainer one", name)
	}
	return &Destination{Path: path, name: s.Abs(name), before: before}, nil
}

// decideLoading asks the rule model what each destination would be if it had text.
func (s *Source) decideLoading(all []*Destination) error {
	texts := map[string]string{}
	for _, to := range all {
		texts[to.Path] = string(to.before) + "\n\ntext"
	}
	filled, err := s.With(texts)
	if err != nil {
		return err
	}
	for _, to := range all {
		file := filled.Find(to.name)
		_, namedLikeOne := rules.HomeOf(to.name)
		switch {
		case file == nil && namedLikeOne:
			return fmt.Errorf("%s would not load in a launch from here, so the model would lose the text; choose a file in .claude/rules/, or name its folder with -C", s.Show(to.name))
		case file == nil:
			to.Document = true
		case file.IsRule() || len(to.asked) > 0:
			if err := s.decideScope(to, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// decideScope gives a new rule the scope that was asked for, or else the source's. An existing rule keeps its own.
func (s *Source) decideScope(to *Destination, rule *rules.File) error {
	if len(to.before) > 0 && to.Path != s.Path {
		if len(to.asked) > 0 && !sameSet(to.Patterns, rule.Written) && !sameSet(pattern.NewScope(to.asked...).Written, rule.Written) {
			has := fmt.Sprintf("with the scope %q", rule.Written)
			if !rule.Scoped {
				has = "without a scope"
			}
			return fmt.Errorf("%s exists %s, and appending does not change that; leave out the paths, or choose a new file", s.Show(to.name), has)
		}
		if to.Patterns = nil; rule.Scoped {
			to.Patterns = rule.Written
		}
		return nil
	}
	if len(to.asked) == 0 && s.File != nil && !s.File.AtStart {
		if folder, beneath := fsys.Within(rule.Base, s.File.Base); s.File.Scoped && beneath && folder == "" {
			to.Patterns = s.File.Written
		} else if !s.File.Scoped && beneath && folder != "" {
			to.Patterns = []string{"/" + Literal(folder) + "/**"}
		}
	}
	to.header = frontmatter(to.Patterns, s.endingFor(to.before))
	return nil
}

// endingFor gives the line ending for text that is added to a file: that of its first line, or else the source's.
func (s *Source) endingFor(before []byte) string {
	if first := bytes.IndexByte(before, '\n'); first >= 0 {
		return edit.LineEnding(string(before[:first+1]))
	}
	return s.ending
}

// scopeInPlace gives a rule a scope where it lies, when all of it is sent to itself.
func (s *Source) scopeInPlace(all []*Destination) ([]edit.Change, error) {
	to, text := all[0], s.Markdown.Text
	whole := len(to.Parts) == len(s.Parts) || len(to.Parts) == len(s.Parts)-1 && s.Blank(0)
	if len(all) > 1 || !whole || len(to.asked) == 0 || len(s.parsed.Written) > 0 {
		return nil, fmt.Errorf("%s cannot be its own destination, unless all of a rule without paths is given some; choose another file", s.Name())
	}
	at, added := s.Parts[0].Start, to.header
	if opening := s.Markdown.LineAt(0); s.parsed.BodyOffset >= opening.End {
		at, added = opening.End, pathsKey(to.Patterns, s.ending)
	}
	return []edit.Change{{Path: s.Path, Before: []byte(text), After: []byte(text[:at] + added + text[at:])}}, nil
}

func sameSet(a, b []string) bool {
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	return slices.Equal(set(a), set(b))
}
