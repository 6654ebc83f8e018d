package display

import (
	"cmp"
	"strings"
)

const (
	numberCells = 9 // This holds 9,999,999.
	barCells    = 10
	noteCells   = 20 // A long name leaves this much to the notes.
)

// Chart is a block of rows with bars, the largest first.
type Chart struct {
	Title  string
	Remark string
	Rows   []Row
	Full   int // This value takes the whole width. By default it is that of the first row.
	// With a Limit, further rows are summed up as "N more Nouns".
	Limit int
	Noun  string
}

// Row is one line of a chart.
type Row struct {
	Value int
	Name  string
	Note  string
	Warn  bool // The note names a fault.
	isSum bool
}

// Add appends a row.
func (c *Chart) Add(row Row) { c.Rows = append(c.Rows, row) }

// Chart draws a chart, unless it has no rows.
func (p *Page) Chart(chart Chart) {
	if len(chart.Rows) == 0 {
		return
	}
	rows, rest := Cap(p, chart.Rows, cmp.Or(chart.Limit, len(chart.Rows)))
	if rest != nil {
		sum := Row{Name: Count(len(rest), "more "+chart.Noun), isSum: true}
		for _, row := range rest {
			sum.Value += row.Value
		}
		rows = append(rows, sum)
	}
	p.Heading(chart.Title, chart.Remark)
	if p.Markdown {
		table := Table{Columns: []string{"tokens", ""}}
		for _, row := range rows {
			table.Add(row.Name, Number(row.Value), row.Note)
		}
		p.Table(table)
		return
	}
	var names, notes int
	for _, row := range rows {
		names = max(names, Cells(Line(row.Name)))
		notes = max(notes, Cells(Line(row.Note)))
	}
	if !p.Whole {
		room := max(p.Width-numberCells-barCells-4, 2*barCells)
		names = min(names, room-min(notes, noteCells, room*2/5))
		notes = room - names
	}
	for _, row := range rows {
		if row.isSum {
			p.Verbatim(Figure(Number(row.Value))+Pad("", barCells+1), Dim, row.Name)
			break
		}
		name := ClipPath(Line(row.Name), names)
		if row.Note != "" {
			name = Pad(name, names+2)
		}
		note := Dim.Span(Clip(Line(row.Note), notes))
		if row.Warn {
			note.Style = Yellow
		}
		bar := Cyan.Span(Pad(Bar(row.Value, cmp.Or(chart.Full, rows[0].Value), barCells), barCells))
		p.Spans(Plain.Span(Figure(Number(row.Value))), bar, Plain.Span(" "+name), note)
	}
}

// Gauge draws a part as a percentage of the whole and as a bar, before a text.
func (p *Page) Gauge(part, whole int, style Style, text string) {
	percent := Figure(Percent(part, whole))
	if p.Markdown {
		p.Prose("", style, percent+text+".")
		return
	}
	bar := Bar(part, whole, barCells)
	p.Spans(Plain.Span(percent), style.Span(bar), Dim.Span(strings.Repeat("·", barCells-Cells(bar))), Plain.Span(" "+text))
}

// Figure sets a number in the column with which the rows of a chart begin.
func Figure(number string) string { return PadLeft(number, numberCells) + " " }

// Bar draws value in eighths of a cell, on a scale where full takes width cells. Any value above zero shows.
func Bar(value, full, width int) string {
	if value <= 0 || full <= 0 || width <= 0 {
		return ""
	}
	eighths := max((min(value, full)*width*8+full/2)/full, 1)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
