package checks

import (
	"fmt"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

func (p *pass) reportsOn(file *rules.File) bool {
	return !file.Foreign && slices.ContainsFunc(p.files, func(other *rules.File) bool { return other.Path == file.Path })
}

func scopeDefeated(p *pass) {
	for _, file := range p.Start {
		from := file.ImportedBy
		if from == nil || from.Foreign || !p.reportsOn(from) && (p.only == nil || !p.reportsOn(file)) {
			continue
		}
		by := from.Imports[max(slices.IndexFunc(from.Imports, func(by rules.Import) bool { return p.ImportPath(from, by) == file.Name }), 0)]
		finding := diag.Finding{Path: from.Path, Line: by.Line, Key: by.Target}
		switch cost := display.Count(p.tokensWithImports(file), "token"); {
		case len(file.Patterns) > 0:
			finding.Message = fmt.Sprintf("@%s imports a scoped rule, so Claude Code ignores its paths: and loads it at every start (+%s). "+
				"Name it without the @.", by.Target, cost)
		case from.Scoped && !file.IsRule() && !p.importedAtStart(file):
			finding.Message = fmt.Sprintf("@%s loads at every start (+%s), because Claude Code does not hand a rule's paths: on to its imports. "+
				"Name it without the @, or give it a header with the same paths:.", by.Target, cost)
		default:
			continue
		}
		p.report(finding)
	}
}

func (p *pass) tokensWithImports(file *rules.File) int {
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
func (p *pass) importedAtStart(file *rules.File) bool {
	return slices.ContainsFunc(p.Start, func(from *rules.File) bool {
		return from.ImportedBy != file && slices.ContainsFunc(from.Imports, func(by rules.Import) bool { return p.ImportPath(from, by) == file.Name })
	})
}
