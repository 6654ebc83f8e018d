package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rulemap"
)

// Piece is the smallest part of a file that can move. The pieces tile the body in whole lines, each with the blank
// lines after it. They form a tree in which a piece's ancestors are what gives it meaning.
type Piece struct {
	markdown.Range
	Kind   Kind
	Parent int // an index in Source.Pieces, or -1
	Next   int // the index just past its descendants

	block   int // the index of its block in the Markdown
	caveats int // of a heading: how many of the next pieces travel with it
}

// Kind says what a piece is.
type Kind uint8

// The kinds of Piece.
const (
	Block     Kind = iota // a paragraph, code block, quote or comment
	Heading               // the parent of all that its section holds
	Lead                  // a paragraph that introduces the next block
	TableHead             // a table's header with its delimiter row
	Row                   // a row of a table
	Item                  // a list item; its further paragraphs and nested items are its children
	Imports               // a paragraph of nothing but imports
	Tag                   // a line that opens or closes an Enclosure
	Map                   // a block of the written map, or the comment on where the rest of a rule went
)

// Movable reports whether a plan decides the piece's place. A lead, a table's header or a tag is wherever its text is.
// Imports stay, because a document would not load them and a scoped rule would load them at every start.
func (p Piece) Movable() bool {
	return p.Kind == Block || p.Kind == Heading || p.Kind == Row || p.Kind == Item
}

func (s *Source) cut() {
	d := s.Markdown
	s.writtenMap, _ = rulemap.WrittenSpan(d)
	var headings []int // the piece of each section
	heading := -1
	lead := -1
	for i, block := range d.Blocks {
		piece := Piece{Range: block.Range, Parent: max(heading, lead), block: i}
		lead = -1
		switch {
		case s.isMap(block.Range):
			piece.Kind = Map
			piece.Parent = -1
			if s.startsSection(i) {
				headings = append(headings, -1)
			}
		case s.startsSection(i):
			piece.Kind = Heading
			piece.Parent = -1
			if parent := d.Sections[len(headings)].Parent; parent >= 0 {
				piece.Parent = headings[parent]
			}
			heading = len(s.Pieces)
			headings = append(headings, heading)
		case block.Paragraph && s.onlyImports(block.Range):
			piece.Kind = Imports
		case block.Paragraph && s.introduces(i):
			piece.Kind = Lead
			lead = len(s.Pieces)
		}
		s.add(piece)
	}
	s.tile()
	s.cutOutTags()
	for i := range slices.Backward(s.Pieces) {
		piece := &s.Pieces[i]
		piece.Next = max(piece.Next, i+1)
		if piece.Kind == Lead && piece.Next == i+1 { // It leads to a tag with a heading beneath.
			piece.Kind = Block
		}
		if piece.Parent >= 0 {
			s.Pieces[piece.Parent].Next = max(s.Pieces[piece.Parent].Next, piece.Next)
		}
	}
}

// tile ends each piece where the next one starts.
func (s *Source) tile() {
	end := len(s.Markdown.Text)
	for i := range slices.Backward(s.Pieces) {
		s.Pieces[i].End = end
		end = s.Pieces[i].Start
	}
}

// add appends a block, and takes a list or a table apart.
func (s *Source) add(piece Piece) {
	d := s.Markdown
	divisible := piece.Kind == Block && !s.isQuote(piece.Range)
	if lists := markdown.Within(d.Lists, piece.Range); divisible && len(lists) > 0 {
		s.addItems(lists[0], piece)
		return
	}
	s.Pieces = append(s.Pieces, piece)
	if tables := markdown.Within(d.Tables, piece.Range); divisible && len(tables) > 0 && len(tables[0].Rows) > 0 {
		head := len(s.Pieces) - 1
		s.Pieces[head].Kind = TableHead
		for _, row := range tables[0].Rows {
			s.Pieces = append(s.Pieces, Piece{Range: d.LineAt(row.Start), Kind: Row, Parent: head, block: piece.block})
		}
	}
}

