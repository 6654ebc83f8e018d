package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules/settings"
)

const skillFile = "SKILL.md"

func (k SkillKind) folder() string {
	return [...]string{"skills", "commands", "agents", "output-styles"}[k]
}

func (k SkillKind) manifestKey() string {
	return [...]string{"skills", "commands", "agents", "outputStyles"}[k]
}

// maxSize is the size in bytes past which the host ignores a file of this kind.
func (k SkillKind) maxSize() int64 {
	if k == SkillFolder {
		return 1_000_000
	}
	return 1 << 20
}

// skillRoot is a folder in which the host looks for one kind of Skill. A plugin may also name a single one.
type skillRoot struct {
	path   string
	kind   SkillKind
	owner  Owner
	plugin string
}

func (r skillRoot) prefix() string {
	if r.plugin == "" {
		return ""
	}
	return r.plugin + ":"
}

// skillRoots lists the user's folders, those from the launch folder up to the repository's top, and the plugins'.
func (p *Project) skillRoots(kinds ...SkillKind) []skillRoot {
	if p.Settings.AllOffBy != "" {
		return nil
	}
	var roots []skillRoot
	for _, kind := range kinds {
		if p.ConfigDir != "" && p.Settings.Uses(settings.User) {
			roots = append(roots, skillRoot{path: fsys.Child(p.ConfigDir, kind.folder()), kind: kind, owner: User})
		}
		for _, dir := range p.projectSkillFolders(kind) {
			roots = append(roots, skillRoot{path: dir, kind: kind})
		}
	}
	plugins := p.Settings.Plugins()
	// The host lists the commands of plugins before their skills.
	for _, kind := range slices.Backward(kinds) {
		for _, plugin := range plugins {
			paths := plugin.Parts(kind.manifestKey(), kind.folder())
			if kind == SkillFolder && len(paths) == 1 && p.visible.Resolve(paths[0]).Type == fsys.Missing {
				paths = []string{plugin.Dir} // The plugin may be a single skill.
			}
			for _, path := range paths {
				roots = append(roots, skillRoot{path: path, kind: kind, owner: User, plugin: plugin.Name})
			}
		}
	}
	return roots
}

// projectSkillFolders lists the project's folders for a kind. A worktree without one gets the main checkout's.
func (p *Project) projectSkillFolders(kind SkillKind) []string {
	if !p.Settings.Uses(settings.Project) {
		return nil
	}
	folderIn := func(dir string) string { return filepath.Join(dir, ".claude", kind.folder()) }
	var folders []string
	for _, dir := range slices.Backward(fsys.Ancestors(p.Launch)) {
		if dir == p.Home || p.GitDir != "" && !p.InRepository(dir) {
			break
		}
		folders = append(folders, folderIn(dir))
	}
	if p.Main != p.Root && p.visible.Resolve(folderIn(p.Root)).Type != fsys.Folder {
		folders = append(folders, folderIn(p.Main))
	}
	return folders
}

// locator finds the files of skills, each once, and reads none.
type locator struct {
	*Project
	seen    map[string]bool
	looked  []string     // every path that decided what it found
	version fsys.Version // of what was there
}

func (p *Project) newLocator() *locator {
	return &locator{Project: p, seen: map[string]bool{}, version: fsys.VersionAt()}
}

// all returns what lies under the roots, in the order in which the host lists it.
func (l *locator) all(roots []skillRoot) []*Skill {
	var found []*Skill
	for _, root := range roots {
		found = append(found, l.under(root)...)
	}
	// The commands of all the user's and the project's folders are sorted as one list.
	isOwnCommand := func(skill *Skill) bool { return skill.Kind == Command && skill.Plugin == "" }
	if first := slices.IndexFunc(found, isOwnCommand); first >= 0 {
		end := first
		for end < len(found) && isOwnCommand(found[end]) {
			end++
		}
		order.Sort(found[first:end], func(a, b *Skill) int { return cmp.Compare(a.Name, b.Name) })
	}
	return found
}

