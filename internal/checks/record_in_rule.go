package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var recordInRule = &lint.Check{
	ID:    "record-in-rule",
	Level: diag.Warning,
	Summary: "Records (inventories, logs or histories) make up 40% of an instruction file of 2,000 tokens or more, or " +
		"5,000 tokens of any. A table of conventions or of known gaps is no record. One table row of 600 tokens counts " +
		"too, and is only advice where it is most of a scoped rule.",
	Help: "A record says what exists or what was done. It only grows, and a task needs a line of it at most. " +
		"`rulekeeper move` puts it in a document, and leaves a pointer that says to search it.",
	Needs:   lint.Text,
	Run:     runRecordInRule,
	Shrinks: "move a record to a document.",
	Excuse: func(found lint.Moved) string {
		switch {
		case found.Key == "" && found.Gained && found.Created && found.Proposed:
			return "these entries give orders, which a document would bring too late"
		case found.Key == "row" && !found.SucceedsOne(): // Only a file's largest row is named, so its parts bring up more.
			return "this row was not reported where it stood before"
		}
		return ""
	},
}

// These count tokens, but for the percentage.
const (
	recordFileFrom  = 2000
	recordPercent   = 40
	recordAnyShare  = 5000
	enormousRowFrom = 600
)

func runRecordInRule(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if file.Kind == rules.Memory || !lint.IsMarkdown(file.Path) {
			continue
		}
		if file.Tokens < recordFileFrom || !reportRecords(p, file) {
			reportEnormousRow(p, file)
		}
	}
}

func reportRecords(p *lint.Pass, file *rules.File) bool {
	d := file.Markdown()
	records := d.Records()
	var largest markdown.Record
	var total, most int
	for _, record := range records {
		cost := min(p.Tokenizer.Count(file.SentOf(record.Range)), file.Tokens)
		total = min(total+cost, file.Tokens)
		if cost > most {
			largest = record
			most = cost
		}
	}
	if total*100 < file.Tokens*recordPercent && total < recordAnyShare {
		return false
	}
	title := "The text before the first heading"
	if largest.Section >= 0 {
		title = `"` + display.Shorten(d.Sections[largest.Section].Title, 50) + `"`
	}
	kind := "a " + largest.Kind
	if largest.Kind == markdown.Inventory {
		kind = "an " + largest.Kind
	}
	finding := diag.Finding{Path: file.Path, Line: d.Line(largest.Start), Size: total}
	finding.Message = fmt.Sprintf("%s is %s that takes %s of this file: Claude Code loads its %s %s.",
		title, kind, display.Percent(most, file.Tokens), display.Count(most, "token"), whenLoaded(file))
	if len(records) > 1 {
		finding.Message += fmt.Sprintf(" With %s, the share is %s.",
			display.Count(len(records)-1, "further record"), display.Percent(total, file.Tokens))
	}
	if _, named := rules.HomeOf(file.Path); !named && file.ImportedBy != nil && total*10 >= file.Tokens*9 {
		finding.Message += " " + unimporting(p, file)
	} else {
		finding.Message += " Move it to a document that is searched when needed."
		finding.Command = movingRecord(p, file, largest)
	}
	p.Report(finding)
	return true
}

// movingRecord returns the command that moves a record and no rule with it, or nil if move would refuse.
func movingRecord(p *lint.Pass, file *rules.File, record markdown.Record) []string {
	if record.Section < 0 {
		return splitting(p, file)
	}
	section := file.Markdown().Sections[record.Section]
	to := documentFor(p, file, cmp.Or(phrase.Slug(section.Title), string(record.Kind)))
	if to == "" {
		return nil
	}
	which := []string{"--section", section.Title}
	if section.Title == "" || slices.ContainsFunc(file.Markdown().Sections, func(other markdown.Section) bool {
		return other.Start != section.Start && strings.EqualFold(other.Title, section.Title)
	}) {
		which = []string{"--line", fmt.Sprint(section.Line)}
	}
	if section.Range != record.Range {
		which = append(which, "--without-subsections")
	}
	return slices.Concat([]string{"move", p.Argument(file.Path)}, which, []string{"--to", p.Argument(p.Abs(to))})
}

// documentFor names a document for a record that git ignores just if it ignores the file, or returns "".
func documentFor(p *lint.Pass, file *rules.File, name string) string {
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
			ignored := p.Ignored([]string{source, name})
			if ignored[source] == ignored[name] && (ignored[name] || to == stem+".md") {
				return to
			}
		}
	}
	return ""
}

func reportEnormousRow(p *lint.Pass, file *rules.File) {
	d := file.Markdown()
	var largest markdown.Range
	var total, most int
	for _, table := range d.Tables {
		for _, row := range table.Rows {
			if row.Len() < enormousRowFrom {
				continue
			}
			// A formatter pads every row to the widest, which does not make them enormous too.
			cost := p.Tokenizer.Count(strings.Join(strings.Fields(d.Slice(row)), " "))
			if cost >= enormousRowFrom {
				total += cost
			}
			if cost > most {
				largest = row
				most = cost
			}
		}
	}
	// A scoped rule that is mostly the row has been slimmed as far as a move can.
	level := p.Check.Level
	if !file.AtStart && most*2 > file.Tokens && file.Tokens <= p.Config.Budget.File {
		level = diag.Advice
	}
	if total > 0 {
		p.Report(diag.Finding{
			Path: file.Path, Line: d.Line(largest.Start), Key: "row", Size: total, Level: level,
			Message: fmt.Sprintf("This one table row takes %s of the file: Claude Code loads its %s %s. "+
				"Keep the rule in the row, and move its history and detail to a document.",
				display.Percent(min(most, file.Tokens), file.Tokens), display.Count(most, "token"), whenLoaded(file)),
		})
	}
}