func (s *Source) addItems(list markdown.List, in Piece) {
	for _, item := range list.Items {
		s.Pieces = append(s.Pieces, Piece{Range: item, Kind: Item, Parent: in.Parent, block: in.block})
		s.divideItem(len(s.Pieces) - 1)
	}
}

// divideItem makes children of the lists and the further paragraphs in an item.
func (s *Source) divideItem(index int) {
	d := s.Markdown
	item := s.Pieces[index]
	startsBlock := false
	for at := d.LineAt(item.Start).End; at < item.End; {
		line := d.LineAt(at)
		at = line.End
		child := Piece{Range: line, Parent: index, block: item.block}
		lists := markdown.Within(d.Lists, line)
		startsList := len(lists) > 0 && !s.isQuote(line)
		if strings.TrimSpace(d.Slice(line)) == "" {
			startsBlock = !d.InCodeBlock(line.Start) && !d.InComment(line.Start)
			continue
		}
		if !startsList && !startsBlock {
			continue
		}
		last := &s.Pieces[len(s.Pieces)-1]
		if last.Kind == Block && last.Parent == index && announces(d.Text[last.Start:line.Start]) {
			last.Kind = Lead
			child.Parent = len(s.Pieces) - 1
		}
		startsBlock = startsList
		if startsList {
			s.addItems(lists[0], child)
			at = lists[0].End
		} else {
			s.Pieces = append(s.Pieces, child)
		}
	}
}

func (s *Source) isQuote(lines markdown.Range) bool {
	return strings.HasPrefix(strings.TrimLeft(s.Markdown.Slice(lines), " \t"), ">")
}

func (s *Source) isMap(block markdown.Range) bool {
	return block.End > s.writtenMap.Start && block.Start < s.writtenMap.End ||
		strings.HasPrefix(s.Markdown.Slice(block), moreLead)
}

func (s *Source) startsSection(block int) bool {
	return len(markdown.Within(s.Markdown.Sections, s.Markdown.Blocks[block].Range)) > 0
}

// introduces reports whether a paragraph leads to the next block: it ends in a colon, is a bold label, or touches it.
func (s *Source) introduces(block int) bool {
	blocks := s.Markdown.Blocks
	if block+1 == len(blocks) || s.startsSection(block+1) || s.isMap(blocks[block+1].Range) {
		return false
	}
	isMarker := func(generated markdown.Range) bool {
		return blocks[block+1].Contains(generated.Start) || blocks[block+1].Contains(generated.End-1)
	}
	leads := announces(s.Markdown.Slice(blocks[block].Range)) || blocks[block].End == blocks[block+1].Start
	mayBeMarker := strings.HasPrefix(s.Markdown.Slice(blocks[block+1].Range), "<")
	return leads && (!mayBeMarker || !slices.ContainsFunc(s.GeneratedBlocks(), isMarker))
}

func announces(paragraph string) bool {
	paragraph = strings.TrimSpace(paragraph)
	plain := strings.TrimRight(paragraph, "*_")
	isLabel := strings.HasPrefix(paragraph, "**") && strings.Count(plain, "**") == 1 && plain != paragraph
	return isLabel || strings.HasSuffix(plain, ":") || strings.HasSuffix(plain, "：")
}

// GivesMeaning reports whether the text at an offset travels with other pieces, as a heading, a lead or a tag does.
func (s *Source) GivesMeaning(offset int) bool {
	at := s.pieceAt(offset)
	return s.Pieces[at].Kind == Tag || s.Pieces[at].Next > at+1
}

// pieceAt returns the index of the piece that holds an offset, or of the first one after it.
func (s *Source) pieceAt(offset int) int {
	index, _ := slices.BinarySearchFunc(s.Pieces, offset+1, func(p Piece, end int) int { return p.End - end })
	return index
}

// headingOf returns the nearest heading at or above a piece, or -1.
func (s *Source) headingOf(piece int) int {
	for piece >= 0 && s.Pieces[piece].Kind != Heading {
		piece = s.Pieces[piece].Parent
	}
	return piece
}

func (s *Source) sectionOf(piece int) markdown.Section {
	return s.Markdown.Sections[s.Markdown.SectionAt(s.Pieces[piece].Start)]
}
