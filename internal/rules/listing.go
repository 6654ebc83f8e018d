package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/tokens"
)

// bundledSkills are the host's own skills, each with the characters that it takes of the list's budget.
var bundledSkills = [...]struct {
	name  string
	chars int
}{
	{name: "dataviz", chars: 1448},
	{name: "update-config", chars: 708},
	{name: "keybindings-help", chars: 249},
	{name: "code-review", chars: 1076},
	{name: "simplify", chars: 189},
	{name: "loop", chars: 345},
	{name: "fewer-permission-prompts", chars: 192},
	{name: "claude-api", chars: 1187},
	{name: "workflow-authoring", chars: 253},
	{name: "run", chars: 369},
	{name: "plugin-authoring", chars: 276},
	{name: "init", chars: 6},
	{name: "security-review", chars: 18},
}

// Listing is a list that the model is sent at start, less the host's own entries.
type Listing struct {
	Lines   []string
	Dropped []*Skill // those that lost their description to the host's cap on the whole list
	Tokens  int
}

// SkillListing returns the list of skills and commands for a window. It may take a share of the window: every name
// is listed, and each description, in order, if it still fits.
func (p *Project) SkillListing(skills []*Skill, window int) Listing {
	listed := slices.DeleteFunc(slices.Clone(skills), func(skill *Skill) bool { return !skill.isListedSkill() })
	room := p.listingRoom(window, listed)
	var listing Listing
	for _, skill := range listed {
		listing.Lines = append(listing.Lines, "- "+skill.Name)
		room -= jstext.Chars("- " + skill.Name + "\n")
	}
	for i, skill := range listed {
		if extra := jstext.Chars(skill.Listing) - jstext.Chars(listing.Lines[i]); extra <= room {
			listing.Lines[i] = skill.Listing
			room -= extra
		} else {
			listing.Dropped = append(listing.Dropped, skill)
		}
	}
	listing.Tokens = p.Tokenizer.Count(strings.Join(listing.Lines, "\n"))
	return listing
}

func (s *Skill) isListedSkill() bool { return s.Kind != Agent && s.Listing != "" }

// listingRoom returns how many characters the host's own skills leave of the list's budget. A listed skill
// takes the place of the host's own of that name.
func (p *Project) listingRoom(window int, listed []*Skill) int {
	charsPerToken := 3
	if p.Tokenizer == tokens.Old {
		charsPerToken = 4
	}
	room := p.Settings.ListingBudget(window * charsPerToken)
	for _, bundled := range bundledSkills {
		replaced := slices.ContainsFunc(listed, func(skill *Skill) bool { return skill.Name == bundled.name })
		if !p.Settings.BundledOff && !replaced && cmp.Or(p.Settings.SkillOverride(bundled.name), "on") == "on" {
			room -= bundled.chars
		}
	}
	return room
}

// AgentListing returns the list of agents, which the host does not cap.
func (p *Project) AgentListing(skills []*Skill) Listing {
	var listing Listing
	for _, skill := range skills {
		if skill.Kind == Agent && skill.Listing != "" {
			listing.Lines = append(listing.Lines, skill.Listing)
		}
	}
	listing.Tokens = p.Tokenizer.Count(strings.Join(listing.Lines, "\n"))
	return listing
}

// Preloaded returns the skills and commands whose bodies an agent starts with. Only a listed one can be preloaded.
func (s *Skill) Preloaded(skills []*Skill) []*Skill {
	var loaded []*Skill
	for _, name := range s.Preloads {
		at := slices.IndexFunc(skills, func(skill *Skill) bool {
			return skill.isListedSkill() && (skill.Name == name || skill.Alias == name)
		})
		if at >= 0 && !slices.Contains(loaded, skills[at]) {
			loaded = append(loaded, skills[at])
		}
	}
	return loaded
}

// AgentMemory returns the tokens of the memory index that an agent with memory: starts with.
func (p *Project) AgentMemory(agent *Skill) int {
	var dir string
	switch agent.memory {
	case "user":
		dir = filepath.Join(p.ConfigDir, "agent-memory")
	case "project":
		dir = filepath.Join(p.Launch, ".claude", "agent-memory")
	case "local":
		dir = filepath.Join(p.Launch, ".claude", "agent-memory-local")
	}
	if !filepath.IsAbs(dir) || p.Settings.MemoryOff {
		return 0
	}
	index := p.visible.Resolve(filepath.Join(dir, agent.Name, "MEMORY.md"))
	if index.Type != fsys.Regular {
		return 0
	}
	text, _ := p.Read(index.Real)
	return parseMemory(text, p.Tokenizer).Tokens
}
