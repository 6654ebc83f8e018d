package slim

import (
	"path/filepath"
	"slices"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

// heading is a heading of a source. With the index -1 it is one of ours, which names the source.
type heading struct {
	pieceID
	level int
	title string
}

// headingsAbove returns the headings at and above a piece, the outermost first.
func (s *Source) headingsAbove(piece int) []heading {
	var chain []heading
	for piece = s.headingOf(piece); piece >= 0; piece = s.Pieces[piece].Parent {
		section := s.sectionOf(piece)
		chain = append(chain, heading{pieceID: s.id(piece), level: section.Level, title: section.Title})
	}
	slices.Reverse(chain)
	return chain
}

// contexts returns the chains of headings under which a piece means what it does in its source, the shorter first.
// The longer starts at level 1, and so can follow any text.
func (s *Source) contexts(piece int) [2][]heading {
	chain := s.headingsAbove(piece)
	if len(chain) == 0 || chain[0].level > 1 {
		origin := heading{pieceID: s.id(-1), level: 1, title: "From " + display.Line(filepath.Base(s.Path))}
		return [2][]heading{chain, append([]heading{origin}, chain...)}
	}
	if chain[0].index != piece && s.namesProject(chain[0].index) {
		return [2][]heading{chain[1:], chain}
	}
	return [2][]heading{chain, chain}
}

// namesProject reports whether a heading is the one title of a project's main file, which says nothing about a part.
func (s *Source) namesProject(piece int) bool {
	if !s.isMain() || s.loadsOnDemand() || s.Pieces[piece].Kind != Heading {
		return false
	}
	own := s.Markdown.Sections[s.Markdown.SectionAt(s.Pieces[piece].Start)]
	if own.Level == 1 && slices.Contains(rules.MainNames, own.Title) {
		return true
	}
	first := s.Markdown.Sections[0]
	return first.Level == 1 && first.Start == s.Pieces[piece].Start && first.End == len(s.Markdown.Text)
}

func (s *Source) isMain() bool { return slices.Contains(rules.MainNames, filepath.Base(s.name)) }

func (h heading) readsLike(other heading) bool {
	return h.level == other.level && h.title == other.title
}

// enter writes the headings that put a piece in its context. A piece that is a heading is the last of them.
func (l *layout) enter(home *draft, id pieceID) {
	for _, wanted := range id.contexts(id.index) {
		shared := sharedHeadings(home.open, wanted, id.piece().Kind == Heading)
		if shared < 0 {
			continue
		}
		for i, reused := range wanted[:shared] {
			home.starts[reused.pieceID] = home.starts[home.open[i].pieceID]
		}
		for _, next := range wanted[shared:] {
			if next.index < 0 {
				l.enclose(home, nil)
				home.paragraph("# " + next.title)
				continue
			}
			l.write(home, next.pieceID)
			for _, caveat := range next.caveats() {
				l.write(home, caveat)
			}
		}
		home.open = wanted
		return
	}
}

// sharedHeadings returns how many of the wanted headings are open already, such that writing the others closes every
// further open one. It returns -1 if a foreign heading would stay above them.
func sharedHeadings(open, wanted []heading, writeLast bool) int {
	shared := 0
	for shared < min(len(open), len(wanted)) && open[shared].readsLike(wanted[shared]) {
		if open[shared].Source == wanted[shared].Source && open[shared].index != wanted[shared].index {
			break // One file has two sections of this name.
		}
		if !slices.EqualFunc(open[shared].caveats(), wanted[shared].caveats(), hasSameText) {
			break
		}
		shared++
	}
	if writeLast {
		shared = min(shared, len(wanted)-1)
	}
	for shared >= 0 && shared < len(open) && (shared == len(wanted) || open[shared].level < wanted[shared].level) {
		shared--
	}
	return shared
}
