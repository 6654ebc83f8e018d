package checks

import (
	"fmt"
	"slices"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var growthDuty = &lint.Check{
	ID:      "growth-duty",
	Level:   diag.Advice,
	Summary: "An instruction tells the model to record every lesson, test or decision in a file that loads at start.",
	Help: "The model obeys, so the start grows with every task. Point the duty at a document that does not load, " +
		"and keep the start files for what changes how the next task is done.",
	Needs: lint.Text,
	Run:   runGrowthDuty,
}

func runGrowthDuty(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		for found := range sentencesOf(s.Markdown()) {
			verb := phrase.RecordEverything.Index(found.lower)
			if verb < 0 {
				continue
			}
			found = found.until(verb, phrase.Aside) // A file after "see" or "not" is no destination.
			targets := namedFiles(p, s.Path, found.from(verb))
			if phrase.ThisFile.InLower(found.lower[verb:]) {
				targets = append(targets, s.Path)
			}
			at := slices.IndexFunc(p.Start, func(file *rules.File) bool { return slices.Contains(targets, file.Path) })
			if at < 0 {
				continue
			}
			p.Report(diag.Finding{
				Path: s.Path, Line: s.Markdown().Line(found.Start), Key: found.lower,
				Message: fmt.Sprintf("This has the model keep adding to %s, which Claude Code loads at every start "+
					"(%s so far). Point it at a document that does not load.",
					p.Show(p.Start[at].Path), display.Count(p.Start[at].Tokens, "token")),
			})
		}
	}
}
