package lint

import (
	"maps"
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Subject is an instruction file or a skill.
type Subject struct {
	*rules.Document
	Path  string
	File  *rules.File  // It is nil for a skill.
	Skill *rules.Skill // It is nil for an instruction file.
}

// Selection is what a run reports on. All of it may be read and quoted.
type Selection struct {
	All     []Subject // The Files, and then the Skills.
	Files   []*rules.File
	Skills  []*rules.Skill  // Commands and agents are among them.
	Skipped []rules.Skip    // What the host skips among the paths, and among the imports of Files.
	Named   map[string]bool // The resolved paths, of any kind of file, or nil for the whole project.

	documents map[string]*rules.Document
}

// Whole reports whether the run covers the whole project.
func (s *Selection) Whole() bool { return s.Named == nil }

// Has reports whether an instruction file is selected.
func (s *Selection) Has(file *rules.File) bool { return s.documents[file.Path] != nil }

// SelectedNames returns the repository's files that the run covers, of any kind, relative to Root. Those that were
// named may be gone or ignored.
func (p *Pass) SelectedNames() []string {
	if p.Selected.Whole() {
		return p.Listed()
	}
	var names []string
	for _, path := range slices.Sorted(maps.Keys(p.Selected.Named)) {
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

// IsShared reports whether Shared has a file too.
func (p *Pass) IsShared(file *rules.File) bool {
	return p.View == rules.Repository || p.Shared().Find(file.Name) != nil
}

// isPrivate reports whether there is a file at a path that a fresh clone would not have.
func (p *Pass) isPrivate(path string) bool {
	real, entry := p.Resolve(path)
	isHidden := func(path string) bool { return p.Shared().Source().Stat(path).Type == fsys.Missing }
	return entry.Type == fsys.Regular && isHidden(path) && isHidden(real)
}

// selectAll selects every instruction file that is known, and these skills.
func (p *Pass) selectAll(skills []*rules.Skill) {
	p.known = p.Everything(p.Listed())
	p.Selected = p.Select(p.known.Files, skills)
	p.Selected.Skipped = p.known.Skipped
}

// selectPaths selects the files at some absolute paths.
func (p *Pass) selectPaths(paths []string) {
	named := map[string]bool{}
	names := slices.Clone(p.Listed())
	var skills []*rules.Skill
	for _, path := range paths {
		real, entry := p.Resolve(path)
		named[real] = true
		if entry.Type == fsys.Missing {
			named[path] = true // It may be a link that leads nowhere.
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
	files := slices.DeleteFunc(p.Instructions(), func(file *rules.File) bool { return !named[file.Path] })
	p.Selected = p.Select(files, skills)
	p.Selected.Named = named
	p.Selected.Skipped = slices.DeleteFunc(slices.Clone(p.known.Skipped), func(skip rules.Skip) bool {
		if skip.From != nil {
			return !p.Selected.Has(skip.From)
		}
		real, _ := p.Resolve(skip.Path)
		return !named[real]
	})
}

// Select takes each trusted file once. One that is an instruction file and a skill counts as the first.
func (p *Pass) Select(files []*rules.File, skills []*rules.Skill) *Selection {
	s := &Selection{documents: make(map[string]*rules.Document, len(files)+len(skills))}
	for _, file := range files {
		if s.documents[file.Path] == nil && p.Trusted(file.Path) {
			s.documents[file.Path] = file.Document
			s.Files = append(s.Files, file)
			s.All = append(s.All, Subject{Document: file.Document, Path: file.Path, File: file})
		}
	}
	for _, skill := range skills {
		if s.documents[skill.Path] == nil && p.Trusted(skill.Path) {
			s.documents[skill.Path] = skill.Document
			s.Skills = append(s.Skills, skill)
			s.All = append(s.All, Subject{Document: skill.Document, Path: skill.Path, Skill: skill})
		}
	}
	return s
}

// DocumentAt returns the parse of any file. It is empty for one that cannot or may not be read.
func (p *Pass) DocumentAt(path string) *rules.Document {
	if document := p.Selected.documents[path]; document != nil {
		return document
	}
	if file := p.known.Find(path); file != nil && p.Trusted(path) {
		return file.Document
	}
	return p.Parse(p.TextAt(path))
}

// TextAt returns the text of any file, or none if it cannot or may not be read.
func (p *Pass) TextAt(path string) string {
	real, entry := p.Resolve(path)
	if entry.Type != fsys.Regular || !p.Trusted(real) {
		return ""
	}
	text, _ := p.Read(real)
	return text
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
