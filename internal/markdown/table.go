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
		if isDelimiterRow(delimiter) && len(cells(delimiter)) == len(cells(lines[i-1].Str(source))) {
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
	whole := Range{Start: b.LineAt(rows[0].Start).Start, End: rows[len(rows)-1].End}
	b.Tables = append(b.Tables, Table{Range: whole, Header: rows[0], Rows: rows[2:]})
}

func isDelimiterRow(line string) bool {
	return strings.TrimLeft(line, "|:- \t\r\n") == "" && strings.Contains(line, "|") &&
		!slices.ContainsFunc(cells(line), func(cell string) bool {
			dashes := strings.Trim(cell, ": \t")
			return dashes == "" || strings.Trim(dashes, "-") != ""
		})
}

func cells(row string) []string {
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, " ")
	return strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
}
