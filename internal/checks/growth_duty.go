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

var growthDuty = lint.Check{
	ID:      "growth-duty",
	Level:   diag.Advice,
	Trigger: "An instruction tells the model to record every lesson, test or decision in a file that loads at start.",
	Advice: "The model obeys, so the start grows with every task. Point the duty at a document that does not load, " +
		"and keep the start files for what changes how the next task is done.",
	Needs: lint.Text,
	Run:   runGrowthDuty,
}

func runGrowthDuty(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		for found := range s.sentences() {
			verb := phrase.RecordEverything.Index(found.lower)
			if verb < 0 {
				continue
			}
			// A file after "see" or "not" is no destination.
			end := len(found.lower)
			if aside, _ := phrase.Aside.Find(found.lower[verb:]); aside >= 0 {
				end = verb + aside
			}
			targets := s.namedFiles(p, s.written(found, verb, end))
			if phrase.ThisFile.In(found.lower[verb:end]) {
				targets = append(targets, s.path)
			}
			at := slices.IndexFunc(p.Start, func(file *rules.File) bool { return slices.Contains(targets, file.Path) })
			if at < 0 {
				continue
			}
			p.Report(diag.Finding{
				Path: s.path, Line: s.Markdown().Line(found.Start), Key: found.lower[:end],
				Message: fmt.Sprintf("This has the model keep adding to %s, which Claude Code loads at every start "+
					"(%s so far). Point it at a document that does not load.",
					p.Show(p.Start[at].Path), display.Count(p.Start[at].Tokens, "token")),
			})
		}
	}
}
