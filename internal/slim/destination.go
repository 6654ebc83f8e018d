package slim

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// Destination is a file that gains text.
type Destination struct {
	*Source
	From     []*Source
	Sections int
	Tokens   int
	// Document is set when the host will not load the file, so that a source needs a pointer to it.
	Document bool
	Patterns []string // of a scoped rule

	asked     Place
	inPlace   bool     // it is a rule that is given a scope where it lies
	newHeader []string // the lines that its header gains
}

// ask notes what a step wants of the file. One of the steps to a rule is enough to give its scope.
func (to *Destination) ask(place Place) error {
	if len(to.asked.Paths) == 0 {
		to.asked = place
	} else if len(place.Paths) > 0 && !sameSet(to.asked.Paths, place.Paths) {
		return fmt.Errorf("%s is given two scopes, %q and %q; "+
			"a rule has one, so list all of its globs once or name two rules", place.Path, to.asked.Paths, place.Paths)
	}
	return nil
}

// decideLoading asks the rule model what each destination would be if it had text.
func (p *placement) decideLoading() error {
	texts := map[string]string{}
	for _, to := range p.destinations {
		texts[to.Path] = to.Markdown.Text[:to.document.BodyOffset] + "\n\ntext"
		if to.File != nil {
			delete(texts, to.Path) // It loads as it is, and may import another destination.
		}
	}
	filled, err := p.With(texts)
	if err != nil {
		return err
	}
	for _, to := range p.destinations {
		file := filled.Find(to.name)
		_, namedLikeOne := rules.HomeOf(to.name)
		switch {
		case file == nil && namedLikeOne:
			return fmt.Errorf("%s would not load in a launch from here, so the model would lose the text; "+
				"choose a file in .claude/rules/, or name its folder with -C", p.Show(to.name))
		case file == nil:
			to.Document = true
		case to.Markdown.Text != "" && !to.inPlace:
			err = to.keepScope(file)
		case file.IsRule() || len(to.asked.Paths) > 0:
			to.giveScope(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keepScope lets an existing rule keep its scope.
func (to *Destination) keepScope(rule *rules.File) error {
	asked := pattern.NewScope(to.asked.Paths...).Written
	if len(asked) > 0 && !sameSet(to.Patterns, rule.Written) && !sameSet(asked, rule.Written) {
		has := fmt.Sprintf("with the scope %q", rule.Written)
		if !rule.Scoped {
			has = "without a scope"
		}
		return fmt.Errorf("%s exists %s, and appending does not change that; leave out the paths, or choose a new file",
			to.Show(to.name), has)
	}
	to.Patterns = nil
	if rule.Scoped {
		to.Patterns = rule.Written
	}
	return nil
}

// giveScope gives a new rule the scope that was asked for, or else that of its source.
func (to *Destination) giveScope(rule *rules.File) {
	if from := to.From[0]; len(to.asked.Paths) == 0 && from.loadsOnDemand() {
		folder, beneath := fsys.Within(rule.Base, from.File.Base)
		if from.File.Scoped && beneath && folder == "" {
			to.Patterns = from.File.Written
		} else if !from.File.Scoped && beneath && folder != "" {
			to.Patterns = []string{"/" + Literal(folder) + "/**"}
		}
	}
	to.newHeader = listKey("paths", to.Patterns)
}

func listKey(key string, values []string) []string {
	if len(values) == 0 {
		return nil
	}
	lines := []string{key + ":"}
	for _, value := range values {
		lines = append(lines, "  - "+headers.Quote(value))
	}
	return lines
}

// withHeader adds the new keys to the beginning of the file, in a header of their own if it has none.
func (to *Destination) withHeader(beginning, ending string) string {
	if len(to.newHeader) == 0 {
		return beginning
	}
	keys := strings.Join(to.newHeader, ending) + ending
	if opening := to.Markdown.LineAt(0); opening.End > 0 && to.document.BodyOffset >= opening.End {
		return beginning[:opening.End] + keys + beginning[opening.End:]
	}
	rest := fsys.TrimBOM(beginning)
	return strings.TrimSuffix(beginning, rest) + "---" + ending + keys + "---" + ending + ending + rest
}

func sameSet(a, b []string) bool {
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	return slices.Equal(set(a), set(b))
}
