package slim

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
)

// Destination is a file that gains text.
type Destination struct {
	*Source
	From     []*Source
	Sections int
	Tokens   int
	// Document is set when the host will not load the file by itself, so that a source needs a pointer to it.
	Document bool
	Skill    *rules.Skill // is set if that document is a skill or a command
	Patterns []string     // of a scoped rule
	Triggers trigger.Set
	// ByName is set when the patterns name only the rule itself, so that no other file loads it.
	ByName bool
	Asked  Place // what the steps say of it

	first   pieceID // the piece that its new text begins with
	inPlace bool    // it is a rule that only gains a header
	keys    []key   // what its header gains
}

// ask notes what a step wants of the file. One of the steps to a rule is enough to give its scope.
func (to *Destination) ask(place Place) error {
	if len(to.Asked.Paths) == 0 {
		to.Asked.Paths = place.Paths
	} else if len(place.Paths) > 0 && !sameSet(to.Asked.Paths, place.Paths) {
		return fmt.Errorf("%s is given two scopes, %q and %q; "+
			"a rule has one, so list all of its globs once or name two rules", place.Path, to.Asked.Paths, place.Paths)
	}
	for _, written := range place.Before {
		if cause, better := trigger.Fault(written); cause != "" {
			if better != "" {
				cause += "; write " + better
			}
			return fmt.Errorf("the trigger %q for %s would never fire: %s", written, place.Path, cause)
		}
	}
	to.Asked.Topic = cmp.Or(to.Asked.Topic, place.Topic)
	to.Triggers = joined(to.Triggers, place.Set)
	return nil
}

// decideLoading gives each destination its header. To see what the host would take it for, it loads the project with
// the paths that were asked for and some text in each, and without the imports that end.
func (p *placement) decideLoading() error {
	texts := map[string]string{}
	for _, source := range p.files {
		all := markdown.Range{End: len(source.Markdown.Text)}
		if to := p.byFile[source]; to != nil && (to.File == nil || len(to.Asked.Paths) > 0) {
			texts[to.Path] = withKeys("text", listKey("paths", to.Asked.Paths), "\n")
		} else if signs := p.lostImports(source, all, source); len(signs) > 0 {
			texts[source.Path] = replace(source.Markdown.Text, all, signs)
		}
	}
	trial, err := p.With(texts)
	if err != nil {
		return err
	}
	for _, to := range p.destinations {
		if err := to.spellPatterns(trial); err != nil {
			return err
		}
		if err := to.decideLoading(trial, p.whole); err != nil {
			return err
		}
	}
	return nil
}

func (to *Destination) decideLoading(trial *rules.Project, whole bool) error {
	file := trial.Find(to.name)
	skill := trial.SkillAt(to.name)
	_, namedLikeOne := rules.HomeOf(to.name)
	switch {
	case file == nil && namedLikeOne:
		return fmt.Errorf("%s would not load in a launch from here, so the model would lose the text; "+
			"choose a file in .claude/rules/, or name its folder with -C", to.Show(to.name))
	case file == nil && skill != nil && !to.Triggers.Empty() && !trial.HeedsTriggersOf(skill):
		return fmt.Errorf("before and keywords would not work in %s for a launch from here; "+
			"choose .claude/skills/NAME/SKILL.md, or a rule", to.Show(to.name))
	case file == nil && skill != nil && skill.Kind != rules.Agent:
		return to.makeSkill(skill)
	case file == nil && !to.exists && strings.EqualFold(filepath.Base(to.name), "SKILL.md"):
		return fmt.Errorf("Claude Code would find no skill in %s; choose .claude/skills/NAME/SKILL.md", to.Show(to.name))
	case !to.Triggers.Empty() && (file == nil || file.Kind != rules.Rule):
		return fmt.Errorf("before and keywords only work in a rule or a skill, and %s is neither; "+
			"choose a file in .claude/rules/", to.Show(to.name))
	case file == nil:
		to.Document = true
	case to.Markdown.Text != "" && !to.inPlace:
		return to.keepScope(cmp.Or(to.File, file))
	case file.IsRule():
		to.giveScope(file, whole)
	}
	return nil
}

