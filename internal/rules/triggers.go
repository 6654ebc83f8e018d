package rules

import (
	"path/filepath"
	"slices"

	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
)

// Triggered is a scoped rule or a skill that waits for a call or a word. One of File and Skill is set.
type Triggered struct {
	File    *File
	Skill   *Skill
	Trigger string // the one that matched, as it is written
}

// Triggers returns all that the rule or skill waits for.
func (t Triggered) Triggers() trigger.Set {
	if t.File != nil {
		return t.File.Triggers
	}
	return t.Skill.Triggers
}

// WithTriggers lists the scoped rules known at start, and the skills and commands in use, that have triggers.
func (p *Project) WithTriggers() []Triggered { return slices.Clone(p.triggered()) }

func (p *Project) findTriggered() []Triggered {
	var all []Triggered
	for _, file := range p.Scoped {
		if !file.Triggers.Empty() && !p.Settings.OnDemandOff {
			all = append(all, Triggered{File: file})
		}
	}
	hasTriggers := func(skill *Skill) bool { return !skill.Triggers.Empty() && skill.Status < TurnedOff }
	for _, skill := range p.recallSkills(hasTriggers, SkillFolder, Command) {
		all = append(all, Triggered{Skill: skill})
	}
	return all
}

// LoadsForCall lists what must be in context before a call runs.
func (p *Project) LoadsForCall(call trigger.Call) []Triggered {
	return p.matchTriggers(func(set trigger.Set) (string, bool) { return set.MatchCall(call) })
}

// LoadsForPrompt lists what a prompt, or a brief to a subagent, brings in by its words.
func (p *Project) LoadsForPrompt(prompt string) []Triggered {
	if len(p.triggered()) == 0 {
		return nil
	}
	text := trigger.NewText(prompt)
	return p.matchTriggers(func(set trigger.Set) (string, bool) { return set.MatchText(text) })
}

// WaitingFor lists what some call of a tool could bring in.
func (p *Project) WaitingFor(tool string) []Triggered {
	return p.matchTriggers(func(set trigger.Set) (string, bool) { return set.WaitsFor(tool) })
}

func (p *Project) matchTriggers(match func(trigger.Set) (string, bool)) []Triggered {
	var found []Triggered
	for _, one := range p.triggered() {
		if written, ok := match(one.Triggers()); ok {
			one.Trigger = written
			found = append(found, one)
		}
	}
	return found
}

// NamesOnlyItself reports whether a rule's patterns merely keep it out of the start: each spells out the end of
// the rule's own path. The user's rules do so too, though they lie outside the folder that their patterns are for.
func (f *File) NamesOnlyItself() bool {
	name := pattern.Fold(filepath.ToSlash(f.Name))
	return f.Scoped && !slices.ContainsFunc(f.Patterns, func(p pattern.Pattern) bool { return !p.SpellsOut(name) })
}

// OnRequest reports whether nothing loads a rule, so that the map is the only way to it.
func (f *File) OnRequest() bool { return f.Triggers.Empty() && f.NamesOnlyItself() }
