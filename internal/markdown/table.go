package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/text"
)

// findTable records the table that ends a paragraph and gives the index of its header, or len(lines).
func (b *builder) findTable(lines []text.Segment) int {
	for i := 1; i < len(lines); i++ {
		delimiter := lines[i].Str(b.source)
		if !isDelimiterRow(delimiter) || len(splitCells(delimiter)) != len(splitCells(lines[i-1].Str(b.source))) {
			continue
		}
		row := func(line text.Segment) Range {
			return Range{b.base + line.Start, b.LineAt(b.base + line.Start).End}
		}
		table := Table{Header: row(lines[i-1]), Rows: make([]Range, 0, len(lines)-i-1)}
		table.Range = Range{b.LineAt(table.Header.Start).Start, row(lines[len(lines)-1]).End}
		for _, line := range lines[i+1:] {
			table.Rows = append(table.Rows, row(line))
		}
		b.Tables = append(b.Tables, table)
		return i - 1
	}
	return len(lines)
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
