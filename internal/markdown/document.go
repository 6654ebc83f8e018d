// Package markdown returns the structure of a Markdown text as byte ranges. It knows nothing about frontmatter.
package markdown

import (
	"sort"

	"rulekeeper/internal/phrase"
)

// Document is a parsed text. Every slice is in the order of the text.
type Document struct {
	Source
	Preamble Range // the body before the first heading
	Sections []Section
	Blocks   []Block // the top-level ones
	// Passages are the paragraphs, titles and table rows, and the lines of raw HTML. No sentence leaves one.
	Passages  []Range
	Fences    []Fence
	Tables    []Table
	Lists     []List // nested ones too
	Links     []Link
	Uses      []Use
	CodeSpans []CodeSpan
	Comments  []Range // HTML comments outside code, with their delimiters
	// Partial says that the text nests deeper, or has more unmatched brackets in one paragraph, than any real
	// document. The excess was read as plain text, so links and code spans may be missing.
	Partial bool

	indentedCode []Range
}

// Section is a top-level heading with the text under it. Its Range includes its subsections.
// The Preamble and every section's Own range tile the body.
type Section struct {
	Range
	Level     int
	Title     string // plain text, without markup
	Line      int
	BodyStart int // just past the heading's last line
	OwnEnd    int // where the next heading of any level starts
	Parent    int // index in Sections, or -1
}

// Own is the section without its subsections.
func (s Section) Own() Range { return Range{Start: s.Start, End: s.OwnEnd} }

// Block is a heading, paragraph, list, table, code block, quote, definition or the like, in whole lines.
type Block struct {
	Range
	Paragraph bool
}

// Fence is a fenced code block, in whole lines.
type Fence struct {
	Range
	Content  Range
	Marker   string // the opening run of backticks or tildes
	Language string // in lower case
	Closed   bool   // false if the end of the text, or of its list item or quote, ends it
}

// IsShell reports whether its language is one of command lines.
func (f Fence) IsShell() bool {
	return phrase.Among(f.Language, "sh bash shell zsh console powershell")
}

// Table is a pipe table, in whole lines.
type Table struct {
	Range
	Header Range
	Rows   []Range // without header and delimiter row
}

// List is a bulleted or numbered list, in whole lines. An item includes what is nested in it.
type List struct {
	Range
	Items   []Range
	Ordered bool
	Nested  bool // inside another list
}

// Link is a place where a destination is written: in a link, an image, a definition, or href or src.
type Link struct {
	Range         // the destination as written, without angle brackets or quotes
	Target string // the destination with Markdown's escapes resolved; still percent-encoded
	Lines  Range  // of a definition, [label]: destination, all of it
}

// Use is a link or image that takes its destination from a definition: [text][label].
type Use struct {
	Offset     int
	Definition int // the Start of that Link
}

// CodeSpan is inline code. Its Range includes the backticks.
type CodeSpan struct {
	Range
	Code string
}

// SectionAt returns the index of the section whose own text holds offset, or -1 before the first heading.
func (d *Document) SectionAt(offset int) int {
	return sort.Search(len(d.Sections), func(i int) bool { return d.Sections[i].Start > offset }) - 1
}

// startsLine counts the start of the body, which may follow a byte order mark.
func (d *Document) startsLine(offset int) bool {
	return offset == d.Preamble.Start || offset == d.LineAt(offset).Start
}

// InComment reports whether an offset lies in an HTML comment.
func (d *Document) InComment(offset int) bool { return holds(d.Comments, offset) }

// InCodeBlock reports whether an offset lies in a fenced or an indented code block.
func (d *Document) InCodeBlock(offset int) bool {
	return holds(d.Fences, offset) || holds(d.indentedCode, offset)
}

// InProse reports whether an offset lies in the body, outside code blocks, code spans and comments.
func (d *Document) InProse(offset int) bool {
	return offset >= d.Preamble.Start && !d.InCodeBlock(offset) && !d.InComment(offset) && !holds(d.CodeSpans, offset)
}
