package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Guarded reports whether a guard covers the file at an absolute path, or it is the decisions file. It does no I/O.
func Guarded(project *rules.Project, settings config.Config, path string) bool {
	name, inside := fsys.Within(project.Root, path)
	guards := settings.Guards
	return inside && (name == settings.Decisions ||
		slices.ContainsFunc(guards.Inventory, func(g config.Inventory) bool { return name == g.Document || config.Covers(g.Files, name) }) ||
		slices.ContainsFunc(guards.Structure, func(g config.Structure) bool { return config.Covers(g.Files, name) }) ||
		slices.ContainsFunc(guards.SourceLines, func(g config.SourceLines) bool { return config.Covers(g.Files, name) }))
}

// configured resolves a path from the configuration. What leads out of the repository counts as missing.
func (p *pass) configured(name string) (string, fsys.Entry) {
	path := filepath.Join(p.Root, name)
	if real, entry := p.Resolve(path); p.InRepository(real) {
		return real, entry
	}
	return path, fsys.Entry{}
}

func (p *pass) readConfigured(path string) string {
	text, err := p.Read(path)
	p.fail(err)
	return text
}

// confinedTo reports whether the run is confined, and takes in a configured path.
func (p *pass) confinedTo(name string) bool {
	if len(p.only) == 0 {
		return false
	}
	path, _ := p.configured(name)
	return slices.Contains(p.only, path)
}

// guardedNames lists the run's paths that a glob covers, relative to Root. In a confined run they may be gone or ignored.
func (p *pass) guardedNames(glob string) []string {
	var names []string
	if p.only == nil {
		for _, name := range p.repository() {
			if config.Covers(glob, name) {
				names = append(names, name)
			}
		}
	}
	for _, path := range p.only {
		if name, inside := fsys.Within(p.Root, path); inside && config.Covers(glob, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// plainFile gives the absolute path and size of a regular file. A link is left to the file that it leads to.
func (p *pass) plainFile(name string) (path string, size int64, ok bool) {
	path = filepath.Join(p.Root, name)
	real, entry := p.Resolve(path)
	return path, entry.Size, real == path && entry.Type == fsys.Regular
}

// inWholeRun reports whether a whole run would list a file of guardedNames. It may run git, so ask it last.
func (p *pass) inWholeRun(name string) bool {
	if p.only == nil {
		return true
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		_, nested := p.Resolve(filepath.Join(p.Root, dir, ".git"))
		if base := path.Base(dir); base == ".git" || p.GitDir == "" && base == "node_modules" || p.GitDir != "" && nested.Type != fsys.Missing {
			return false
		}
	}
	return !p.ignored([]string{name})[name]
}

// reportMissingTarget points at a guard whose document or rule is not there. The user's own guards span many projects.
func (p *pass) reportMissingTarget(origin config.Origin, name string) {
	if p.InRepository(origin.File) && filepath.Dir(origin.File) != p.ConfigDir {
		p.report(diag.Finding{Path: origin.File, Line: origin.Line, Key: name, Message: fmt.Sprintf(
			"%s is not a file in this repository, so this guard cannot work. Correct the path, or create the file.", name)})
	}
}
