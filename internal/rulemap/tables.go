package rulemap

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// Table is a map that a start file keeps itself: a list or table of rules, or the map between our markers.
type Table struct {
	File    *rules.File
	Line    int
	Written bool // by map --write
	// Loose says that it is a list whose rows give no scopes, which may well be meant as a selection.
	Loose bool
	Rows  []Row
}

// Row is a Markdown file that a Table names.
type Row struct {
	Line int
	Name string
	Rule *rules.File // nil when Name is none of the rules
	// IsLabel says that Name is only the text of a link, whose target has a Row of its own.
	IsLabel bool
}

// Tables finds the maps of some rules in some of a project's files.
func Tables(project *rules.Project, of, files []*rules.File) []Table {
	if len(files) == 0 {
		return nil
	}
	finder := tableFinder{project: project, byName: make(map[string][]*rules.File, len(of))}
	for _, rule := range of {
		name := filepath.Base(rule.Name)
		finder.byName[name] = append(finder.byName[name], rule)
	}
	var tables []Table
	for _, file := range files {
		span, written := WrittenSpan(file.Markdown())
		if written {
			tables = append(tables, finder.written(file, span))
		}
		for _, rows := range rowBlocks(file.Markdown()) {
			if span.Contains(rows[0].Start) {
				continue
			}
			if table, isMap := finder.own(file, rows); isMap {
				tables = append(tables, table)
			}
		}
	}
	return tables
}

// rowBlocks returns the rows of each table, and the first line of each item for each list with its nested ones.
func rowBlocks(text *markdown.Document) [][]markdown.Range {
	var blocks [][]markdown.Range
	for _, list := range text.Lists {
		if !list.Nested {
			blocks = append(blocks, nil)
		}
		for _, item := range list.Items {
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], text.LineAt(item.Start))
		}
	}
	for _, table := range text.Tables {
		if len(table.Rows) > 0 {
			blocks = append(blocks, table.Rows)
		}
	}
	return blocks
}

type tableFinder struct {
	project *rules.Project
	byName  map[string][]*rules.File
}

// written reads the map between our markers. The first code span of an item is a rule, and that of an "In" line is
// the folder of the rules below it.
func (f tableFinder) written(file *rules.File, span markdown.Range) Table {
	text := file.Markdown()
	table := Table{File: file, Line: text.Line(span.Start), Written: true}
	folder := ""
	for _, code := range markdown.Within(text.CodeSpans, span) {
		switch lead := text.Text[text.LineAt(code.Start).Start:code.Start]; {
		case lead == "In ":
			folder = code.Code
		case lead == "- " && strings.HasSuffix(code.Code, ".md"):
			name := folder + code.Code
			table.Rows = append(table.Rows, Row{Line: text.Line(code.Start), Name: name, Rule: f.ruleNamed(name)})
		}
	}
	return table
}

// own reads a list or table, and reports whether it is mostly about the rules. One that cites a rule in passing
// is no map, and neither is further reading that does not say which files each rule is for.
func (f tableFinder) own(file *rules.File, rows []markdown.Range) (Table, bool) {
	text := file.Markdown()
	table := Table{File: file, Line: text.Line(rows[0].Start)}
	naming := 0
	withPattern := 0
	namesRule := false
	for _, row := range rows {
		line := text.Slice(row)
		if !strings.Contains(line, ".md") {
			continue
		}
		named := false
		for _, name := range markdownNames(line) {
			rule := f.ruleNamed(name)
			isLabel := strings.Contains(strings.ReplaceAll(line, "`", ""), "["+name+"](") && !strings.Contains(line, "("+name)
			table.Rows = append(table.Rows, Row{Line: text.Line(row.Start), Name: name, Rule: rule, IsLabel: isLabel})
			named = named || rule != nil || f.isGoneRule(file, name)
			if rule != nil {
				namesRule = true
				inLine := func(pattern string) bool { return strings.Contains(line, pattern) }
				if slices.ContainsFunc(rule.Written, inLine) {
					withPattern++
				}
			}
		}
		if named {
			naming++
		}
	}
	isMap := namesRule && naming*2 >= len(rows) && (naming > 1 || withPattern > 0)
	givesScopes := withPattern*2 >= naming
	table.Loose = !givesScopes && !strings.Contains(text.Slice(rows[0]), "|")
	return table, isMap && (givesScopes || !isFurtherReading(text, rows[0].Start, table))
}

// isFurtherReading goes by the heading and the sentence above the rows, and by other documents among them.
func isFurtherReading(text *markdown.Document, start int, table Table) bool {
	above := strings.TrimSpace(text.Text[:start])
	lead := above[strings.LastIndexByte(above, '\n')+1:]
	if at := text.SectionAt(start); at >= 0 {
		lead += " " + text.Sections[at].Title
	}
	documents := 0
	for _, row := range table.Rows {
		if row.Rule == nil && strings.Contains(row.Name, "/") && !strings.Contains(row.Name, "rules/") {
			documents++
		}
	}
	isIndex := phrase.IndexLead.In(lead)
	return !isIndex && (phrase.FurtherReading.In(lead) || documents*4 >= len(table.Rows))
}

// markdownNames returns the words of a line that name a Markdown file.
func markdownNames(line string) []string {
	var names []string
	isBreak := func(r rune) bool { return r <= ' ' || r <= '|' && strings.ContainsRune("`()[]<>\"',;:#|", r) }
	for word := range strings.FieldsFuncSeq(line, isBreak) {
		word = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(word, "**"), "**"), ".")
		if strings.HasSuffix(word, ".md") && !strings.Contains(word, "*") {
			names = append(names, word)
		}
	}
	return names
}

// ruleNamed returns the one rule whose path ends in name. A bare CLAUDE.md or README.md is some other file.
func (f tableFinder) ruleNamed(name string) *rules.File {
	undotted := func(path string) string { return strings.ReplaceAll(filepath.ToSlash(path), "/.claude/", "/claude/") }
	suffix := undotted("/" + strings.TrimLeft(strings.TrimPrefix(name, "~"), "./"))
	var found []*rules.File
	for _, rule := range f.byName[filepath.Base(name)] {
		if strings.HasSuffix(undotted(rule.Name), suffix) {
			found = append(found, rule)
		}
	}
	if len(found) != 1 || name == "CLAUDE.md" || name == "README.md" {
		return nil
	}
	return found[0]
}

// isGoneRule reports whether name is a path into the rule folder where no rule loads: a row that has outlived its rule.
func (f tableFinder) isGoneRule(file *rules.File, name string) bool {
	inFolder := strings.HasPrefix(strings.TrimPrefix(name, "./"), ".claude/rules/")
	return inFolder && f.project.Find(filepath.Join(file.Base, name)) == nil
}
