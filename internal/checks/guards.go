package checks

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/config"
	"rulekeeper/internal/rules"
)

// Guarded reports whether a guard covers the file at an absolute path, or it is the decisions file. It does no I/O.
func Guarded(project *rules.Project, settings config.Config, path string) bool {
	name, inside := rules.Within(project.Root, path)
	guards := settings.Guards
	return inside && (name == settings.Decisions ||
		slices.ContainsFunc(guards.Inventory, func(g config.Inventory) bool { return name == g.Document || guardCovers(g.Files, name) }) ||
		slices.ContainsFunc(guards.Structure, func(g config.Structure) bool { return guardCovers(g.Files, name) }) ||
		slices.ContainsFunc(guards.SourceLines, func(g config.SourceLines) bool { return guardCovers(g.Files, name) }))
}

// guardCovers matches a configured glob. The comparison serves a plain path with brackets, like app/[id]/page.tsx.
func guardCovers(glob, name string) bool {
	return glob == name || doublestar.MatchUnvalidated(glob, name)
}
