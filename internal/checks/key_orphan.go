package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
)

var keyOrphan = &lint.Check{
	ID:    "key-orphan",
	Level: diag.Warning,
	Summary: "The decisions file defines a key that no instruction file, skill or agent cites, or defines one twice. A " +
		"key whose citation is only mistyped is left to `key-missing`.",
	Help: "Nothing leads the model to that decision, or a citation leads to two. Cite the key in its rule, or " +
		"rename one of the two.",
	Needs: lint.Text | lint.Listing | lint.Neighbours,
	Run:   runKeyOrphan,
}

func runKeyOrphan(p *lint.Pass) {
	if !p.Selected.Whole() && !confinedTo(p, p.Config.Decisions) {
		return
	}
	path, keys := definedKeys(p)
	if len(keys) == 0 {
		return
	}
	cited := map[string]bool{}
	for _, s := range p.Select(p.Instructions(), p.Skills()).All {
		for _, name := range citations(s.Text()) {
			// A mistyped citation is one fault, which key-missing reports.
			cited[strings.ToLower(keys.meant(name))] = true
		}
	}
	first := map[string]int{}
	for _, key := range keys {
		folded := strings.ToLower(key.name)
		if line, twice := first[folded]; twice {
			p.Report(diag.Finding{
				Path: path, Line: key.line, Key: folded + " twice",
				Message: fmt.Sprintf("The key %s is already defined on line %d, so a citation leads to two decisions. "+
					"Rename one.", key.name, line),
			})
			continue
		}
		first[folded] = key.line
		if !cited[folded] {
			p.Report(diag.Finding{
				Path: path, Line: key.line, Key: folded,
				Message: fmt.Sprintf("No rule cites the key %s, so nothing leads the model to this decision. "+
					"Add [→ %[1]s] to the rule that it explains.", key.name),
			})
		}
	}
}
