package checks

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
)

// claudeFolders are the folders in .claude whose files the host sends to the model.
var claudeFolders = []string{"rules", "skills", "commands", "agents"}

const (
	foreignFolders  phrase.List = "node_modules,vendor,third_party,third-party,examples,skills," + sampleFolders
	documentFolders phrase.List = "doc,docs,documentation,content,pages,posts,blog,wiki,site,website,guides,prompts"
)

// findFold returns the one among names that differs from name in letter case at most, or "".
func findFold(name string, names ...string) string {
	if at := slices.IndexFunc(names, func(right string) bool { return strings.EqualFold(name, right) }); at >= 0 {
		return names[at]
	}
	return ""
}

// folderFor returns the one among claudeFolders that a name stands for, in any letter case or in the singular, or "".
func folderFor(name string) string {
	return cmp.Or(findFold(name, claudeFolders...), findFold(name+"s", claudeFolders...))
}

// nearlyNamed returns the instruction file that a file's name is a common slip for, or "".
func nearlyNamed(name string) string {
	switch strings.ToLower(name) {
	case "agent.md", ".agents.md", "agents.md.txt", "agents.md.md":
		return "AGENTS.md"
	case "cluade.md", "calude.md", "claud.md", ".claude.md", "claude.txt", "claude.md.txt", "claude.md.md":
		return "CLAUDE.md"
	case "claude-local.md", "claude_local.md", ".claude.local.md", "claude.md.local":
		return "CLAUDE.local.md"
	}
	return ""
}

// cutAtClaude splits a slash path into the folder that it gives instructions for, and its elements from .claude on.
// Without a .claude in any letter case, that is only the file's name.
func cutAtClaude(name string) (home string, elements []string) {
	all := strings.Split(name, "/")
	at := len(all) - 1
	for i, element := range all {
		if strings.EqualFold(element, ".claude") {
			at = i
		}
	}
	return path.Join(all[:at]...), all[at:]
}

// looksLikeInstructions goes by a name alone, in any letter case.
func looksLikeInstructions(name string) bool {
	extension := findFold(path.Ext(name), ".md", ".txt", ".local", ".claude")
	if extension == "" && path.Ext(name) != "" {
		return false
	}
	base := path.Base(name)
	_, elements := cutAtClaude(name)
	switch {
	case base == ".claude" || findFold(base, rules.MainNames...) != "" || nearlyNamed(base) != "":
		return true
	case len(elements) > 3 && folderFor(elements[1]) == "skills":
		return findFold(base, "SKILL.md", "SKILLS.md", elements[2]+".md") != "" // The rest are a skill's own files.
	}
	return len(elements) > 1 && folderFor(elements[1]) != "" && (extension == "" || extension == ".md")
}

// isElsewhere reports whether a file is for another launch folder, or is some other project's or tool's.
func isElsewhere(p *lint.Pass, name string) bool {
	home, _ := cutAtClaude(name)
	dir := filepath.Join(p.Root, home)
	beneath, inside := fsys.Within(p.Launch, dir)
	if !inside {
		return !fsys.Holds(dir, p.Launch)
	}
	return slices.ContainsFunc(strings.Split(beneath, "/"), func(folder string) bool {
		return foreignFolders.Has(folder) || strings.HasPrefix(folder, ".")
	})
}

// misspelling returns the first folder or file in a name whose spelling keeps the host from finding it.
func misspelling(p *lint.Pass, name string) (wrong, right string) {
	home, elements := cutAtClaude(name)
	for i, element := range elements {
		var meant string
		switch isFile := i == len(elements)-1; {
		case i == 0 && !isFile:
			meant = ".claude"
		case i == 1 && !isFile:
			meant = folderFor(element)
		case i == 0 && nearlyNamed(element) != "" && lacksInstructions(p, home, nearlyNamed(element)):
			meant = nearlyNamed(element)
		case i <= 1 && !slices.Contains(rules.MainNames, element) && !isDocumentation(p, name):
			meant = findFold(element, rules.MainNames...)
		case i == 3 && isFile && elements[1] == "skills":
			meant = findFold(element, "SKILL.md")
		case i > 1 && isFile && (elements[1] == "agents" || elements[1] == "commands") && path.Ext(element) != "":
			meant = strings.TrimSuffix(element, path.Ext(element)) + ".md"
		}
		dir := path.Join(home, path.Join(elements[:i]...))
		if meant != "" && meant != element && !lint.IsListed(p.Listed(), path.Join(dir, meant)) {
			return path.Join(dir, element), path.Join(dir, meant)
		}
	}
	return "", ""
}

