package display

import "strings"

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

// markdownTable writes rows of cells, of which the first is the header. Each letter of align is l or r for a column.
func (p *Page) markdownTable(align string, rows [][]string) {
	var lines []string
	for i, row := range rows {
		line := "|"
		for _, cell := range row {
			line += " " + escapeMarkdown(cell) + " |"
		}
		lines = append(lines, line)
		if i == 0 {
			lines = append(lines, "|"+strings.NewReplacer("l", " --- |", "r", " ---: |").Replace(align))
		}
	}
	p.markdownBlock(lines...)
}
