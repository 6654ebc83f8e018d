package report

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// Section is a part of a start file. No two overlap.
type Section struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Heading string `json:"heading"`
	Tokens  int    `json:"tokens"`
	Record  string `json:"record,omitempty"` // the kind, if it says what exists or was done and not what to do

	fileTokens int
}

// divide cuts a file at the highest level of headings that divides it, and deeper where that sets a record apart.
// The text under a heading that is divided further is a section of its own.
func divide(project *rules.Project, file *rules.File) []Section {
	outline := file.Markdown()
	var sections []Section
	writtenMap, hasMap := rulemap.WrittenSpan(outline)
	add := func(heading string, line int, part markdown.Range, kind markdown.RecordKind) {
		text := file.SentOf(part)
		if hasMap && part.Contains(writtenMap.Start) && part.End <= writtenMap.End+len("\r\n") {
			// The map follows the last section, and is no part of that.
			text = file.SentOf(markdown.Range{Start: part.Start, End: writtenMap.Start})
		}
		sections = append(sections, Section{
			Path: project.Show(file.Path), Line: line, Heading: heading, Record: string(kind), fileTokens: file.Tokens,
			Tokens: min(project.Tokenizer.Count(text), file.Tokens),
		})
	}
	records := outline.Records()
	covered := 0
	title := -1
	if len(records) > 0 && records[0].Section < 0 {
		add("", outline.Line(records[0].Start), records[0].Range, records[0].Kind)
	}
	for i, section := range outline.Sections {
		next, _ := slices.BinarySearchFunc(records, section.Start, func(record markdown.Record, start int) int {
			return record.Start - start
		})
		holdsRecord := next < len(records) && section.Contains(records[next].Start)
		isTitle := i == title+1 && section.End == len(outline.Text) // It is the only heading of its level.
		switch {
		case section.Start < covered:
		case holdsRecord && records[next].Start == section.Start:
			add(section.Title, section.Line, records[next].Range, records[next].Kind)
			covered = records[next].End
		case !holdsRecord && !isTitle:
			add(section.Title, section.Line, section.Range, "")
			covered = section.End
		case len(outline.Sections) > 1 && strings.TrimSpace(outline.Text[section.BodyStart:section.OwnEnd]) != "":
			add(section.Title, section.Line, section.Own(), "")
		}
		if isTitle {
			title = i
		}
	}
	return sections
}
