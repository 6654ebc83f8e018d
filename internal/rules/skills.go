package rules

import (
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/parallel"
)

// Skill is a skill, a command or an agent. The host lists it at start and loads its body when it is used.
type Skill struct {
	*Document
	Kind   SkillKind
	Name   string
	Alias  string // the name: of a skill whose folder is called otherwise
	Path   string // with links resolved
	Owner  Owner
	base   string // the folder that the paths in its triggers are relative to
	Plugin string // the name of the plugin that brings it; it is then the user's

	Status  Status
	Listing string // its line in the list that the model is sent, or "" if it has none
	CutAt   int    // the number of characters at which the host cuts its description, if it does

	// These describe an agent.
	Abilities
	memory string // the scope of its own memory, if it has one
}

// AsFile returns the skill as a file that has only its place and its text.
func (s *Skill) AsFile() *File {
	return &File{Document: s.Document, Path: s.Path, Name: s.Path, origin: origin{Base: s.base}}
}

// SkillKind tells skills, commands and agents apart.
type SkillKind uint8

// The kinds of Skill.
const (
	SkillFolder SkillKind = iota
	Command
	Agent
	plainFile // an output style or a rule, which is found in the same way but never handed out as a Skill
)

// Status says whether the model is told of a Skill.
type Status uint8

// The states of a Skill, from most to least within the model's reach.
const (
	Listed       Status = iota
	NameOnly            // skillOverrides drops its description
	WaitsForPath        // it is listed once a file that matches its paths: is touched
	InSubfolder         // it is listed once a file in the folder that it belongs to is touched
	ManualOnly          // its header leaves it to the user
	TurnedOff           // by the settings or the command line
	Replaced            // another of the same name wins
)

// Abilities are what decides how a rule can reach an agent.
type Abilities struct {
	OmitsStart bool     // it is not sent the start files
	CanRead    bool     // it has the Read tool
	UsesSkills bool     // it has the Skill tool, and so is sent the list of skills
	Preloads   []string // the names of the skills that it starts with
}

// Agent returns the abilities of an agent type, or of the main conversation for "". A custom agent takes the place
// of the host's own of that name.
func (p *Project) Agent(name string) Abilities {
	if name != "" {
		recall := func() []*Skill { return p.recallSkills("agents", p.skillRoots(Agent), p.readSkills) }
		for _, agent := range p.agents.get(recall) {
			if agent.Name == name && agent.Status == Listed {
				return agent.Abilities
			}
		}
	}
	return Abilities{OmitsStart: name == "Explore" || name == "Plan", CanRead: true, UsesSkills: !p.Settings.SkillsOff}
}

// Skills lists the skills, commands and agents of the user, the project and the plugins, in the host's order.
func (p *Project) Skills() []*Skill {
	return slices.Clone(p.skills.get(func() []*Skill { return p.readSkills(p.locateSkills()) }))
}

func (p *Project) locateSkills() []*Skill {
	return p.newLocator().all(p.skillRoots(SkillFolder, Command, Agent))
}

func (p *Project) readSkills(found []*Skill) []*Skill {
	parallel.Each(found, p.readSkill)
	found = slices.DeleteFunc(found, func(skill *Skill) bool { return skill.Document == nil })
	unlistReplaced(found)
	return found
}

// recallSkills returns what read makes of the skills under some roots, from the memo while none of their files changes.
func (p *Project) recallSkills(key string, roots []skillRoot, read func(found []*Skill) []*Skill) []*Skill {
	var skills []*Skill
	fields := func(c *cache.Codec) { cache.Slice(c, &skills, skillFields) }
	if recalled := p.recall(key, roots, fields, func(found []*Skill) { skills = read(found) }); !recalled {
		return skills
	}
	for _, skill := range skills {
		skill.content.store = p.store
		skill.content.path = skill.Path
	}
	return skills
}

// recall fills some fields from the memo, or else has them computed from the files under the roots. While none of
// those changes, a hook event costs one system call for each, and no parse. It reports whether the memo had them.
func (p *Project) recall(key string, roots []skillRoot, fields func(*cache.Codec), compute func(found []*Skill)) bool {
	sources := p.Settings.Version()
	for _, root := range roots {
		sources = sources.With(uint64(fsys.VersionOfText(root.plugin + root.path)))
	}
	if !p.isOnDisk() {
		sources = fsys.Unsettled
	}
	var looked []string
	var version fsys.Version
	stored := func(c *cache.Codec) {
		cache.Slice(c, &looked, cache.String)
		cache.Number(c, &version)
		fields(c)
	}
	if data, ok := p.Memo().Get(key, sources); ok && cache.Decode(data, stored) && version == fsys.VersionAt(looked...) {
		return true
	}
	locator := p.newLocator()
	found := locator.all(roots)
	looked = locator.looked
	version = locator.version
	compute(found)
	if version != fsys.Unsettled {
		p.Memo().Put(key, sources, cache.Encode(stored))
	}
	return false
}

func skillFields(c *cache.Codec, stored **Skill) {
	if *stored == nil {
		*stored = &Skill{Document: &Document{}}
	}
	s := *stored
	s.fields(c)
	for _, text := range []*string{&s.Name, &s.Alias, &s.Path, &s.base, &s.Plugin, &s.Listing, &s.memory} {
		cache.String(c, text)
	}
	for _, flag := range []*bool{&s.OmitsStart, &s.CanRead, &s.UsesSkills} {
		cache.Bool(c, flag)
	}
	cache.Number(c, &s.Kind)
	cache.Number(c, &s.Owner)
	cache.Number(c, &s.Status)
	cache.Number(c, &s.CutAt)
	cache.Slice(c, &s.Preloads, cache.String)
}

// unlistReplaced leaves one listing to a name. The first wins, except that a project's agent beats the user's.
func unlistReplaced(skills []*Skill) {
	type key struct {
		name    string
		isAgent bool
	}
	winners := map[key]*Skill{}
	for _, skill := range skills {
		name := key{name: skill.Name, isAgent: skill.Kind == Agent}
		switch winner := winners[name]; {
		case skill.Listing == "":
		case winner == nil:
			winners[name] = skill
		case skill.Kind == Agent && winner.Owner == User && skill.Owner == Team:
			winner.unlist(Replaced)
			winners[name] = skill
		default:
			skill.unlist(Replaced)
		}
	}
	for _, skill := range skills {
		if skill.Alias != "" && winners[key{name: skill.Alias}] != nil {
			skill.Listing = strings.Replace(skill.Listing, " ("+skill.Alias+")", "", 1)
			skill.Alias = ""
		}
	}
}

func (s *Skill) unlist(why Status) {
	s.Status = why
	s.Listing = ""
	s.CutAt = 0
}
