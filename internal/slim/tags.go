package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
)

// Enclosure is some blocks between two tags, such as <important if="you add a route"> and </important>. The opening tag
// may say what the text is or when it holds, so every part of the text takes a copy of both along.
type Enclosure struct {
	markdown.Range
	Opening markdown.Range // its line, with the <summary> that follows it

	source *Source
	outer  *Enclosure
}

// findEnclosures returns the lines of their tags, sorted.
func (s *Source) findEnclosures() (tags []markdown.Range) {
	d := s.Markdown
	for _, pair := range d.TagPairs() {
		if !s.encloses(pair) {
			continue
		}
		opening := s.openingOf(pair)
		closing := d.LineAt(pair.Close)
		if strings.TrimSpace(d.Text[opening.End:closing.Start]) == "" {
			continue // With no text to follow, the tags move by themselves.
		}
		whole := markdown.Range{Start: opening.Start, End: closing.End}
		s.Enclosures = append(s.Enclosures, Enclosure{Range: whole, Opening: opening, source: s})
		tags = append(tags, opening, closing)
	}
	order.Sort(s.Enclosures, func(a, b Enclosure) int { return a.Start - b.Start })
	order.Sort(tags, func(a, b markdown.Range) int { return a.Start - b.Start })
	for i := range s.Enclosures {
		s.Enclosures[i].outer = innermost(s.Enclosures[:i], s.Enclosures[i].Start)
	}
	return tags
}

// encloses reports whether a pair of tags lies around blocks, and is not a generator's.
func (s *Source) encloses(pair markdown.TagPair) bool {
	d := s.Markdown
	block, _ := markdown.At(d.Blocks, pair.Open)
	isMarker := func(generated markdown.Range) bool { return generated.Start == pair.Open }
	indent := d.Text[d.LineAt(pair.Close).Start:pair.Close]
	mayBeCode := len(indent) > 3 || strings.Trim(indent, " ") != "" // once it is copied out of its list
	return !mayBeCode && !block.Contains(pair.Close) &&
		!strings.HasPrefix(d.Text[pair.Open:], "<summary") && !slices.ContainsFunc(s.GeneratedBlocks(), isMarker)
}

func (s *Source) openingOf(pair markdown.TagPair) markdown.Range {
	d := s.Markdown
	opening := markdown.Range{Start: pair.Open, End: d.LineAt(pair.Open).End}
	if inside := d.Text[opening.End:pair.Close]; strings.HasPrefix(strings.TrimSpace(inside), "<summary") {
		opening.End = d.LineAt(opening.End + strings.Index(inside, "</summary>")).End
	}
	return opening
}

// EnclosureAt returns the innermost one around an offset, or nil.
func (s *Source) EnclosureAt(offset int) *Enclosure { return innermost(s.Enclosures, offset) }

func innermost(all []Enclosure, offset int) *Enclosure {
	opened := markdown.Within(all, markdown.Range{End: offset + 1})
	if len(opened) == 0 {
		return nil
	}
	found := &opened[len(opened)-1]
	for found != nil && !found.Contains(offset) {
		found = found.outer
	}
	return found
}

// enclosures returns those around a piece, the outermost first.
func (id pieceID) enclosures() []*Enclosure {
	var around []*Enclosure
	for found := id.EnclosureAt(id.piece().Start); found != nil; found = found.outer {
		around = append(around, found)
	}
	slices.Reverse(around)
	return around
}

// ends returns the pieces that are the two tags.
func (e *Enclosure) ends() (opening, closing pieceID) {
	return e.source.id(e.source.pieceAt(e.Start)), e.source.id(e.source.pieceAt(e.End - 1))
}

