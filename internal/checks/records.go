package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// In tokens, but for the percentage.
const (
	recordFileFrom  = 2000
	recordPercent   = 40
	recordAnyShare  = 5000
	enormousRowFrom = 600
)

var recordInRule = lint.Check{
	ID:    "record-in-rule",
	Level: diag.Warning,
	Trigger: "An instruction file of 2,000 tokens or more is at least 40% inventory, log or history, or holds 5,000 " +
		"tokens of them, or one table row has 600 tokens. A table of conventions or of known gaps is a rule.",
	Advice: "A record says what exists or what was done. It only grows, and a task needs a line of it at most. " +
		"`rulekeeper move` puts it in a document, and leaves a pointer that says to search it.",
	Needs: lint.Text,
	Run:   runRecordInRule,
}

func runRecordInRule(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if !mayHoldRecord(p, file) {
			continue
		}
		if outline := file.Markdown(); !reportRecords(p, file, outline) {
			reportEnormousRow(p, file, outline)
		}
	}
}

// mayHoldRecord spares most files the parser.
func mayHoldRecord(p *lint.Pass, file *rules.File) bool {
	if file.Tokens < enormousRowFrom || file.Kind == rules.Memory || !lint.IsMarkdown(file.Path) {
		return false
	}
	text, _ := p.Read(file.Path)
	for line := range strings.Lines(text) {
		if len(line) >= enormousRowFrom && strings.Contains(line, "|") && p.Tokenizer.Count(line) >= enormousRowFrom {
			return true
		}
	}
	return file.Tokens >= recordFileFrom && isLargeShare(suspectTokens(p, text, min(file.BodyOffset, len(text))), file)
}

// suspectTokens gives the cost of the sections that could be records.
func suspectTokens(p *lint.Pass, text string, at int) int {
	total, titledUntil := 0, 0
	for _, next := range append(scanHeadings(text, at), heading{Range: markdown.Range{Start: len(text)}}) {
		if own := text[at:next.Start]; at < titledUntil || markdown.MayBeRecord(own) {
			total += p.Tokenizer.Count(own)
		}
		if at = next.Start; markdown.MayHeadRecord(next.title) {
			titledUntil = max(titledUntil, next.End)
		}
	}
	return total
}

func isLargeShare(tokens int, file *rules.File) bool {
	return tokens*100 >= file.Tokens*recordPercent || tokens >= recordAnyShare
}

func reportRecords(p *lint.Pass, file *rules.File, outline *markdown.Document) bool {
	if file.Tokens < recordFileFrom {
		return false
	}
	var largest markdown.Record
	total, most := 0, 0
	records := outline.Records()
	for _, record := range records {
		cost := sentTokens(p, outline.Slice(record.Range))
		if total += cost; cost > most {
			largest, most = record, cost
		}
	}
	total, most = min(total, file.Tokens), min(most, file.Tokens)
	if !isLargeShare(total, file) {
		return false
	}
	subject, article := "The text before the first heading", "a"
	if largest.Section >= 0 {
		subject = `"` + display.Shorten(outline.Sections[largest.Section].Title, 50) + `"`
	}
	if largest.Kind == markdown.Inventory {
		article = "an"
	}
	message := fmt.Sprintf("%s is %s %s that takes %s of this file: Claude Code loads its %s %s.", subject, article, largest.Kind,
		display.Percent(most, file.Tokens), display.Count(most, "token"), whenLoaded(file))
	if len(records) > 1 {
		message += fmt.Sprintf(" With %s, the share is %s.", display.Count(len(records)-1, "further record"), display.Percent(total, file.Tokens))
	}
	finding := diag.Finding{Path: file.Path, Line: outline.Line(largest.Start), Size: total}
	if _, named := rules.HomeOf(file.Path); !named && file.ImportedBy != nil && total*10 >= file.Tokens*9 {
		finding.Message = message + " " + unimporting(p, file)
	} else {
		finding.Message, finding.Command = message+" Move it to a document that is searched when needed.", movingRecord(p, file, outline, largest)
	}
	p.Report(finding)
	return true
}

// movingRecord gives the command that moves a record and no rule with it, or "" if move would refuse.
func movingRecord(p *lint.Pass, file *rules.File, outline *markdown.Document, record markdown.Record) []string {
	if record.Section < 0 {
		return splitting(p, file)
	}
	section := outline.Sections[record.Section]
	to := documentFor(p, file, section.Title, record.Kind)
	if to == "" {
		return nil
	}
	which := []string{"--section", section.Title}
	if section.Title == "" || slices.ContainsFunc(outline.Sections, func(other markdown.Section) bool {
		return other.Start != section.Start && strings.EqualFold(other.Title, section.Title)
	}) {
		which = []string{"--line", fmt.Sprint(section.Line)}
	}
	if section.Range != record.Range {
		which = append(which, "--without-subsections")
	}
	return slices.Concat([]string{"move", p.Argument(file.Path)}, which, []string{"--to", p.Argument(p.Abs(to))})
}

// documentFor names a document for a record that git ignores just if it ignores the file, or gives "".
func documentFor(p *lint.Pass, file *rules.File, title string, kind markdown.RecordKind) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := cmp.Or(strings.Join(words[:min(len(words), 4)], "-"), string(kind))
	base := file.Base
	if !p.InRepository(base) {
		base = p.Launch
	}
	stem := p.Show(filepath.Join(base, "docs", name))
	// The record would still load from an imported document, or from one that is named like a file the host looks for.
	if name == "claude" || name == "agents" || p.Find(p.Abs(stem+".md")) != nil {
		stem += "-record"
	}
	for _, to := range []string{stem + ".md", stem + ".local.md"} {
		real, _ := p.Resolve(p.Abs(to))
		source, fromInside := fsys.Within(p.Root, file.Path)
		if name, inside := fsys.Within(p.Root, real); inside && fromInside {
			if ignored := p.Ignored([]string{source, name}); ignored[source] == ignored[name] && (ignored[name] || to == stem+".md") {
				return to
			}
		}
	}
	return ""
}

func reportEnormousRow(p *lint.Pass, file *rules.File, outline *markdown.Document) {
	var largest markdown.Range
	total, most := 0, 0
	for _, table := range outline.Tables {
		for _, row := range table.Rows {
			if row.Len() < enormousRowFrom {
				continue
			}
			// A formatter pads every row to the widest, which does not make them enormous too.
			if cost := p.Tokenizer.Count(strings.Join(strings.Fields(outline.Slice(row)), " ")); cost >= enormousRowFrom {
				if total += cost; cost > most {
					largest, most = row, cost
				}
			}
		}
	}
	if most > 0 {
		p.Report(diag.Finding{Path: file.Path, Line: outline.Line(largest.Start), Key: "row", Size: total, Message: fmt.Sprintf(
			"This one table row takes %s of the file: Claude Code loads its %s %s. Keep the rule in the row, and move its history and detail to a document.",
			display.Percent(min(most, file.Tokens), file.Tokens), display.Count(most, "token"), whenLoaded(file))})
	}
}