// keepScope lets an existing rule keep its scope. It may gain triggers.
func (to *Destination) keepScope(rule *rules.File) error {
	asked := pattern.NewScope(to.Asked.Paths...).Written
	differs := len(asked) > 0 && !sameSet(to.Patterns, rule.Written) && !sameSet(asked, rule.Written)
	if differs || !rule.Scoped && !to.Triggers.Empty() {
		has := fmt.Sprintf("with the scope %q", rule.Written)
		if !rule.Scoped {
			has = "without a scope"
		}
		return fmt.Errorf("%s exists %s, and appending does not change that; leave out the paths and triggers, "+
			"or choose a new file", to.Show(to.name), has)
	}
	to.Patterns = nil
	if rule.Scoped {
		to.Patterns = rule.Written
		to.ByName = rule.NamesOnlyItself()
		to.inheritTriggers()
		to.addTriggers()
	}
	return nil
}

// giveScope gives a rule the scope that was asked for. Without one it keeps that of its source, unless the plan is
// for the whole project. A rule that no file is to load names only itself.
func (to *Destination) giveScope(rule *rules.File, whole bool) {
	from := to.From[0]
	to.inheritTriggers()
	to.ByName = whole || !to.Triggers.Empty()
	if len(to.Patterns) == 0 && from.loadsOnDemand() && !whole {
		folder, beneath := fsys.Within(rule.Base, from.File.Base)
		switch {
		case from.File.NamesOnlyItself():
			to.ByName = true
		case from.File.Scoped && beneath && folder == "":
			to.Patterns = from.File.Written
		case !from.File.Scoped && beneath && folder != "":
			to.Patterns = []string{"/" + pattern.Literal(folder) + "/**"}
		}
	}
	to.ByName = to.ByName && len(to.Patterns) == 0
	if to.ByName {
		to.Patterns = []string{pattern.Literal(fsys.Relative(rule.Base, to.name))}
	}
	to.keys = textKey("description", to.description())
	// The scope that a broken header asks for stays as its authors wrote it, with their comments.
	if to.inPlace && len(to.Asked.Paths) > 0 && slices.Equal(to.Asked.Paths, to.MeantHeader().Scope().Written) {
		to.Patterns = to.Asked.Paths
	} else {
		to.keys = append(to.keys, listKey("paths", to.Patterns)...)
	}
	to.addTriggers()
}

// description returns what a rule's header must say for the map to name its topic. The map falls back on a heading in
// the first line, which need not be repeated, and a description that someone wrote is not replaced.
func (to *Destination) description() string {
	chain := to.first.contexts(to.first.index)[0]
	topic := to.Asked.Topic
	if topic == "" && len(chain) > 0 && len(to.Patterns) > 0 && !to.inPlace {
		topic = chain[len(chain)-1].title
	}
	isHeading := len(chain) > 0 && strings.HasPrefix(chain[0].text(), "#") && strings.EqualFold(chain[0].title, topic)
	if isHeading || to.document.Header().Text("description") != "" {
		return ""
	}
	return topic
}

// inheritTriggers keeps a section that leaves a rule within reach of that rule's triggers.
func (to *Destination) inheritTriggers() {
	if from := to.From[0]; from.loadsOnDemand() {
		to.Triggers = joined(from.triggers(), to.Triggers)
	}
}

// addTriggers has the header hold the triggers that were asked for, beside its own.
func (to *Destination) addTriggers() {
	own := to.triggers()
	to.Triggers = joined(own, to.Triggers)
	if len(to.Triggers.Before) > len(own.Before) {
		to.keys = append(to.keys, listKey("before", to.Triggers.Before)...)
	}
	if len(to.Triggers.Keywords) > len(own.Keywords) {
		to.keys = append(to.keys, listKey("keywords", to.Triggers.Keywords)...)
	}
}

func (s *Source) triggers() trigger.Set { return s.MeantHeader().Triggers() }

func joined(set, more trigger.Set) trigger.Set {
	return trigger.Set{
		Before:   AppendNew(slices.Clone(set.Before), more.Before...),
		Keywords: AppendNew(slices.Clone(set.Keywords), more.Keywords...),
	}
}

func sameSet(a, b []string) bool {
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	return slices.Equal(set(a), set(b))
}
