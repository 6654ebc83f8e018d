package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
)

// pieceID names a piece among those of all files.
type pieceID struct {
	*Source
	index int
}

func (s *Source) id(index int) pieceID { return pieceID{Source: s, index: index} }
func (id pieceID) piece() Piece        { return id.Pieces[id.index] }
func (id pieceID) parent() pieceID     { return id.id(id.piece().Parent) }
func (id pieceID) text() string        { return id.Markdown.Slice(id.piece().Range) }

// draft is the new text of one file.
type draft struct {
	strings.Builder
	source *Source // the file as it was
	ending string  // of the lines that we add

	written []writtenPiece
	starts  map[pieceID]int // where each piece was written first
	last    pieceID         // the piece that the text ends with, if any
	open    []heading       // the headings above the end of the text
	tags    []*Enclosure    // and the tags around it, as far as they came with moved text

	isEmptied bool // it has lost all its text

	notes       []string // pointers and imports, which wait for the end of a list or table
	definitions []string // of links and footnotes, which wait for the end of the section
	added       map[string]bool

	after *Source // the finished text, read afresh
}

// writtenPiece is the offset at which a piece was written.
type writtenPiece struct {
	pieceID
	start int
}

// separate ends the text with so many line breaks, so that what follows cannot run into it.
func (d *draft) separate(breaks int) {
	text := d.String()
	if jstext.Trim(text) == "" {
		return
	}
	gap := text[len(strings.TrimRight(text, " \t\r\n")):]
	d.WriteString(strings.Repeat(d.ending, max(breaks-strings.Count(gap, "\n"), 0)))
}

func (d *draft) paragraph(text string) {
	d.separate(2)
	d.WriteString(strings.TrimRight(text, "\r\n") + d.ending)
	d.last = pieceID{}
}

// join prepares the end of the text for a piece that does not follow it in its source.
func (d *draft) join(next pieceID) {
	piece := next.piece()
	if jstext.Trim(d.String()) == "" && strings.HasPrefix(next.text(), "---") {
		d.WriteString(d.ending) // On the first line it would open a header.
	}
	if d.last.Source == nil || d.last == next.parent() && piece.Kind != Row || piece.Kind == Heading {
		d.separate(2)
		return
	}
	last := d.last.piece()
	if d.last.Source == next.Source && last.block == piece.block {
		if piece.Kind == Row || piece.Kind == Item && last.Kind == Item {
			d.separate(1)
		} else {
			d.separate(2)
		}
		return
	}
	// A rule keeps the piece out of a list, or from under an introduction, that it was never a part of.
	joinsList := last.Kind == Item && (piece.Kind == Item || strings.IndexAny(next.text(), " \t") == 0)
	if joinsList || last.Kind == Block && announces(d.last.text()) {
		d.paragraph("---")
	}
	d.separate(2)
}

func (d *draft) flush(waiting *[]string) {
	for _, text := range *waiting {
		d.paragraph(text)
	}
	*waiting = nil
}

// isNew reports whether a key is seen for the first time.
func (d *draft) isNew(key string) bool {
	seen := d.added[key]
	d.added[key] = true
	return !seen
}

// replace returns text[within] after those of the edits that lie in it.
func replace(text string, within markdown.Range, edits []diag.Edit) string {
	isOutside := func(edit diag.Edit) bool { return edit.Start < within.Start || edit.End > within.End }
	return diag.Apply(text[:within.End], append(slices.DeleteFunc(edits, isOutside), diag.Edit{End: within.Start}))
}
