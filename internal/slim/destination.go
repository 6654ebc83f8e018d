package slim

import (
	"cmp"
	"fmt"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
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

	asked   Place
	first   pieceID // the first piece that it gains
	inPlace bool    // it is a rule that only gains a header
	keys    []key   // what its header gains
}

// ask notes what a step wants of the file. One of the steps to a rule is enough to give its scope.
func (to *Destination) ask(place Place) error {
	if len(to.asked.Paths) == 0 {
		to.asked.Paths = place.Paths
	} else if len(place.Paths) > 0 && !sameSet(to.asked.Paths, place.Paths) {
		return fmt.Errorf("%s is given two scopes, %q and %q; "+
			"a rule has one, so list all of its globs once or name two rules", place.Path, to.asked.Paths, place.Paths)
	}
	for _, written := range place.Before {
		if cause, better := trigger.Fault(written); cause != "" {
			if better != "" {
				cause += "; write " + better
			}
			return fmt.Errorf("the trigger %q for %s would never fire: %s", written, place.Path, cause)
		}
	}
	to.asked.Topic = cmp.Or(to.asked.Topic, place.Topic)
	to.Triggers = joined(to.Triggers, place.Set)
	return nil
}

// decideLoading asks the rule model what each destination would be if it had text, and gives it a header.
func (p *placement) decideLoading() error {
	texts := map[string]string{}
	for _, to := range p.destinations {
		if to.File == nil {
			texts[to.Path] = "text"
		}
	}
	filled, err := p.trial(texts)
	if err != nil {
		return err
	}
	for _, to := range p.destinations {
		file := filled.Find(to.name)
		_, namedLikeOne := rules.HomeOf(to.name)
		switch skill := filled.SkillAt(to.name); {
		case file == nil && namedLikeOne:
			err = fmt.Errorf("%s would not load in a launch from here, so the model would lose the text; "+
				"choose a file in .claude/rules/, or name its folder with -C", p.Show(to.name))
		case file == nil && skill != nil && skill.Kind != rules.Agent:
			err = to.makeSkill(skill)
		case !to.Triggers.Empty() && (file == nil || file.Kind != rules.Rule):
			err = fmt.Errorf("before and keywords only work in a rule or a skill, and %s is neither; "+
				"choose a file in .claude/rules/", p.Show(to.name))
		case file == nil:
			to.Document = true
		case to.Markdown.Text != "" && !to.inPlace:
			err = to.keepScope(file)
		case file.IsRule():
			to.giveScope(file, p.whole)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keepScope lets an existing rule keep its scope. It may gain triggers.
func (to *Destination) keepScope(rule *rules.File) error {
	asked := pattern.NewScope(to.asked.Paths...).Written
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
		to.addTriggers()
	}
	return nil
}

// giveScope gives a rule the scope that was asked for. Without one it keeps that of its source, unless the plan is
// for the whole project. A rule that no file is to load names only itself.
func (to *Destination) giveScope(rule *rules.File, whole bool) {
	from := to.From[0]
	if from.loadsOnDemand() {
		to.Triggers = joined(from.triggers(), to.Triggers)
	}
	to.ByName = whole || !to.Triggers.Empty()
	if len(to.Patterns) == 0 && from.loadsOnDemand() && !whole {
		folder, beneath := fsys.Within(rule.Base, from.File.Base)
		switch {
		case from.File.NamesOnlyItself():
			to.ByName = true
		case from.File.Scoped && beneath && folder == "":
			to.Patterns = from.File.Written
		case !from.File.Scoped && beneath && folder != "":
			to.Patterns = []string{"/" + Literal(folder) + "/**"}
		}
	}
	to.ByName = to.ByName && len(to.Patterns) == 0
	if to.ByName {
		to.Patterns = []string{Literal(relativePath(rule.Base, to.name))}
	}
	// The map goes by the first heading, unless that is only one from above the text.
	topic := to.asked.Topic
	if chain := to.first.contexts(to.first.index)[0]; topic == "" && len(chain) > 1 && len(to.Patterns) > 0 {
		topic = chain[len(chain)-1].title
	}
	to.keys = append(textKey("description", topic), listKey("paths", to.Patterns)...)
	to.addTriggers()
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

func (s *Source) triggers() trigger.Set { return frontmatter.Read(s.Markdown.Text).Triggers() }

func joined(set, more trigger.Set) trigger.Set {
	return trigger.Set{
		Before:   appendNew(slices.Clone(set.Before), more.Before...),
		Keywords: appendNew(slices.Clone(set.Keywords), more.Keywords...),
	}
}

func sameSet(a, b []string) bool {
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	return slices.Equal(set(a), set(b))
}
