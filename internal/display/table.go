package display

import "strings"

const minNameCells = 20

// Table is a block of named rows with figures. Its title stands above the names.
type Table struct {
	Title   string
	Columns []string
	rows    [][]string
}

// Add appends a row, with up to one cell for each column.
func (t *Table) Add(name string, cells ...string) {
	t.rows = append(t.rows, append([]string{name}, cells...))
}

// Table draws a table with its figures aligned right, unless it has no rows. Names are clipped to fit the screen.
func (p *Page) Table(table Table) {
	if len(table.rows) == 0 {
		return
	}
	header := append([]string{table.Title}, table.Columns...)
	if p.Markdown {
		p.markdownTable(header, table.rows)
		return
	}
	rows := append([][]string{header}, table.rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], Cells(Line(cell))+2)
		}
	}
	if !p.Whole {
		room := min(p.Width, maxLineCells) - 2
		for _, width := range widths[1:] {
			room -= width
		}
		widths[0] = min(widths[0], max(room, minNameCells))
	}
	p.Blank()
	for i, row := range rows {
		line := Plain.Span(Pad("  "+ClipPath(Line(row[0]), widths[0]-2), widths[0]))
		if i == 0 {
			line = Bold.Span(Pad(Line(row[0]), widths[0]))
		}
		for column, cell := range row[1:] {
			line.Text += PadLeft(Line(cell), widths[column+1])
		}
		p.Verbatim("", line.Style, strings.TrimRight(line.Text, " "))
	}
}
