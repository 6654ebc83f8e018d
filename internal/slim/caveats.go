package slim

import (
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
)

// A caveat is a few words at the top of a section that limit all the rest of it, such as "Deprecated". It travels with
// the heading.
const (
	caveatPlaces  = 3   // pieces after the heading
	longestCaveat = 400 // bytes
)

// findCaveats counts for each heading the pieces up to its last caveat, which may refer to those before it. It looks
// only above subsections, and at the very top of a section without any.
func (s *Source) findCaveats() {
	for heading, parent := range s.Pieces {
		if parent.Kind != Heading {
			continue
		}
		places := caveatPlaces
		if section := s.sectionOf(heading); section.OwnEnd == section.End {
			places = 1
		}
		for i := heading + 1; places > 0 && i+1 < parent.Next; i++ {
			piece := s.Pieces[i]
			if piece.Kind == Tag {
				continue
			}
			places--
			if piece.Kind != Block && piece.Kind != Item || piece.Next > i+1 || piece.Len() > longestCaveat {
				break
			}
			leadsToTags := s.Pieces[i+1].Kind == Tag && announces(s.id(i).text())
			if s.readsAsCaveat(piece) && !leadsToTags {
				s.Pieces[heading].caveats = i - heading
			}
		}
	}
}

func (s *Source) readsAsCaveat(piece Piece) bool {
	text := strings.ToLower(s.Markdown.Slice(piece.Range))
	isProse := s.Markdown.Blocks[piece.block].Paragraph || s.isQuote(piece.Range) ||
		strings.HasPrefix(strings.TrimLeft(text, "-* "), "status")
	words := phrase.LowerWords(text)
	isLimit := len(words) > 1 && words[len(words)-1] == "only" && (len(words) == 2 || phrase.Setting.InLower(text))
	return isProse && (isLimit || hasCaveatWord(text))
}

// hasCaveatWord does not count one in a ban, such as "Never call deprecated code", which is an order like any other.
func hasCaveatWord(lower string) bool {
	at, _ := phrase.Caveat.Find(lower)
	if at < 0 {
		return false
	}
	clause := lower[strings.LastIndexAny(lower[:at], ".:;!")+1 : at]
	return !phrase.Forbidding.InLower(strings.TrimLeftFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// caveats returns those of a heading.
func (id pieceID) caveats() []pieceID {
	if id.index < 0 {
		return nil
	}
	var found []pieceID
	for i := range id.piece().caveats {
		if next := id.id(id.index + 1 + i); next.piece().Kind != Tag {
			found = append(found, next)
		}
	}
	return found
}

func hasSameText(a, b pieceID) bool {
	return strings.TrimSpace(a.text()) == strings.TrimSpace(b.text())
}
