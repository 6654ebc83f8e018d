package rules

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

// Skill is a skill, a command or an agent. The host lists it at start and loads its body when it is used.
type Skill struct {
	*Document
	Kind  SkillKind
	Name  string
	Alias string // the name: of a skill whose folder is called otherwise
	Path  string // with links resolved
	Owner Owner
	// Listing is its full line in the list that the model is sent. It is empty when its header keeps it off the list,
	// or another of the same name wins.
	Listing string

	// These describe an agent.
	Preloads   []string // the names of the skills that it starts with
	OmitsStart bool     // it is not sent the start files
	UsesSkills bool     // it has the Skill tool, and so is sent the list of skills
	memory     string   // the scope of its own memory, if it has one
}

// SkillKind tells skills, commands and agents apart.
type SkillKind uint8

// The kinds of Skill.
const (
	SkillFolder SkillKind = iota
	Command
	Agent
)

const skillFile = "SKILL.md"

func (k SkillKind) folder() string { return [...]string{"skills", "commands", "agents"}[k] }

// maxSize is the size in bytes past which the host ignores a file of this kind.
func (k SkillKind) maxSize() int64 {
	if k == SkillFolder {
		return 1_000_000
	}
	return 1 << 20
}

// Skills lists the user's and the project's skills, commands and agents, in the order in which the host lists them.
func (p *Project) Skills() []*Skill { return slices.Clone(p.skills()) }

func (p *Project) findSkills() []*Skill {
	found := p.locateSkills()
	InParallel(found, p.readSkill)
	found = slices.DeleteFunc(found, func(skill *Skill) bool { return skill.Document == nil })
	unlistShadowed(found)
	return found
}

// locateSkills finds the files of Skills, and reads none.
func (p *Project) locateSkills() []*Skill {
	var found []*Skill
	seen := map[string]bool{}
	for _, kind := range []SkillKind{SkillFolder, Command, Agent} {
		first := len(found)
		for _, dir := range p.skillHomes() {
			root := fsys.Child(dir, kind.folder())
			for _, path := range p.skillFiles(root, kind, 0, seen) {
				if skill := p.skillNamed(path, root, kind); skill != nil {
					found = append(found, skill)
				}
			}
		}
		if kind == Command {
			slices.SortStableFunc(found[first:], func(a, b *Skill) int { return cmp.Compare(a.Name, b.Name) })
		}
	}
	return found
}

// skillHomes lists the user's folder, then the .claude folders from the launch folder up to the repository's top.
func (p *Project) skillHomes() []string {
	var homes []string
	if p.ConfigDir != "" {
		homes = append(homes, p.ConfigDir)
	}
	for _, dir := range slices.Backward(fsys.Ancestors(p.Launch)) {
		if dir == p.Home || p.GitDir != "" && !p.InRepository(dir) {
			break
		}
		homes = append(homes, fsys.Child(dir, ".claude"))
	}
	return homes
}

// skillFiles lists NAME/SKILL.md for skills, and every *.md at any depth for the others.
func (p *Project) skillFiles(path string, kind SkillKind, depth int, seen map[string]bool) []string {
	if kind == SkillFolder && depth == 1 {
		path = fsys.Child(path, skillFile)
	}
	found := p.visible.Resolve(path)
	if seen[found.Real] || len(seen) > maxEntries {
		return nil
	}
	seen[found.Real] = true
	if found.Type == fsys.Regular && strings.HasSuffix(path, ".md") {
		return []string{path}
	}
	if found.Type != fsys.Folder || kind == SkillFolder && depth > 0 {
		return nil
	}
	names, _ := p.store.list(found)
	if kind == Agent { // of two agents with one name in a folder, the later file wins
		slices.Reverse(names)
	}
	holdsSkill := kind == Command && slices.Contains(names, skillFile)
	var paths []string
	for _, name := range names {
		if !holdsSkill || name == skillFile || !strings.HasSuffix(name, ".md") {
			paths = append(paths, p.skillFiles(fsys.Child(path, name), kind, depth+1, seen)...)
		}
	}
	return paths
}

// unlistShadowed leaves one listing to a name. The first wins, except that a project's agent beats the user's.
func unlistShadowed(skills []*Skill) {
	winners := map[[2]string]*Skill{}
	for _, skill := range skills {
		key := [2]string{"", skill.Name}
		if skill.Kind == Agent {
			key = [2]string{skill.Name, ""}
		}
		switch winner := winners[key]; {
		case skill.Listing == "":
		case winner == nil:
			winners[key] = skill
		case skill.Kind == Agent && winner.Owner == User && skill.Owner == Team:
			winner.Listing = ""
			winners[key] = skill
		default:
			skill.Listing = ""
		}
	}
	for _, skill := range skills {
		if skill.Alias != "" && winners[[2]string{"", skill.Alias}] != nil {
			skill.Listing = strings.Replace(skill.Listing, " ("+skill.Alias+")", "", 1)
			skill.Alias = ""
		}
	}
}

// SkillAt reads the skill, command or agent at an absolute path, or returns nil if that is none.
func (p *Project) SkillAt(path string) *Skill {
	for _, kind := range []SkillKind{SkillFolder, Command, Agent} {
		root := fsys.Child(p.ConfigDir, kind.folder())
		if !fsys.Holds(root, path) {
			marker := fsys.Separator + ".claude" + fsys.Separator + kind.folder()
			before, _, found := strings.Cut(path, marker+fsys.Separator)
			if !found {
				continue
			}
			root = before + marker
		}
		name, _ := fsys.Within(root, path)
		_, file, _ := strings.Cut(name, "/")
		if file != skillFile && (kind == SkillFolder || !strings.HasSuffix(name, ".md")) {
			continue
		}
		if skill := p.skillNamed(path, root, kind); skill != nil {
			p.readSkill(skill)
			if skill.Document != nil {
				return skill
			}
		}
	}
	return nil
}

// skillNamed returns what follows from where a file lies: commands/git/sync.md is git:sync.
// It returns nil for a file that the host would not read.
func (p *Project) skillNamed(path, root string, kind SkillKind) *Skill {
	found := p.visible.Resolve(path)
	if found.Type != fsys.Regular || found.Size > kind.maxSize() {
		return nil
	}
	name, _ := fsys.Within(root, path)
	name = strings.TrimSuffix(strings.TrimSuffix(name, "/"+skillFile), ".md")
	skill := &Skill{Kind: kind, Name: strings.ReplaceAll(name, "/", ":"), Path: found.Real}
	if p.ConfigDir != "" && root == fsys.Child(p.ConfigDir, kind.folder()) {
		skill.Owner = User
	}
	return skill
}

func (p *Project) readSkill(skill *Skill) {
	if text, err := p.Read(skill.Path); err == nil {
		skill.parse(text, p.Tokenizer)
	}
}