// lacksInstructions reports whether a folder's instructions would load at start, and it has none like the meant file.
// Deeper down, or beside a file that loads, a name such as AGENT.md is another tool's.
func lacksInstructions(p *lint.Pass, home, meant string) bool {
	dir := filepath.Join(p.Root, home)
	return fsys.Holds(dir, p.Launch) && !slices.ContainsFunc(p.Start, func(file *rules.File) bool {
		return file.Base == dir && file.Owner == rules.Team && !file.IsRule() &&
			(meant != "CLAUDE.local.md" || filepath.Base(file.Name) == meant)
	})
}

// isDocumentation tells a page about Claude or about agents by its folder, or by the other pages in that.
func isDocumentation(p *lint.Pass, name string) bool {
	dir := filepath.Join(p.Root, path.Dir(name))
	if fsys.Holds(dir, p.Launch) || strings.EqualFold(filepath.Base(dir), ".claude") {
		return false
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), documentFolders.Has) ||
		slices.ContainsFunc(siblings(p, name), func(other string) bool {
			return path.Ext(other) == ".md" && other == strings.ToLower(other) && other != "readme.md"
		})
}

// exists reports whether the run's view of the project has something at an absolute path.
func exists(p *lint.Pass, path string) bool {
	_, entry := p.ResolveInView(path)
	return entry.Type != fsys.Missing
}

// siblings returns the names of the other entries in a file's folder.
func siblings(p *lint.Pass, name string) []string {
	dir := filepath.Join(p.Root, path.Dir(name))
	names, _ := p.Source().List(dir)
	return slices.DeleteFunc(names, func(other string) bool {
		return other == path.Base(name) || !exists(p, filepath.Join(dir, other))
	})
}

// meantSkill returns the right place of a file that has a skill's header, but not a skill's name or place.
func meantSkill(p *lint.Pass, name string) string {
	home, elements := cutAtClaude(name)
	if len(elements) < 3 || elements[1] != "skills" {
		return ""
	}
	skills := path.Join(home, ".claude", "skills")
	stem := strings.TrimSuffix(path.Base(name), ".md")
	skill := path.Base(path.Dir(name))
	switch {
	case len(elements) == 3 && stem == "SKILL":
		skill = "NAME"
	case len(elements) == 3 && stem != strings.ToUpper(stem):
		skill = stem
	case len(elements) == 3 || len(elements) > 4 && stem != "SKILL":
		return ""
	}
	meant := path.Join(skills, skill, "SKILL.md")
	// It may have a link or a twin in the right place, or be a part of another skill or of a plugin.
	top := path.Join(skills, elements[2])
	for _, other := range []string{meant, path.Join(top, "SKILL.md"), path.Join(top, ".claude-plugin")} {
		if exists(p, filepath.Join(p.Root, other)) {
			return ""
		}
	}
	if text, _ := p.Read(filepath.Join(p.Root, name)); frontmatter.Read(text).Text("description") == "" {
		return ""
	}
	return meant
}

// linkAsText returns the target of a link that was checked out as a file, or "".
func linkAsText(p *lint.Pass, file string) string {
	const longest = 260
	if real, entry := p.Resolve(file); real != file || entry.Size > longest {
		return ""
	}
	text, _ := p.Read(file)
	target := strings.TrimSpace(text)
	real, entry := p.Resolve(filepath.Join(filepath.Dir(file), target))
	// A link is named like its target: that is Markdown or a file such as .cursorrules, or it stands for a folder.
	isAlike := entry.Type == fsys.Regular && (lint.IsMarkdown(target) || strings.HasSuffix(target, "rules")) ||
		entry.Type == fsys.Folder && !lint.IsMarkdown(file)
	if target == "" || real == file || !isAlike {
		return ""
	}
	return target
}

func isSettings(name string) bool {
	_, elements := cutAtClaude(name)
	return len(elements) == 2 && phrase.Among(elements[1], "settings.json settings.local.json")
}
