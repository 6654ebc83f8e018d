package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Selection is what a run reports on.
type Selection struct {
	Files  []*rules.File
	Skills []*rules.Skill // Commands and agents are among them.
	Paths  []string       // The resolved paths that were named, of any kind of file. It is nil for the whole project.
}

// Whole reports whether the run covers the whole project.
func (s Selection) Whole() bool { return s.Paths == nil }

// Has reports whether an instruction file is selected.
func (s Selection) Has(file *rules.File) bool {
	return !file.Foreign && slices.ContainsFunc(s.Files, func(other *rules.File) bool { return other.Path == file.Path })
}

// Names reports whether the run is confined to some paths, and this resolved one is among them.
func (s Selection) Names(path string) bool { return slices.Contains(s.Paths, path) }

// Instructions returns every instruction file that the run knows. Without a listing it knows no nested ones.
func (p *Pass) Instructions() []*rules.File {
	if p.repository.lister == nil {
		return p.Files()
	}
	return slices.Concat(p.Start, p.OnDemand(p.Listed()))
}

// SharedAmong keeps the files that every clone has. It may run git, so ask only when the answer matters.
func (p *Pass) SharedAmong(files []*rules.File) []*rules.File {
	return rules.SharedGiven(p.Project, files, p.Ignored)
}

func (p *Pass) selectShared() Selection {
	skills := slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool { return skill.Owner != rules.Team })
	return Selection{
		Files:  p.SharedAmong(p.Instructions()),
		Skills: withoutUnshared(p, skills, func(skill *rules.Skill) string { return skill.Path }),
	}
}

// selectPaths selects the files at some absolute paths, whoever owns them.
func (p *Pass) selectPaths(paths []string) Selection {
	selected := Selection{Paths: []string{}}
	seen := map[string]bool{}
	for _, path := range paths {
		real, _ := p.Resolve(path)
		if !seen[real] {
			seen[real] = true
			selected.Paths = append(selected.Paths, real)
		}
		// A link may be an instruction file by one name and not by the other, so each name is tried.
		if file := p.Find(path); file != nil && !file.Foreign {
			if !slices.Contains(selected.Files, file) {
				selected.Files = append(selected.Files, file)
			}
		} else if skill := p.SkillAt(path); skill != nil && (skill.Owner == rules.User || p.InRepository(skill.Path)) &&
			!slices.ContainsFunc(selected.Skills, func(known *rules.Skill) bool { return known.Path == real }) {
			selected.Skills = append(selected.Skills, skill)
		}
	}
	return selected
}

// expandFolders replaces each folder among paths with the repository's files beneath it.
func (p *Pass) expandFolders(paths []string) []string {
	p.OnDemand(p.Listed()) // the nested files that a whole run would know
	var files []string
	for _, path := range paths {
		real, entry := p.Resolve(path)
		if entry.Type != fsys.Folder {
			files = append(files, path)
			continue
		}
		for _, name := range p.Listed() {
			file := filepath.Join(p.Root, name)
			if _, beneath := fsys.Within(real, file); beneath {
				files = append(files, file)
			}
		}
	}
	return files
}

// dropUnshared drops the findings that another clone would not have, such as those on the user's skipped rules.
func (p *Pass) dropUnshared() {
	p.reports = withoutUnshared(p, p.reports, func(found report) string {
		// The folder only: a skipped link is in the repository, wherever it leads.
		dir, _ := p.Resolve(filepath.Dir(found.Path))
		return filepath.Join(dir, filepath.Base(found.Path))
	})
}

// withoutUnshared drops the items whose path is outside the repository, the user's own or ignored.
func withoutUnshared[T any](p *Pass, items []T, pathOf func(T) string) []T {
	own, ownInside := fsys.Within(p.Root, p.ConfigDir)
	var inside []T
	var names []string
	for _, item := range items {
		if name, ok := fsys.Within(p.Root, pathOf(item)); ok && name != "" && (!ownInside || !strings.HasPrefix(name, own+"/")) {
			inside, names = append(inside, item), append(names, name)
		}
	}
	ignored := p.Ignored(names)
	var kept []T
	for i, item := range inside {
		if !ignored[names[i]] {
			kept = append(kept, item)
		}
	}
	return kept
}