func (l *locator) under(root skillRoot) []*Skill {
	var paths []string
	if root.plugin != "" && root.kind == SkillFolder {
		paths = l.files(root.path, root.kind, 1)
	}
	if len(paths) == 0 {
		paths = l.files(root.path, root.kind, 0)
	}
	var found []*Skill
	for _, path := range paths {
		if skill := l.skillNamed(path, root); skill != nil {
			found = append(found, skill)
		}
	}
	return found
}

// files lists NAME/SKILL.md for skills, and every *.md at any depth for the others.
func (l *locator) files(path string, kind SkillKind, depth int) []string {
	if kind == SkillFolder && depth == 1 {
		path = fsys.Child(path, skillFile)
	}
	found := l.visible.Resolve(path)
	l.looked = append(l.looked, path)
	l.version = l.version.WithEntry(found.Entry)
	if l.seen[found.Real] || len(l.seen) > maxEntries {
		return nil
	}
	l.seen[found.Real] = true
	if found.Type == fsys.Regular && strings.HasSuffix(path, ".md") {
		return []string{path}
	}
	if found.Type != fsys.Folder || kind == SkillFolder && depth > 0 {
		return nil
	}
	names, _ := l.store.list(found)
	if kind == Agent { // Of two agents with one name in a folder, the later file wins.
		names = slices.Clone(names)
		slices.Reverse(names)
	}
	holdsSkill := kind == Command && slices.Contains(names, skillFile)
	var paths []string
	for _, name := range names {
		besideSkill := holdsSkill && name != skillFile && strings.HasSuffix(name, ".md")
		if !besideSkill && (name != "node_modules" || kind == SkillFolder) {
			paths = append(paths, l.files(fsys.Child(path, name), kind, depth+1)...)
		}
	}
	return paths
}

// skillNamed returns what follows from where a file lies: commands/git/sync.md is git:sync.
// It returns nil for a file that the host would not read.
func (p *Project) skillNamed(path string, root skillRoot) *Skill {
	found := p.visible.Resolve(path)
	if found.Type != fsys.Regular || found.Size > root.kind.maxSize() {
		return nil
	}
	name, _ := fsys.Within(root.path, path)
	if name == "" || name == skillFile { // The root is a single command or skill.
		name = filepath.Base(root.path)
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "/"+skillFile), ".md")
	name = root.prefix() + strings.ReplaceAll(name, "/", ":")
	skill := &Skill{Kind: root.kind, Name: name, Path: found.Real, Owner: root.owner, Plugin: root.plugin, base: p.Launch}
	if root.owner == Team {
		skill.base = filepath.Dir(filepath.Dir(root.path))
	}
	if skill.base == p.Main { // A worktree has its own copy of the files.
		skill.base = p.Root
	}
	return skill
}

// SkillAt reads the skill, command or agent at an absolute path, or returns nil if that is none.
// It does not know whether another of the same name wins.
func (p *Project) SkillAt(path string) *Skill {
	for _, kind := range []SkillKind{SkillFolder, Command, Agent} {
		root := skillRoot{path: fsys.Child(p.ConfigDir, kind.folder()), kind: kind, owner: User}
		if p.ConfigDir == "" || !fsys.Holds(root.path, path) {
			marker := claudeFolder + kind.folder()
			before, _, found := strings.Cut(path, marker+fsys.Separator)
			if !found {
				continue
			}
			root = skillRoot{path: before + marker, kind: kind}
		}
		name, _ := fsys.Within(root.path, path)
		_, file, _ := strings.Cut(name, "/")
		if file != skillFile && (kind == SkillFolder || !strings.HasSuffix(name, ".md")) {
			continue
		}
		if skill := p.skillNamed(path, root); skill != nil {
			p.readSkill(skill)
			if skill.Document != nil {
				return skill
			}
		}
	}
	return p.linkedSkillAt(path)
}

// linkedSkillAt finds a skill by the file that a link in a skills folder leads to, such as one in .agents/skills.
func (p *Project) linkedSkillAt(path string) *Skill {
	if filepath.Base(path) != skillFile || strings.Contains(path, claudeFolder) {
		return nil
	}
	real, _ := p.Resolve(path)
	for _, skill := range p.newLocator().all(p.skillRoots(SkillFolder)) {
		if skill.Path == real && skill.Plugin == "" {
			p.readSkill(skill)
			if skill.Document != nil {
				return skill
			}
		}
	}
	return nil
}
