package mentions

import (
	"path"
	"strings"

	"rulekeeper/internal/markdown"
)

// Cells splits a line of an inventory: a table's row at its bars, and a list item at its dashes and colons.
// Of any other line it returns the first word.
func Cells(d *markdown.Document, line markdown.Range) []markdown.Range {
	text := d.Slice(line)
	marker := strings.Trim(d.Text[d.LineAt(line.Start).Start:line.Start], "#> \t")
	if len(markdown.Cells(text)) == 1 {
		if marker == "" {
			text = text[:strings.IndexAny(text+" ", " \t\r\n")]
		}
		for _, separator := range [...]string{": ", " - ", " – ", " — "} {
			text = strings.ReplaceAll(text, separator, strings.Repeat("|", len(separator)))
		}
	}
	var cells []markdown.Range
	for _, cell := range markdown.Cells(text) {
		cells = append(cells, markdown.Range{Start: line.Start, End: line.Start + len(cell)})
		line.Start += len(cell) + len("|")
	}
	return cells
}

// NamesIn returns what may be a file's name in a cell: each link's target and code span, which may hold spaces, and
// each other word.
func NamesIn(d *markdown.Document, cell markdown.Range) []string {
	plain := strings.TrimSpace(d.Slice(cell))
	if words := strings.Fields(plain); len(words) > 1 && IsLiteral(plain, " ") {
		if !strings.ContainsAny(plain, "./") {
			return nil
		}
		// This is a path with spaces in it, and no backticks around it.
		if strings.Contains(words[0], "/") && path.Ext(words[0]) == "" && path.Ext(words[len(words)-1]) != "" {
			return []string{plain}
		}
	}
	var names []string
	for _, link := range markdown.Within(d.Links, cell) {
		if name, _ := link.Parts(); !strings.Contains(name, "://") {
			names = append(names, withoutLineNumber(name))
		}
		plain = strings.NewReplacer("[", " ", "]", " ").Replace(strings.Replace(plain, "("+d.Slice(link.Range), " ", 1))
	}
	for _, span := range markdown.Within(d.CodeSpans, cell) {
		names = append(names, withoutLineNumber(span.Code))
		plain = strings.Replace(plain, d.Slice(span.Range), " ", 1)
	}
	for word := range strings.FieldsSeq(strings.NewReplacer("<br>", " ", ",", " ", `\_`, "_").Replace(plain)) {
		names = append(names, withoutLineNumber(strings.TrimRight(strings.Trim(word, `*"'();:`), ".")))
	}
	return names
}
