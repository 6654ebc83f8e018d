package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
)

// isGuarded reports whether a guard covers a file, or it is the decisions file.
func isGuarded(settings *config.Config, name string) bool {
	guards := settings.Guards
	return name == settings.Decisions ||
		slices.ContainsFunc(guards.Inventory, func(g config.Inventory) bool {
			return name == g.Document || config.Covers(g.Files, name)
		}) ||
		slices.ContainsFunc(guards.Structure, func(g config.Structure) bool { return config.Covers(g.Files, name) }) ||
		slices.ContainsFunc(guards.SourceLines, func(g config.SourceLines) bool { return config.Covers(g.Files, name) })
}

// configured resolves a path from the configuration. What may not be read counts as missing.
func configured(p *lint.Pass, name string) (string, fsys.Entry) {
	path := filepath.Join(p.Root, name)
	if real, entry := p.ResolveInView(path); p.Trusted(real) {
		return real, entry
	}
	return path, fsys.Entry{}
}

func readConfigured(p *lint.Pass, path string) string {
	text, err := p.Read(path)
	p.Fail(err)
	return text
}

// confinedTo reports whether the run is confined, and takes in a configured path.
func confinedTo(p *lint.Pass, name string) bool {
	path, _ := configured(p, name)
	return p.Selected.Named[path]
}

// guardedNames lists those of the SelectedNames that a glob covers.
func guardedNames(p *lint.Pass, glob string) []string {
	return slices.DeleteFunc(slices.Clone(p.SelectedNames()), func(name string) bool { return !config.Covers(glob, name) })
}

// reportIdle points at a guard whose glob covers no file. One for every folder may be meant for files to come.
func reportIdle(p *lint.Pass, origin config.Origin, glob string) {
	covers := func(name string) bool { return config.Covers(glob, name) }
	if p.Selected.Whole() && isFromRepository(p, origin) && !strings.HasPrefix(glob, "**/") &&
		!slices.ContainsFunc(p.Listed(), covers) {
		p.Report(diag.Finding{Path: origin.File, Line: origin.Line, Key: glob, Level: diag.Warning, Message: fmt.Sprintf(
			"%s matches no file, so this guard does nothing. A glob starts at the top, and names files.", glob)})
	}
}

// isFromRepository reports whether the repository configures a guard. The user's own span many projects.
func isFromRepository(p *lint.Pass, origin config.Origin) bool {
	return p.InRepository(origin.File) && filepath.Dir(origin.File) != p.ConfigDir
}

// plainFile returns the absolute path and size of a regular file. A link is left to the file that it leads to.
func plainFile(p *lint.Pass, name string) (path string, size int64, ok bool) {
	path = filepath.Join(p.Root, name)
	real, entry := p.Resolve(path)
	return path, entry.Size, real == path && entry.Type == fsys.Regular
}

// inWholeRun reports whether a whole run would list a file of guardedNames. It may run git, so ask it last.
func inWholeRun(p *lint.Pass, name string) bool {
	if p.Selected.Whole() {
		return true
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		_, nested := p.Resolve(filepath.Join(p.Root, dir, ".git"))
		base := path.Base(dir)
		if base == ".git" || p.GitDir == "" && base == "node_modules" || p.GitDir != "" && nested.Type != fsys.Missing {
			return false
		}
	}
	return !p.Ignored([]string{name})[name]
}

// reportMissingTarget points at a guard whose document or rule is not there.
func reportMissingTarget(p *lint.Pass, origin config.Origin, name string) {
	if isFromRepository(p, origin) {
		p.Report(diag.Finding{Path: origin.File, Line: origin.Line, Key: name, Message: fmt.Sprintf(
			"%s is not a file in this repository, so this guard cannot work. Correct the path, or create the file.", name)})
	}
}
