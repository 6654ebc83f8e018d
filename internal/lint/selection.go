package lint

import (
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Selection is what a run reports on. All of it may be read and quoted.
type Selection struct {
	Files   []*rules.File
	Skills  []*rules.Skill // Commands and agents are among them.
	Skipped []rules.Skip   // What the host skips among the paths, and among the imports of Files.
	Paths   []string       // The resolved paths that were named, of any kind of file, or nil for the whole project.

	named     map[string]bool
	documents map[string]*rules.Document
}

// Whole reports whether the run covers the whole project.
func (s Selection) Whole() bool { return s.Paths == nil }

// Has reports whether an instruction file is selected.
func (s Selection) Has(file *rules.File) bool { return s.documents[file.Path] != nil }

// Names reports whether the run is confined to some paths, and this resolved one is among them.
func (s Selection) Names(path string) bool { return s.named[path] }

// SelectedNames returns the repository's files that the run covers, of any kind, relative to Root. Those that were
// named may be gone or ignored.
func (p *Pass) SelectedNames() []string {
	if p.Selected.Whole() {
		return p.Listed()
	}
	var names []string
	for _, path := range p.Selected.Paths {
		if name, inside := fsys.Within(p.Root, path); inside {
			names = append(names, name)
		}
	}
	return names
}

// Instructions returns every instruction file that the run knows. Without a listing, the only nested ones are those
// beside the selected files.
func (p *Pass) Instructions() []*rules.File { return slices.Clone(p.known.Files) }

// Shared returns the project as every clone has it. It may run git, so ask only when the answer matters.
func (p *Pass) Shared() *rules.Project { return p.shared() }

// SharedAmong keeps the files that Shared has too.
func (p *Pass) SharedAmong(files []*rules.File) []*rules.File {
	return slices.DeleteFunc(slices.Clone(files), func(file *rules.File) bool {
		return p.View == rules.Machine && p.Shared().Find(file.Name) == nil
	})
}

// isPrivate reports whether there is a file at a path that a fresh clone would not have.
func (p *Pass) isPrivate(path string) bool {
	real, entry := p.Resolve(path)
	return entry.Type == fsys.Regular && !slices.ContainsFunc([]string{path, real}, func(path string) bool {
		name, inside := fsys.Within(p.Root, path)
		return inside && IsListed(p.Listed(), name)
	})
}

// selectAll selects every instruction file that is known, and these skills.
func (p *Pass) selectAll(skills []*rules.Skill) {
	p.known = p.Everything(p.Listed())
	p.Selected = Selection{Skipped: p.known.Skipped}
	p.add(p.known.Files, skills)
}

// selectPaths selects the files at some absolute paths.
func (p *Pass) selectPaths(paths []string) {
	p.Selected = Selection{Paths: []string{}, named: map[string]bool{}}
	names := slices.Clone(p.Listed())
	var skills []*rules.Skill
	for _, path := range paths {
		if real, _ := p.Resolve(path); !p.Selected.named[real] {
			p.Selected.named[real] = true
			p.Selected.Paths = append(p.Selected.Paths, real)
		}
		// A link may be an instruction file by one name and not by the other, so each name is tried.
		if name, inside := fsys.Within(p.Root, path); inside {
			names = append(names, name)
		}
		if skill := p.SkillAt(path); skill != nil {
			skills = append(skills, skill)
		}
	}
	p.known = p.Everything(names)
	p.add(slices.DeleteFunc(p.Instructions(), func(file *rules.File) bool { return !p.Selected.Names(file.Path) }), skills)
	p.Selected.Skipped = slices.DeleteFunc(slices.Clone(p.known.Skipped), func(skip rules.Skip) bool {
		if skip.From != nil {
			return !p.Selected.Has(skip.From)
		}
		real, _ := p.Resolve(skip.Path)
		return !p.Selected.Names(real)
	})
}

// add selects each trusted file once. One that is an instruction file and a skill counts as the first.
func (p *Pass) add(files []*rules.File, skills []*rules.Skill) {
	s := &p.Selected
	s.documents = make(map[string]*rules.Document, len(files)+len(skills))
	for _, file := range files {
		if s.documents[file.Path] == nil && p.Trusted(file.Path) {
			s.documents[file.Path] = file.Document
			s.Files = append(s.Files, file)
		}
	}
	for _, skill := range skills {
		if s.documents[skill.Path] == nil && p.Trusted(skill.Path) {
			s.documents[skill.Path] = skill.Document
			s.Skills = append(s.Skills, skill)
		}
	}
}

// expandFolders replaces each folder among paths with the repository's files beneath it.
func (p *Pass) expandFolders(paths []string) []string {
	var files []string
	for _, path := range paths {
		real, entry := p.Resolve(path)
		if entry.Type != fsys.Folder {
			files = append(files, path)
			continue
		}
		for _, name := range p.Listed() {
			if file := filepath.Join(p.Root, name); fsys.Holds(real, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
