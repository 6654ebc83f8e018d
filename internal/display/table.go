package display

import "strings"

const minNameCells = 20

// Table is a block of named rows with figures. Its title stands above the names.
type Table struct {
	Title   string
	Columns []string
	Rows    []TableRow
}

// TableRow has one cell for each of the table's columns.
type TableRow struct {
	Name  string
	Cells []string
	Fault string // This is shown in red after the cells.
}

// Add appends a row without a fault.
func (t *Table) Add(name string, cells ...string) {
	t.Rows = append(t.Rows, TableRow{Name: name, Cells: cells})
}

// Table draws a table with its figures aligned right, unless it has no rows. Names are clipped to fit the screen.
func (p *Page) Table(table Table) {
	if len(table.Rows) == 0 {
		return
	}
	rows := append([]TableRow{{Name: table.Title, Cells: table.Columns}}, table.Rows...)
	if p.Markdown {
		var cells [][]string
		for _, row := range rows {
			cells = append(cells, append([]string{row.Name}, row.Cells...))
		}
		p.markdownTable("l"+strings.Repeat("r", len(table.Columns)), cells)
		return
	}
	widths := make([]int, len(table.Columns))
	var names, faults int
	for _, row := range rows {
		names = max(names, Cells(Line(row.Name))+2)
		faults = max(faults, Cells(row.Fault)+2)
		for column, cell := range row.Cells {
			widths[column] = max(widths[column], Cells(cell)+2)
		}
	}
	if !p.Whole {
		room := min(p.Width, maxLineCells) - faults
		for _, width := range widths {
			room -= width
		}
		names = min(names, max(room, minNameCells))
	}
	p.Blank()
	for i, row := range rows {
		line := Plain.Span(Pad("  "+ClipPath(Line(row.Name), names-2), names))
		if i == 0 {
			line = Bold.Span(Pad(Line(row.Name), names))
		}
		for column, cell := range row.Cells {
			line.Text += PadLeft(cell, widths[column])
		}
		p.Spans(line, Red.Span(strings.TrimRight("  "+row.Fault, " ")))
	}
}
