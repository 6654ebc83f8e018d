package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
)

// maxListing is how many characters of a skill's description the host lists.
const maxListing = 1536

// Skill is a skill, a command or an agent. The host lists it at start and loads its body when it is used.
type Skill struct {
	*Document
	Kind     SkillKind
	Name     string
	Path     string // with links resolved
	Owner    Owner
	Listing  string   // its line in the list that the model is sent; empty when it is not listed
	Preloads []string // the names of the skills that an agent starts with
}

// SkillKind tells skills, commands and agents apart.
type SkillKind uint8

// The kinds of Skill.
const (
	SkillFolder SkillKind = iota
	Command
	Agent
)

// Skills reads the user's and the project's skills, commands and agents.
func (p *Project) Skills() []*Skill {
	var skills []*Skill
	seen := map[string]bool{}
	read := func(dir string, owner Owner) {
		for kind, folder := range [...]string{SkillFolder: "skills", Command: "commands", Agent: "agents"} {
			root := child(dir, folder)
			for _, path := range p.skillFiles(root, SkillKind(kind), 0, seen) {
				if skill := p.readSkill(path, root, SkillKind(kind), owner); skill != nil {
					skills = append(skills, skill)
				}
			}
		}
	}
	if p.ConfigDir != "" {
		read(p.ConfigDir, User)
	}
	for _, dir := range slices.Backward(ancestors(p.Launch)) {
		if p.InRepository(dir) {
			read(child(dir, ".claude"), Team)
		}
	}
	return skills
}

// skillFiles lists NAME/SKILL.md for skills, and every *.md at any depth for the others.
func (p *Project) skillFiles(path string, kind SkillKind, depth int, seen map[string]bool) []string {
	if kind == SkillFolder && depth == 1 {
		path = child(path, "SKILL.md")
	}
	found := p.tree.resolve(path)
	if seen[found.real] || len(seen) > maxEntries {
		return nil
	}
	seen[found.real] = true
	if found.Type == Regular && strings.HasSuffix(path, ".md") {
		return []string{path}
	}
	var paths []string
	if found.Type == Folder && (kind != SkillFolder || depth == 0) {
		names, _ := p.tree.list(found)
		for _, name := range names {
			paths = append(paths, p.skillFiles(child(path, name), kind, depth+1, seen)...)
		}
	}
	return paths
}

// SkillAt reads the skill, command or agent at an absolute path, or gives nil if that is none.
func (p *Project) SkillAt(path string) *Skill {
	for kind, folder := range [...]string{SkillFolder: "skills", Command: "commands", Agent: "agents"} {
		root, owner := child(p.ConfigDir, folder), User
		if _, own := Within(root, path); !own {
			marker := separator + ".claude" + separator + folder
			before, _, found := strings.Cut(path, marker+separator)
			if root, owner = before+marker, Team; !found {
				continue
			}
		}
		name, _ := Within(root, path)
		if _, file, _ := strings.Cut(name, "/"); file == "SKILL.md" || SkillKind(kind) != SkillFolder && strings.HasSuffix(name, ".md") {
			return p.readSkill(path, root, SkillKind(kind), owner)
		}
	}
	return nil
}

func (p *Project) readSkill(path, root string, kind SkillKind, owner Owner) *Skill {
	found := p.tree.resolve(path)
	text, err := p.Read(found.real)
	if err != nil {
		return nil
	}
	header := readHeader(text)
	relative, _ := Within(root, path)
	skill := &Skill{Document: &Document{BodyOffset: header.bodyOffset}, Kind: kind, Path: found.real, Owner: owner}
	// The host sends a skill's body as it is, comments and all, and follows no imports at start.
	skill.measure(text, trim(text[header.bodyOffset:]), p.Tokenizer)
	if strings.Contains(text, "rulekeeper:") {
		skill.Allows = readBody(text, header.bodyOffset).allows
	}
	description := header.text("description")
	if kind == Agent {
		if skill.Name = header.text("name"); skill.Name == "" || description == "" {
			return nil
		}
		skill.Preloads = NewScope(header.strings("skills")...).Written
		tools := cmp.Or(strings.Join(NewScope(header.strings("tools")...).Written, ", "), "All tools")
		skill.Listing = "- " + skill.Name + ": " + description + " (Tools: " + tools + ")"
		return skill
	}
	skill.Name = strings.ReplaceAll(strings.TrimSuffix(relative, ".md"), "/", ":")
	if kind == SkillFolder {
		skill.Name = filepath.Base(filepath.Dir(path))
	}
	if header.text("disable-model-invocation") != "true" && len(header.scope().Patterns) == 0 {
		first, _, _ := strings.Cut(trim(text[header.bodyOffset:]), "\n")
		description = cmp.Or(description, display.Shorten(trim(strings.TrimLeft(first, "#")), 100))
		if when := header.text("when_to_use"); when != "" {
			description += " - " + when
		}
		skill.Listing = "- " + skill.Name + ": " + display.Shorten(description, maxListing)
	}
	return skill
}
