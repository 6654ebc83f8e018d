package slim

import (
	"slices"
	"strings"

	"rulekeeper/internal/parallel"
	"rulekeeper/internal/rules"
)

// moreLead opens the comment that says where the rest of a rule went.
const moreLead = "<!-- More is in "

// layout is the text of every file after a plan.
type layout struct {
	*placement
	drafts map[*Source]*draft
	// anchors holds the new place of each heading by its old one. The first of the two layouts has none.
	anchors map[anchor]anchor
}

// layOut writes the files twice, because a link to a heading can be written only once that heading has its anchor.
func (p *placement) layOut() *layout {
	first := p.layOutWith(nil)
	first.parse(first)
	final := p.layOutWith(first.findAnchors())
	final.parse(first)
	return final
}

// parse reads each file as it has been written, unless an earlier layout has read the same text.
func (l *layout) parse(earlier *layout) {
	parallel.Each(l.files, func(source *Source) {
		home := l.drafts[source]
		home.after = earlier.drafts[source].after
		if home.after == nil || home.after.Markdown.Text != home.String() {
			home.after = source.parse(source.Path, home.String(), source.File)
		}
	})
}

func (p *placement) layOutWith(anchors map[anchor]anchor) *layout {
	l := &layout{placement: p, drafts: map[*Source]*draft{}, anchors: anchors}
	for _, source := range p.files {
		l.drafts[source] = l.openDraft(source)
	}
	for _, source := range p.files {
		l.writeOwn(source)
	}
	for _, source := range p.files {
		for i := range source.Pieces {
			l.writeMoved(source.id(i))
		}
	}
	for _, source := range p.files {
		home := l.drafts[source]
		l.enclose(home, nil)
		home.flush(&home.definitions)
		isText := func(at writtenPiece) bool { return !strings.HasPrefix(at.text(), moreLead) }
		fed := l.fedBy(source)
		if !slices.ContainsFunc(home.written, isText) && len(home.added) == 0 && len(source.Pieces) > 0 {
			home.isEmptied = true
			home.paragraph(emptiedText(source, fed))
		} else if l.whole && fed != "" && l.isCitedRule(source) {
			home.paragraph(moreLead + fed + ". -->") // Only who opens the file pays for it.
		}
	}
	return l
}

// fedBy lists the files that get text from a source.
func (l *layout) fedBy(source *Source) string {
	var names []string
	for _, to := range l.destinations {
		if l.feeds(source, to.Source) {
			names = append(names, "`"+source.fromBase(to.name)+"`")
		}
	}
	return strings.Join(names, ", ")
}

// emptiedText returns what stands in a file that has lost all its text. In a rule it is a comment, which is free.
func emptiedText(source *Source, fed string) string {
	text := "Moved to " + fed + "."
	if _, isRule := rules.HomeOf(source.name); isRule {
		return "<!-- " + text + " -->"
	}
	return text
}

// openDraft starts a file with all that precedes its first piece.
func (l *layout) openDraft(source *Source) *draft {
	text := source.head()
	home := &draft{source: source, ending: source.ending, starts: map[pieceID]int{}, added: map[string]bool{}}
	to := l.byFile[source]
	if to == nil {
		home.WriteString(text)
		return home
	}
	if to.inPlace {
		text = source.repairedHead()
	}
	first := to.From[0]
	if !strings.Contains(source.Markdown.Text, "\n") {
		home.ending = first.ending
	}
	home.WriteString(withKeys(text, to.keys, home.ending))
	if to.Document && to.Skill == nil && text == "" && len(source.Pieces) == 0 {
		name := strings.ReplaceAll(first.fromBase(first.Path), "`", "'")
		home.paragraph("> Moved here from `" + name + "`. Search this file for what you need; do not read it whole.")
	}
	return home
}

// writeOwn writes what a file keeps, and what stands in for the pieces that leave.
func (l *layout) writeOwn(source *Source) {
	home := l.drafts[source]
	for i, piece := range source.Pieces {
		id := source.id(i)
		if l.remains[id] {
			l.write(home, id)
			if piece.Kind == Heading {
				home.open = source.headingsAbove(i)
			}
		} else {
			for _, sign := range l.lastingImports(id) {
				home.isNew(sign.written)
				home.notes = append(home.notes, sign.written)
			}
		}
		if l.pointers[id] {
			note := source.pointer(l.targets[id], source.headingOf(i) == i)
			home.isNew(note)
			home.notes = append(home.notes, note)
		}
	}
	home.flush(&home.notes)
}

// writeMoved writes a piece that leaves its file, after those of its ancestors that its destination lacks.
func (l *layout) writeMoved(id pieceID) {
	to := l.targets[id]
	if to == nil {
		return
	}
	home := l.drafts[to.Source]
	l.enter(home, id)
	var missing []pieceID
	for ; id.index >= 0 && id.piece().Kind != Heading; id = id.parent() {
		if _, written := home.starts[id]; !written {
			missing = append(missing, id)
		}
	}
	for _, next := range slices.Backward(missing) {
		l.write(home, next)
	}
}

// write appends one piece, with its links adjusted.
func (l *layout) write(home *draft, id pieceID) {
	piece := id.piece()
	if id.Source != home.source && piece.Kind != Tag {
		l.enclose(home, id.enclosures())
	}
	if piece.Parent < 0 || piece.Kind == Heading || id.parent().piece().Kind == Heading {
		if home.last.Source != id.Source || home.last.piece().block != piece.block {
			home.flush(&home.notes)
		}
	}
	if piece.Kind == Heading || piece.Kind == Map {
		home.flush(&home.definitions)
	}
	opensFile := id.index == 0 && id.Source == home.source
	if home.last != id.id(id.index-1) && !opensFile {
		home.join(id)
	}
	home.written = append(home.written, writtenPiece{pieceID: id, start: home.Len()})
	if _, written := home.starts[id]; !written {
		home.starts[id] = home.Len()
	}
	home.WriteString(l.adjusted(id.Source, piece.Range, home))
	home.last = id
	l.copyDefinitions(id.Source, piece.Range, home)
}