// cutOutTags gives each tag of an Enclosure a piece of its own. To Markdown, one that touches text is a part of that.
func (s *Source) cutOutTags() {
	tags := s.findEnclosures()
	if len(tags) == 0 {
		return
	}
	var pieces []Piece
	successors := make([]int, len(s.Pieces)) // the piece that takes over each one's children
	at := 0
	for i, piece := range s.Pieces {
		if piece.Parent >= 0 {
			piece.Parent = successors[piece.Parent]
		}
		successors[i] = piece.Parent
		addUpTo := func(end int) {
			piece.Start = max(piece.Start, at)
			if piece.Start < end && strings.TrimSpace(s.Markdown.Text[piece.Start:end]) != "" {
				successors[i] = len(pieces)
				pieces = append(pieces, piece)
			}
		}
		for _, tag := range markdown.Within(tags, piece.Range) {
			addUpTo(tag.Start)
			pieces = append(pieces, Piece{Range: tag, Kind: Tag, Parent: -1, block: piece.block})
			at = tag.End
		}
		addUpTo(piece.End)
	}
	s.Pieces = pieces
	s.tile()
	for i := range slices.Backward(s.Enclosures) {
		s.introduce(s.Enclosures[i].ends())
	}
}

// introduce makes the paragraph that leads to a tag the parent of what the tags hold, up to the first heading.
func (s *Source) introduce(opening, closing pieceID) {
	lead := opening.index - 1
	if lead < 0 {
		return
	}
	above := &s.Pieces[lead]
	if above.Kind == Block && s.Markdown.Blocks[above.block].Paragraph && announces(s.id(lead).text()) {
		above.Kind = Lead // The tag touched it.
	}
	for i := opening.index + 1; above.Kind == Lead && i < closing.index && s.Pieces[i].Kind != Heading; i++ {
		if piece := &s.Pieces[i]; piece.Kind != Tag && piece.Kind != Map && piece.Parent < lead {
			piece.Parent = lead
		}
	}
}

// dropEmptyTags takes out of a file the tags that nothing is left between.
func (p *placement) dropEmptyTags(source *Source) {
	for i := range slices.Backward(source.Enclosures) {
		opening, closing := source.Enclosures[i].ends()
		isEmptied := true
		for id := source.id(opening.index + 1); isEmptied && id != closing; id.index++ {
			isEmptied = !p.remains[id] && !p.pointers[id] && len(p.lastingImports(id)) == 0
		}
		if isEmptied {
			delete(p.remains, opening)
			delete(p.remains, closing)
		}
	}
}

// enclose closes and opens tags at the end of a file, until those of some enclosures are open.
func (l *layout) enclose(home *draft, wanted []*Enclosure) {
	shared := 0
	for shared < min(len(home.tags), len(wanted)) && home.tags[shared] == wanted[shared] {
		shared++
	}
	for _, open := range slices.Backward(home.tags[shared:]) {
		_, closing := open.ends()
		l.write(home, closing)
	}
	for _, missing := range wanted[shared:] {
		opening, _ := missing.ends()
		l.write(home, opening)
	}
	home.tags = wanted
}

// keepTagsTogether is for the pairs that are no Enclosure, such as a generator's markers. It leaves both in their file,
// unless they go to one place. Without its closing tag, the opening one would take in all the text after it.
func (p *placement) keepTagsTogether(source *Source) {
	pairs := source.Markdown.TagPairs()
	for _, block := range source.GeneratedBlocks() {
		pairs = append(pairs, markdown.TagPair{Open: block.Start, Close: block.End - 1})
	}
	for _, pair := range pairs {
		opening := source.id(source.pieceAt(pair.Open))
		closing := source.id(source.pieceAt(pair.Close))
		if p.placeOf(opening) != p.placeOf(closing) {
			delete(p.targets, opening)
			delete(p.targets, closing)
		}
	}
}

// placeOf returns where a piece goes, or nil if it stays. A lead goes with what it introduces.
func (p *placement) placeOf(id pieceID) *Destination {
	for id.piece().Next > id.index+1 && !id.piece().Movable() {
		id.index++
	}
	return p.targets[id]
}
