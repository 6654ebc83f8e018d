package display

import (
	"fmt"
	"strings"
)

// maxLineCells keeps prose and tables readable on a wide screen.
const maxLineCells = 100

// Page is the layout that every command prints with. It makes each text that it is given safe, except in Raw.
type Page struct {
	Screen
	// Whole lifts the caps: every row is shown, and no name is clipped.
	Whole bool
	// Markdown lays out headings, prose, charts, tables and verbatim lines for a pull request.
	Markdown bool
	// Dir is the launch folder as the user named it, for the commands that the page shows.
	Dir  string
	text strings.Builder
}

// Span is a part of a line in one style.
type Span struct {
	Style Style
	Text  string
}

// String returns what has been written.
func (p *Page) String() string { return p.text.String() }

// Command returns the command line with these arguments that works on the launch folder.
func (p *Page) Command(arguments string) string { return Program(p.Dir) + " " + arguments }

// Cap divides a list into the items that a page shows and the rest. A single item is never left out, since the line
// that counts it would take as much room.
func Cap[T any](page *Page, items []T, limit int) (shown, rest []T) {
	if page.Whole || len(items) <= limit+1 {
		return items, nil
	}
	return items[:limit:limit], items[limit:]
}

// Capped returns the first lines of a long list, and then one that counts the rest.
func (p *Page) Capped(lines []string, limit int) []string {
	shown, rest := Cap(p, lines, limit)
	if rest != nil {
		shown = append(shown, "and "+Number(len(rest))+" more (--all lists them)")
	}
	return shown
}

// Blank writes an empty line, unless the page is empty or already ends with one.
func (p *Page) Blank() {
	if text := p.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.text.WriteByte('\n')
	}
}

// Heading starts a block, with a quieter remark after its title.
func (p *Page) Heading(title, remark string) {
	if p.Markdown {
		p.markdownBlock("### " + escapeMarkdown(title))
		p.Prose("", Dim, remark)
		return
	}
	p.Blank()
	if remark == "" || Cells(Line(title+"  "+remark)) > p.Width {
		p.Verbatim("", Bold, title)
		p.Prose("", Dim, remark)
		return
	}
	p.Spans(Bold.Span(title), Plain.Span("  "), Dim.Span(remark))
}

// Prose wraps text after a lead, such as "1. ", and indents the further lines to match.
func (p *Page) Prose(lead string, style Style, text string) {
	if p.Markdown && text != "" {
		p.markdownBlock(escapeMarkdown(strings.TrimSpace(lead + text)))
		return
	}
	for _, line := range wrap(Line(text), min(p.Width, maxLineCells)-Cells(lead)) {
		p.Verbatim(lead, style, line)
		lead = Pad("", Cells(lead))
	}
}

// Verbatim writes one line however long it is, so that it can be copied.
func (p *Page) Verbatim(lead string, style Style, text string) {
	if p.Markdown {
		p.markdownBlock("    " + Line(text))
		return
	}
	p.Spans(Plain.Span(lead), style.Span(text))
}

// Linef writes one plain line however long it is.
func (p *Page) Linef(format string, args ...any) {
	p.Spans(Plain.Span(fmt.Sprintf(format, args...)))
}

// Spans writes one line whose parts differ in style.
func (p *Page) Spans(spans ...Span) {
	for _, span := range spans {
		p.text.WriteString(p.paint(span.Style, Line(span.Text)))
	}
	p.text.WriteByte('\n')
}

// Raw writes text that is safe already and must stay as it is, such as a diff.
func (p *Page) Raw(text string) { p.text.WriteString(text) }
