package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/settings"
	"rulekeeper/internal/rules/trigger"
)

// usualHeader is how many bytes of a file nearly always hold all of its header.
const usualHeader = 2048

// Triggered is a rule or a skill that waits for a call or a word.
type Triggered struct {
	*File
	Skill   *Skill // nil for a rule
	Trigger string // the one that matched, as it is written
}

// WithTriggers lists the rules that load on demand, and the skills and commands in use, that have triggers.
// Of those in subfolders it knows the ones that git tracks.
func (p *Project) WithTriggers() []Triggered { return slices.Clone(p.triggered.get(p.findTriggered)) }

func (p *Project) findTriggered() []Triggered {
	var all []Triggered
	skills := p.triggerSkills.get(p.triggeredSkills)
	if !p.Settings.OnDemandOff {
		homes := p.triggerHomes.get(p.nestedTriggerHomes)
		nested := p.nestedSkills.get(func() []*Skill { return p.triggeredSkillsIn(p.lastSkillHomes()) })
		skills = slices.Concat(skills, nested)
		for _, file := range p.withFolders(homes).Files[len(p.Start):] {
			if !file.Triggers.Empty() && file.IsRule() {
				all = append(all, Triggered{File: file})
			}
		}
	}
	for _, skill := range skills {
		all = append(all, Triggered{File: skill.AsFile(), Skill: skill})
	}
	return all
}

// nestedTriggerHomes lists the folders beneath the launch folder that have a rule with a trigger.
func (p *Project) nestedTriggerHomes() []string {
	return slices.DeleteFunc(p.lastNestedHomes(), func(dir string) bool {
		var has bool
		root := skillRoot{path: filepath.Join(dir, ".claude", "rules"), kind: plainFile}
		fields := func(c *cache.Codec) { cache.Bool(c, &has) }
		p.recall("triggers:"+dir, []skillRoot{root}, fields, func(found []*Skill) { has = p.anyHasTriggers(found) })
		return !has
	})
}

func (p *Project) triggeredSkills() []*Skill {
	return p.recallSkills("skills", p.skillRoots(SkillFolder, Command), p.readTriggeredSkills)
}

// triggeredSkillsIn reads each folder's skills apart, since none of them replaces another folder's.
// It notes for lastSkillHomes which folders have any.
func (p *Project) triggeredSkillsIn(homes []string) (skills []*Skill) {
	if p.Settings.AllOffBy != "" || !p.Settings.Uses(settings.Project) {
		return nil
	}
	var withTriggers []string
	for _, dir := range homes {
		root := skillRoot{path: filepath.Join(dir, ".claude", SkillFolder.folder()), kind: SkillFolder}
		if found := p.recallSkills("skills:"+dir, []skillRoot{root}, p.readTriggeredSkills); len(found) > 0 {
			skills = append(skills, found...)
			withTriggers = append(withTriggers, dir)
		}
	}
	p.noteFolders(skillHomesKey, withTriggers)
	return skills
}

// NestedSkills lists the skills in subfolders that have triggers, given the repository's sorted files.
func (p *Project) NestedSkills(names []string) []*Skill {
	return p.triggeredSkillsIn(p.homesAmong(names))
}

// HeedsTriggersOf reports whether a skill or a command lies where its triggers are looked for.
func (p *Project) HeedsTriggersOf(skill *Skill) bool {
	return fsys.Holds(skill.base, p.Launch) || skill.Kind == SkillFolder && p.IsSubfolder(skill.base)
}

func (p *Project) readTriggeredSkills(found []*Skill) []*Skill {
	if !p.anyHasTriggers(found) {
		return nil
	}
	// All are read, since one without triggers may replace one that has them.
	isIdle := func(skill *Skill) bool { return skill.Triggers.Empty() || skill.Status >= TurnedOff }
	return slices.DeleteFunc(p.readSkills(found), isIdle)
}

func (p *Project) anyHasTriggers(found []*Skill) bool {
	return slices.ContainsFunc(found, func(file *Skill) bool {
		text := ""
		if p.isOnDisk() {
			text, _ = fsys.ReadStart(file.Path, usualHeader)
		}
		if !frontmatter.HoldsHeader(text) {
			text, _ = p.Read(file.Path)
		}
		return frontmatter.HasTriggers(text, file.Kind != plainFile)
	})
}

// LoadsForCall lists what must be in context before a call runs. The paths in a trigger start where those under
// paths: do.
func (p *Project) LoadsForCall(call trigger.Call) []Triggered {
	locate := func(path string) string {
		path, _ = p.Resolve(path)
		return p.InOwnCheckout(path)
	}
	return p.matchTriggers(func(one Triggered) (string, bool) {
		return one.Triggers.MatchCall(call.From(one.Base, locate))
	})
}

// LoadsForSkill lists what waits for a skill that the user types. The host runs that without a call.
func (p *Project) LoadsForSkill(name string) []Triggered {
	if name == "" {
		return nil
	}
	call, _ := trigger.ParseCall("Skill("+name+")", p.Launch, p.Home)
	return p.LoadsForCall(call)
}

// LoadsForPrompt lists what a prompt, or a brief to a subagent, brings in by its words.
func (p *Project) LoadsForPrompt(prompt string) []Triggered {
	if len(p.triggered.get(p.findTriggered)) == 0 {
		return nil
	}
	text := trigger.NewText(prompt)
	return p.matchTriggers(func(one Triggered) (string, bool) { return one.Triggers.MatchText(text) })
}

// WaitingFor lists what waits for a tool by its own name.
func (p *Project) WaitingFor(tool string) []Triggered {
	return p.matchTriggers(func(one Triggered) (string, bool) { return one.Triggers.Naming(tool) })
}

func (p *Project) matchTriggers(match func(Triggered) (string, bool)) []Triggered {
	var found []Triggered
	for _, one := range p.triggered.get(p.findTriggered) {
		if written, ok := match(one); ok {
			one.Trigger = written
			found = append(found, one)
		}
	}
	return found
}

// NamesOnlyItself reports whether a rule's patterns merely keep it out of the start: each spells out the end of
// the rule's own path. The user's rules do so too, though they lie outside the folder that their patterns are for.
func (f *File) NamesOnlyItself() bool {
	name := filepath.ToSlash(f.Name)
	usual := name
	if _, rest, ok := strings.Cut(name, "/rules/"); ok && f.Owner == User { // Their folder may have another name.
		usual = "/.claude/rules/" + rest
	}
	return f.Scoped && !slices.ContainsFunc(f.Patterns, func(p pattern.Pattern) bool {
		return !p.SpellsOut(name) && !p.SpellsOut(usual)
	})
}

// OnRequest reports whether nothing loads a rule, so that the map is the only way to it.
func (f *File) OnRequest() bool { return f.Triggers.Empty() && f.NamesOnlyItself() }
