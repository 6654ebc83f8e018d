package checks

import (
	"fmt"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var scopeDefeated = &lint.Check{
	ID:      "scope-defeated",
	Level:   diag.Warning,
	Summary: "A `CLAUDE.md` imports a scoped rule, or a scoped rule's import loads at start.",
	Help: "An `@` import loads at start whatever `paths:` says on either side of it. Name the file without the `@`. " +
		"A file that a rule imports can also have a `paths:` of its own.",
	Needs: lint.Neighbours,
	Run:   runScopeDefeated,
}

func runScopeDefeated(p *lint.Pass) {
	for _, file := range p.Start {
		from := file.ImportedBy
		if from == nil || !p.Selected.Has(from) && !p.Selected.Has(file) || !p.Trusted(from.Path) {
			continue
		}
		var message string
		switch {
		case len(file.Patterns) > 0:
			message = "@%s imports a scoped rule, so Claude Code ignores its paths: and loads it at every start (+%s). " +
				"Name it without the @."
		case from.Scoped && !file.IsRule() && !importedAtStart(p, file):
			message = "@%s loads at every start (+%s), because Claude Code does not hand a rule's paths: on to its imports. " +
				"Name it without the @, or give it a header with the same paths:."
		default:
			continue
		}
		by := from.Imports[max(importOf(p, from, file), 0)]
		message = fmt.Sprintf(message, by.Target, display.Count(tokensWithImports(p, file), "token"))
		p.Report(diag.Finding{Path: from.Path, Line: by.Line, Key: by.Target, Message: message})
	}
}

// importOf returns the index of the import in from that names a file, or -1.
func importOf(p *lint.Pass, from, file *rules.File) int {
	return slices.IndexFunc(from.Imports, func(by rules.Import) bool { return p.ImportPath(from, by) == file.Name })
}

func tokensWithImports(p *lint.Pass, file *rules.File) int {
	total := 0
	for _, other := range p.Start {
		for link := other; link != nil; link = link.ImportedBy {
			if link == file {
				total += other.Tokens
			}
		}
	}
	return total
}

// importedAtStart reports whether a start file imports this one too, so that it would load anyway.
func importedAtStart(p *lint.Pass, file *rules.File) bool {
	return slices.ContainsFunc(p.Start, func(from *rules.File) bool {
		return from.ImportedBy != file && importOf(p, from, file) >= 0
	})
}
