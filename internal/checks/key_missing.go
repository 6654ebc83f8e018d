package checks

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
)

var keyMissing = &lint.Check{
	ID:    "key-missing",
	Level: diag.Error,
	Summary: "A rule cites a decision with `[→ key]` or `[→ a, b]`, but no `<!-- key: key -->` in the decisions file " +
		"defines that key. That file is `docs/decisions.md` unless the setting `decisions` names another. The check is " +
		"silent until it defines a key.",
	Help: "A key lets a rule stay short while its reasons stand in a file that does not load. A search for a " +
		"missing key finds nothing. Correct the key, or define it beside its decision.",
	Needs: lint.Text,
	Run:   runKeyMissing,
}

func runKeyMissing(p *lint.Pass) {
	files := p.Selected.Files
	if confinedTo(p, p.Config.Decisions) {
		// The edit may have taken a key away from under another file.
		files = slices.Concat(files, p.Files())
	}
	defined := sync.OnceValue(func() decisionKeys {
		_, keys := definedKeys(p)
		return keys
	})
	for _, s := range p.Select(files, p.Selected.Skills).All {
		seen := map[string]bool{}
		for offset, name := range citations(s.Text()) {
			key := strings.ToLower(name)
			if !p.InRepository(s.Path) || len(defined()) == 0 || seen[key] || !s.Markdown().InProse(offset) {
				continue
			}
			seen[key] = true
			meant := defined().meant(name)
			if strings.EqualFold(meant, name) || s.File != nil && !p.Selected.Has(s.File) && !p.IsShared(s.File) {
				continue
			}
			way := "Correct the key"
			if meant != "" {
				way = "Write " + meant
			}
			p.Report(diag.Finding{
				Path: s.Path, Line: s.Markdown().Line(offset), Key: key,
				Message: fmt.Sprintf("%s defines no key %s, so the model cannot look up this decision. "+
					"%s, or add <!-- key: %[2]s --> there.", p.Config.Decisions, name, way),
			})
		}
	}
}
