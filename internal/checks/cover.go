package checks

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// coverProject makes the run cover every shared file.
func (p *pass) coverProject() {
	skills := slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool { return skill.Owner != rules.Team })
	p.files = p.shared(p.allFiles())
	p.skills = withoutUnshared(p, skills, func(skill *rules.Skill) string { return skill.Path })
}

// cover confines the run to some absolute paths, whoever owns the files there.
func (p *pass) cover(paths []string) {
	p.only = []string{}
	seen := map[string]bool{}
	for _, path := range paths {
		real, _ := p.Resolve(path)
		if !seen[real] {
			seen[real], p.only = true, append(p.only, real)
		}
		// A link may be an instruction file by one name and not by the other, so each name is tried.
		if file := p.Find(path); file != nil && !file.Foreign {
			if !slices.Contains(p.files, file) {
				p.files = append(p.files, file)
			}
		} else if skill := p.SkillAt(path); skill != nil && (skill.Owner == rules.User || p.InRepository(skill.Path)) &&
			!slices.ContainsFunc(p.skills, func(known *rules.Skill) bool { return known.Path == real }) {
			p.skills = append(p.skills, skill)
		}
	}
}

// expandFolders replaces each folder among paths with the repository's files beneath it.
func (p *pass) expandFolders(paths []string) []string {
	p.OnDemand(p.repository()) // the nested files that a whole run would know
	var files []string
	for _, path := range paths {
		real, entry := p.Resolve(path)
		if entry.Type != fsys.Folder {
			files = append(files, path)
			continue
		}
		for _, name := range p.repository() {
			file := filepath.Join(p.Root, name)
			if _, beneath := fsys.Within(real, file); beneath {
				files = append(files, file)
			}
		}
	}
	return files
}

// shared keeps the files that count for budgets. It may run git, so ask only when the answer matters.
func (p *pass) shared(files []*rules.File) []*rules.File {
	if !p.brief {
		return rules.SharedGiven(p.Project, files, p.ignored)
	}
	if p.inClone == nil { // a start asks twice, about much the same files, and should run git once
		p.inClone = map[*rules.File]bool{}
		for _, file := range rules.SharedGiven(p.Project, p.files, p.ignored) {
			p.inClone[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *rules.File) bool { return !p.inClone[file] })
}

// allFiles lists the instruction files of the whole repository. Only a check that walks may call it.
func (p *pass) allFiles() []*rules.File { return slices.Concat(p.Start, p.OnDemand(p.repository())) }

// dropUnshared drops the findings that another clone would not have, such as those on the user's skipped rules.
func (p *pass) dropUnshared() {
	p.findings = withoutUnshared(p, p.findings, func(finding diag.Finding) string {
		// The folder only: a skipped link is in the repository, wherever it leads.
		dir, _ := p.Resolve(filepath.Dir(finding.Path))
		return filepath.Join(dir, filepath.Base(finding.Path))
	})
}

// withoutUnshared drops the items whose path is outside the repository, the user's own or ignored.
func withoutUnshared[T any](p *pass, items []T, pathOf func(T) string) []T {
	own, ownInside := fsys.Within(p.Root, p.ConfigDir)
	var inside []T
	var names []string
	for _, item := range items {
		if name, ok := fsys.Within(p.Root, pathOf(item)); ok && name != "" && (!ownInside || !strings.HasPrefix(name, own+"/")) {
			inside, names = append(inside, item), append(names, name)
		}
	}
	ignored := p.ignored(names)
	var kept []T
	for i, item := range inside {
		if !ignored[names[i]] {
			kept = append(kept, item)
		}
	}
	return kept
}
