package rulemap

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Table is a map that a start file keeps itself: a list or table of scoped rules, or the map between our markers.
type Table struct {
	File    *rules.File
	Line    int
	Written bool // by map --write
	Rows    []Row
}

// Row is a Markdown file that a Table names.
type Row struct {
	Line int
	Name string
	Rule *rules.File // nil when Name is no scoped rule
}

// Tables finds the maps in the start files.
func Tables(project *rules.Project) []Table {
	byName := map[string][]*rules.File{}
	for _, rule := range project.Scoped {
		byName[filepath.Base(rule.Name)] = append(byName[filepath.Base(rule.Name)], rule)
	}
	var tables []Table
	for _, file := range project.Start {
		if text, err := project.Read(file.Path); err == nil {
			finder := tableFinder{project: project, file: file, byName: byName}
			tables = append(tables, finder.find(text)...)
		}
	}
	return tables
}

type tableFinder struct {
	project *rules.Project
	file    *rules.File
	byName  map[string][]*rules.File

	tables             []Table
	current            Table
	folder             string // from an "In FOLDER" line of a written map
	rows, naming, maps int    // the current block's rows, those that name a scoped rule, and those that also give its pattern
}

func (f *tableFinder) find(text string) []Table {
	start, end, written := Span(text)
	offset, number, commented := 0, 0, false
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		commented = commented || strings.HasPrefix(content, "<!--")
		if inside := written && start <= offset && offset < end; inside != f.current.Written {
			f.endBlock()
			f.current = Table{Line: number, Written: inside}
		}
		switch {
		case commented || offset < f.file.BodyOffset:
			commented = commented && !strings.Contains(content, "-->")
		case isRow(content):
			f.addRow(content, number)
		case f.current.Written:
			if folder, ok := strings.CutPrefix(content, "In `"); ok {
				f.folder = strings.TrimSuffix(folder, "`")
			}
		case content == "" || line[0] != ' ':
			f.endBlock()
		}
		offset += len(line)
	}
	f.endBlock()
	return f.tables
}

func isRow(line string) bool {
	if strings.HasPrefix(line, "|") {
		return strings.Trim(line, "|-: ") != ""
	}
	marker, _, _ := strings.Cut(line, " ")
	return marker == "-" || marker == "*" || marker == "+" || len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "."
}

func (f *tableFinder) addRow(line string, number int) {
	if f.rows++; f.current.Line == 0 {
		f.current.Line = number
	}
	if !strings.Contains(line, ".md") {
		return
	}
	names := strings.FieldsFuncSeq(line, func(r rune) bool { return r < 'a' && strings.ContainsRune(" \t`()[]<>\"',;:#", r) || r == '|' })
	if f.current.Written { // only the first code span is a rule, and its name may hold any character
		_, rest, _ := strings.Cut(line, "`")
		name, _, _ := strings.Cut(rest, "`")
		names = slices.Values([]string{f.folder + name})
	}
	naming, maps := 0, 0
	for name := range names {
		name = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(name, "**"), "**"), ".")
		if !strings.HasSuffix(name, ".md") || strings.Contains(name, "*") {
			continue
		}
		rule := f.ruleNamed(name)
		f.current.Rows = append(f.current.Rows, Row{number, name, rule})
		if rule != nil {
			naming = 1
			if slices.ContainsFunc(rule.Written, func(pattern string) bool { return strings.Contains(line, pattern) }) {
				maps = 1
			}
		} else if f.isGoneRule(name) {
			naming = 1
		}
	}
	f.naming, f.maps = f.naming+naming, f.maps+maps
}

// ruleNamed gives the one scoped rule whose path ends in name. A bare CLAUDE.md or README.md is some other file.
func (f *tableFinder) ruleNamed(name string) *rules.File {
	suffix := "/" + strings.TrimLeft(strings.TrimPrefix(name, "~"), "./")
	var found []*rules.File
	for _, rule := range f.byName[filepath.Base(name)] {
		if strings.HasSuffix(strings.ReplaceAll(filepath.ToSlash(rule.Name), "/.claude/", "/claude/"), strings.ReplaceAll(suffix, "/.claude/", "/claude/")) {
			found = append(found, rule)
		}
	}
	if len(found) != 1 || name == "CLAUDE.md" || name == "README.md" {
		return nil
	}
	return found[0]
}

// isGoneRule reports whether name is a path into the rule folder where nothing is: a row that has outlived its rule.
func (f *tableFinder) isGoneRule(name string) bool {
	if !strings.HasPrefix(strings.TrimPrefix(name, "./"), ".claude/rules/") {
		return false
	}
	_, entry := f.project.Resolve(filepath.Join(f.file.Base, name))
	return entry.Type == fsys.Missing
}

// endBlock keeps the current list or table if it is mostly about scoped rules. One that cites a rule in passing is no map.
func (f *tableFinder) endBlock() {
	live := slices.ContainsFunc(f.current.Rows, func(row Row) bool { return row.Rule != nil })
	if mostly := f.naming*2 >= f.rows; f.current.Written || mostly && live && (f.naming > 1 || f.maps > 0) {
		f.current.File = f.file
		f.tables = append(f.tables, f.current)
	}
	f.current, f.folder, f.rows, f.naming, f.maps = Table{}, "", 0, 0, 0
}
