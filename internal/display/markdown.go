package display

import (
	"slices"
	"strings"
)

// escapeMarkdown keeps text from being read as markup, a table's border or HTML.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range Line(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// markdownBlock writes lines that are Markdown already, apart from what is around them.
func (p *Page) markdownBlock(lines ...string) {
	p.Blank()
	p.text.WriteString(strings.Join(lines, "\n") + "\n")
}

func (p *Page) markdownTable(header []string, rows [][]string) {
	var lines []string
	for _, row := range append([][]string{header}, rows...) {
		line := "|"
		for _, cell := range row {
			line += " " + escapeMarkdown(cell) + " |"
		}
		lines = append(lines, line)
	}
	p.markdownBlock(slices.Insert(lines, 1, "| --- |"+strings.Repeat(" ---: |", len(header)-1))...)
}
