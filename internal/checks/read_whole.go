package checks

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rulemap"
)

var readWhole = &lint.Check{
	ID:      "read-whole",
	Level:   diag.Advice,
	Summary: "An instruction or skill says to read a file that costs more than `budget.file`, and names no part of it.",
	Help: "The file is then paid for as if it were a rule, and no budget sees it. Say what to search it for, or " +
		"which lines to read.",
	Needs: lint.Text,
	Run:   runReadWhole,
}

func runReadWhole(p *lint.Pass) {
	costs := map[string]int{}
	for _, s := range markdownSubjects(p) {
		said := map[string]bool{}
		written, _ := rulemap.WrittenSpan(s.Markdown()) // The files in the map are scopes, and not to be read.
		for found := range sentencesOf(s.Markdown()) {
			verb := phrase.Read.Index(found.lower)
			if verb < 0 || written.Contains(found.Start) ||
				phrase.Part.InLower(found.lower) && !phrase.Whole.InLower(found.lower) {
				continue
			}
			object := found.until(verb+1, phrase.Circumstance).from(verb) + introducedItems(s.Markdown(), found)
			for _, target := range namedFiles(p, s.Path, object) {
				if _, known := costs[target]; !known {
					costs[target] = costOfReading(p, target)
				}
				if costs[target] <= p.Config.Budget.File || said[target] {
					continue
				}
				said[target] = true
				name, _ := fsys.Within(p.Root, target)
				p.Report(diag.Finding{
					Path: s.Path, Line: s.Markdown().Line(found.Start), Key: name, Size: costs[target],
					Message: fmt.Sprintf("This has the model read all of %s, which costs %s each time. "+
						"Say what to search it for, or to read only its first lines.",
						p.Show(target), display.Count(costs[target], "token")),
				})
			}
		}
	}
}

// introducedItems returns the list beneath "Read these first:" or a like heading, without the items that name a part.
func introducedItems(d *markdown.Document, found sentence) string {
	lists := markdown.Within(d.Lists, markdown.Range{Start: found.End, End: len(d.Text)})
	if len(lists) == 0 || lists[0].Nested || strings.TrimSpace(d.Text[found.End:lists[0].Start]) != "" ||
		!d.Introduces(found.Range) {
		return ""
	}
	var items strings.Builder
	for _, item := range lists[0].Items {
		if !phrase.Part.In(d.Slice(item)) {
			items.WriteString(" " + d.Slice(item))
		}
	}
	return items.String()
}

// costOfReading is 0 for what is no text, and for instructions and skills, which have budgets of their own.
func costOfReading(p *lint.Pass, path string) int {
	if p.Find(path) != nil || filepath.Base(path) == "SKILL.md" {
		return 0
	}
	text, err := p.Read(path)
	if err != nil || strings.ContainsRune(text, 0) {
		return 0
	}
	return p.Tokenizer.Count(text)
}
