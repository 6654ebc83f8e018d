package slim

import (
	"strings"

	"rulekeeper/internal/phrase"
)

// A caveat is a few words at the top of a section that limit all the rest of it, such as "Deprecated". It travels with
// the heading.
const (
	caveatPlaces  = 3   // pieces after the heading
	longestCaveat = 400 // bytes
)

// findCaveats looks only above subsections, and at the very top of a section without any.
func (s *Source) findCaveats() {
	for i, piece := range s.Pieces {
		if piece.Parent < 0 || i-piece.Parent > caveatPlaces || piece.Next > i+1 || piece.Len() > longestCaveat {
			continue
		}
		parent := s.Pieces[piece.Parent]
		if parent.Kind != Heading || parent.Next == i+1 {
			continue
		}
		section := s.sectionOf(piece.Parent)
		isProse := piece.Kind == Block && (s.Markdown.Blocks[piece.block].Paragraph || s.isQuote(piece.Range))
		text := strings.ToLower(s.Markdown.Slice(piece.Range))
		if section.OwnEnd < section.End {
			isProse = isProse || piece.Kind == Item && strings.Contains(text, "status")
		} else if i > piece.Parent+1 {
			continue
		}
		s.Pieces[i].isCaveat = isProse && (phrase.Caveat.InLower(text) || endsInOnly(text))
	}
}

// endsInOnly reports whether a text is one short sentence such as "Windows only."
func endsInOnly(lower string) bool {
	const longest = 80
	return len(lower) <= longest && strings.HasSuffix(strings.TrimRight(lower, " \r\n.!*_"), " only")
}

// caveats returns those of a heading.
func (id pieceID) caveats() []pieceID {
	var found []pieceID
	for i := id.index + 1; id.index >= 0 && i < min(id.piece().Next, id.index+1+caveatPlaces); i++ {
		if piece := id.Pieces[i]; piece.isCaveat && piece.Parent == id.index {
			found = append(found, id.id(i))
		}
	}
	return found
}

func hasSameText(a, b pieceID) bool {
	return strings.TrimSpace(a.text()) == strings.TrimSpace(b.text())
}
