package display

import (
	"fmt"
	"strings"
)

const (
	numberCells = 9 // 9,999,999
	barCells    = 10
	noteCells   = 20 // that a long name leaves to the notes
	proseCells  = 100
)

// Page collects output for a screen. It makes every text that it is given safe.
type Page struct {
	Screen
	// Whole lifts the caps: every row is shown, and no name is clipped.
	Whole bool
	text  strings.Builder
}

func (p *Page) String() string { return p.text.String() }

// Row is one line of a chart.
type Row struct {
	Value int
	Name  string
	Note  string
	Warn  bool // the note names a fault
}

// Heading starts a block, with a quieter remark after its title.
func (p *Page) Heading(title, remark string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	title, remark = Line(title), Line(remark)
	if remark == "" || Cells(title)+2+Cells(remark) > p.Width {
		p.Verbatim("", Bold, title)
		p.Prose("", Dim, remark)
		return
	}
	fmt.Fprintf(&p.text, "%s  %s\n", p.Paint(Bold, title), p.Paint(Dim, remark))
}

// Prose wraps text after a lead, such as "1. ", and indents the further lines to match.
func (p *Page) Prose(lead string, style Style, text string) {
	for _, line := range Wrap(Line(text), min(p.Width, proseCells)-len(lead)) {
		p.Verbatim(lead, style, line)
		lead = strings.Repeat(" ", len(lead))
	}
}

// Verbatim writes one line however long it is, so that it can be copied.
func (p *Page) Verbatim(lead string, style Style, text string) {
	p.text.WriteString(lead + p.Paint(style, Line(text)) + "\n")
}

// Chart draws up to limit rows, with bars on which full takes the whole width, and sums up the rest as "N more nouns".
func (p *Page) Chart(rows []Row, full, limit int, noun string) {
	var rest []Row
	if !p.Whole && len(rows) > limit+1 {
		rows, rest = rows[:limit], rows[limit:]
	}
	names, notes := 0, 0
	for _, row := range rows {
		names, notes = max(names, Cells(Line(row.Name))), max(notes, Cells(Line(row.Note)))
	}
	room := max(p.Width-numberCells-barCells-4, 2*barCells)
	if !p.Whole {
		names = min(names, room-min(notes, noteCells, room*2/5))
		notes = room - names
	}
	for _, row := range rows {
		name, style := ClipPath(Line(row.Name), names), Dim
		if row.Warn {
			style = Yellow
		}
		if row.Note != "" {
			name = Pad(name, names) + "  " + p.Paint(style, Clip(Line(row.Note), notes))
		}
		bar := p.Paint(Cyan, Pad(Bar(row.Value, full, barCells), barCells))
		fmt.Fprintf(&p.text, "%s %s %s\n", PadLeft(Number(row.Value), numberCells), bar, name)
	}
	if sum := 0; len(rest) > 0 {
		for _, row := range rest {
			sum += row.Value
		}
		p.Verbatim(Pad(PadLeft(Number(sum), numberCells), numberCells+barCells+2), Dim, Count(len(rest), "more "+noun))
	}
}
