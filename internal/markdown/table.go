package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/text"
)

// tableStart returns the index of the header of the table that ends a paragraph, or len(lines).
func tableStart(lines []text.Segment, source []byte) int {
	for i := 1; i < len(lines); i++ {
		delimiter := lines[i].Str(source)
		if isDelimiterRow(delimiter) && len(columns(delimiter)) == len(columns(lines[i-1].Str(source))) {
			return i - 1
		}
	}
	return len(lines)
}

func (b *builder) addTable(lines []text.Segment) {
	rows := make([]Range, len(lines))
	for i, line := range lines {
		rows[i] = Range{Start: b.base + line.Start, End: b.lineEnd(b.base + line.Start)}
		b.addPassage(lines[i : i+1])
	}
	whole := Range{Start: b.lineStart(lines[0].Start), End: rows[len(rows)-1].End}
	b.Tables = append(b.Tables, Table{Range: whole, Header: rows[0], Rows: rows[2:]})
}

func isDelimiterRow(line string) bool {
	return strings.TrimLeft(line, "|:- \t\r\n") == "" && strings.Contains(line, "|") &&
		!slices.ContainsFunc(columns(line), func(cell string) bool {
			dashes := strings.Trim(cell, ": \t")
			return dashes == "" || strings.Trim(dashes, "-") != ""
		})
}

// Cells splits a table's row at each bar that is not escaped. The pieces keep their lengths.
func Cells(row string) []string { return strings.Split(strings.ReplaceAll(row, `\|`, `\ `), "|") }

// columns is Cells without what lies outside the bars at a row's ends.
func columns(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	cells := Cells(row)
	if last := len(cells) - 1; last > 0 && cells[last] == "" {
		return cells[:last]
	}
	return cells
}
