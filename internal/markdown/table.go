package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/text"
)

// tableStart returns the index of the header of the table that ends a paragraph, or len(lines).
func tableStart(lines []text.Segment, source []byte) int {
	for i := 1; i < len(lines); i++ {
		delimiter := lines[i].Str(source)
		if isDelimiterRow(delimiter) && len(splitCells(delimiter)) == len(splitCells(lines[i-1].Str(source))) {
			return i - 1
		}
	}
	return len(lines)
}

func (b *builder) addTable(lines []text.Segment) {
	rows := make([]Range, len(lines))
	for i, line := range lines {
		rows[i] = Range{Start: b.base + line.Start, End: b.lineOf(line.Start).End}
		b.addPassage(lines[i : i+1])
	}
	whole := Range{Start: b.LineAt(rows[0].Start).Start, End: rows[len(rows)-1].End}
	b.Tables = append(b.Tables, Table{Range: whole, Header: rows[0], Rows: rows[2:]})
}

func isDelimiterRow(line string) bool {
	if strings.TrimLeft(line, "|:- \t\r\n") != "" || !strings.Contains(line, "|") {
		return false
	}
	for _, cell := range splitCells(line) {
		dashes := strings.TrimSuffix(strings.TrimPrefix(cell, ":"), ":")
		if dashes == "" || strings.Trim(dashes, "-") != "" {
			return false
		}
	}
	return true
}

// Cells splits a table's header or row into its cells, trimmed but with their markup.
func (d *Document) Cells(row Range) []string { return splitCells(d.Slice(row)) }

func splitCells(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	var cells []string
	start := 0
	for i := range len(row) {
		if row[i] == '|' && (i == 0 || row[i-1] != '\\') {
			cells = append(cells, strings.TrimSpace(row[start:i]))
			start = i + 1
		}
	}
	if start < len(row) || cells == nil {
		cells = append(cells, strings.TrimSpace(row[start:]))
	}
	return cells
}
