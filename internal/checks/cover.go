package checks

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/repo"
	"rulekeeper/internal/rules"
)

// Listing gives a repository's files, as repo.Files does.
type Listing func() ([]string, error)

// List starts to list a repository's files, so that git runs while the instructions are parsed.
func List(ctx context.Context, checkout rules.Checkout) Listing {
	listing := sync.OnceValues(func() ([]string, error) { return repo.Files(ctx, checkout) })
	go func() { _, _ = listing() }()
	return listing
}

// repository lists the repository's files, relative to Root. Only a check that walks may call it.
func (p *pass) repository() []string {
	if p.repoFiles == nil {
		files, err := p.listing()
		p.fail(err)
		p.repoFiles = append([]string{}, files...)
	}
	return p.repoFiles
}

// coverProject makes the run cover every shared file.
func (p *pass) coverProject() {
	skills := slices.DeleteFunc(p.Skills(), func(skill *rules.Skill) bool { return skill.Owner != rules.Team })
	p.files = p.shared(slices.Concat(p.Start, p.OnDemand(p.repository())))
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
		if entry.Type != rules.Folder {
			files = append(files, path)
			continue
		}
		for _, name := range p.repository() {
			file := filepath.Join(p.Root, name)
			if _, beneath := rules.Within(real, file); beneath {
				files = append(files, file)
			}
		}
	}
	return files
}

// shared keeps the files that count for budgets. It may run git, so ask only when the answer matters.
func (p *pass) shared(files []*rules.File) []*rules.File {
	var inClone []*rules.File
	if p.listing == nil {
		var err error
		inClone, err = repo.Shared(p.ctx, p.Project, files)
		p.fail(err)
	} else {
		team := slices.DeleteFunc(slices.Clone(files), func(file *rules.File) bool { return file.Owner != rules.Team })
		inClone = withoutUnshared(p, team, func(file *rules.File) string { return file.Path })
	}
	// A tracked document that only an ignored CLAUDE.local.md imports loads in no other clone.
	if len(inClone) == len(files) {
		return inClone
	}
	loaded := map[string]bool{}
	var queue []*rules.File
	for _, file := range inClone {
		if _, named := rules.HomeOf(file.Path); named || file.ImportedBy == nil || !slices.Contains(files, file.ImportedBy) {
			loaded[file.Path], queue = true, append(queue, file)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, by := range queue[0].Imports {
			target, _ := p.Resolve(p.ImportPath(queue[0], by))
			if at := slices.IndexFunc(inClone, func(file *rules.File) bool { return file.Path == target }); at >= 0 && !loaded[target] {
				loaded[target], queue = true, append(queue, inClone[at])
			}
		}
	}
	return slices.DeleteFunc(inClone, func(file *rules.File) bool { return !loaded[file.Path] })
}

// dropUnshared drops the findings that another clone would not have, such as those on the user's skipped rules.
func (p *pass) dropUnshared() {
	p.findings = withoutUnshared(p, p.findings, func(finding Finding) string {
		// The folder only: a skipped link is in the repository, wherever it leads.
		dir, _ := p.Resolve(filepath.Dir(finding.Path))
		return filepath.Join(dir, filepath.Base(finding.Path))
	})
}

// withoutUnshared drops the items whose path is outside the repository, the user's own or ignored.
// Git is asked only about those that its listing lacks.
func withoutUnshared[T any](p *pass, items []T, pathOf func(T) string) []T {
	var unlisted []string
	names := make([]string, len(items))
	for i, item := range items {
		name, inside := rules.Within(p.Root, pathOf(item))
		if !inside {
			continue
		}
		if _, listed := slices.BinarySearch(p.repository(), name); !listed && name != "" {
			unlisted = append(unlisted, name)
		}
		names[i] = name
	}
	ignored, err := repo.Ignored(p.ctx, p.Checkout, unlisted)
	p.fail(err)
	slices.Sort(ignored)
	own, ownInside := rules.Within(p.Root, p.ConfigDir)
	var kept []T
	for i, name := range names {
		_, isIgnored := slices.BinarySearch(ignored, name)
		if name != "" && !isIgnored && (!ownInside || !strings.HasPrefix(name, own+"/")) {
			kept = append(kept, items[i])
		}
	}
	return kept
}
