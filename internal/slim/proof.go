package slim

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/markdown"
)

// prove checks the new texts as they are read afresh. Every piece must be in one of them, the same but for its links,
// and under the same headings, lead and table header as before.
func (l *layout) prove() error {
	found := map[pieceID]bool{}
	for _, source := range l.files {
		home := l.drafts[source]
		if to := l.byFile[source]; to != nil {
			if err := l.checkPlaceholders(to); err != nil {
				return err
			}
		}
		origins := map[int]pieceID{}
		for _, at := range home.written {
			is := home.after.id(home.after.pieceAt(at.start))
			if err := l.proveWritten(home, at, is, origins); err != nil {
				return err
			}
			origins[is.index] = at.pieceID
			// What stands above a piece was compared with it, and may be a heading that the destination had already.
			for id := at.pieceID; id.index >= 0; id = id.parent() {
				found[id] = true
			}
		}
		if home.after.Markdown.Partial {
			return fmt.Errorf("%s would nest too deeply, or have too many unmatched brackets for its links to be found; "+
				"choose a new file", source.Name())
		}
	}
	for _, source := range l.files {
		for i := range source.Pieces {
			if !found[source.id(i)] {
				return fmt.Errorf("%s would be in no file", source.id(i).place())
			}
		}
	}
	return nil
}

// proveWritten compares a piece with the one that is found where it was written.
func (l *layout) proveWritten(home *draft, was writtenPiece, is pieceID, origins map[int]pieceID) error {
	name := home.source.Name()
	if is.index == len(is.Pieces) || is.piece().Start != was.start {
		return fmt.Errorf("%s would run into the text before it in %s, which ends in an open code fence, comment or list; "+
			"close that, or choose a new file", was.place(), name)
	}
	if was.wording(l.lostImports(was.Source, was.piece().Range, home.source)) != is.wording(nil) {
		return fmt.Errorf("%s would read differently in %s; close any open code fence or comment in it, "+
			"or move it together with the text around it", was.place(), name)
	}
	if !sameContext(was.pieceID, is, origins) {
		return fmt.Errorf("%s would stand under another heading or introduction in %s; "+
			"move it together with the text around it, or to a new file", was.place(), name)
	}
	return l.proveReferences(home, was.pieceID, is)
}

// wording returns a piece's text without its links, which a move adjusts, and the blank lines after it.
func (id pieceID) wording(cuts []diag.Edit) string {
	for _, link := range markdown.Within(id.Markdown.Links, id.piece().Range) {
		cuts = append(cuts, diag.Edit{Start: link.Start, End: link.End})
	}
	return strings.TrimRight(replace(id.Markdown.Text, id.piece().Range, cuts), " \t\r\n")
}

func sameContext(was, is pieceID, origins map[int]pieceID) bool {
	above := is.piece().Parent
	if was.isNested() && !is.isNested() {
		// A blank line has come between a lead and the list that it touched.
		block := is.Markdown.Blocks[is.piece().block]
		above = is.pieceAt(block.Start) - 1
	}
	if (was.isNested() || is.isNested()) && origins[above] != was.parent() {
		return false
	}
	chain := is.headingsAbove(is.index)
	contexts := was.contexts(was.index)
	return slices.EqualFunc(chain, contexts[0], heading.readsLike) ||
		slices.EqualFunc(chain, contexts[1], heading.readsLike)
}

// isNested reports whether a piece belongs to a lead, a table header or a list item.
func (id pieceID) isNested() bool {
	return id.piece().Parent >= 0 && id.parent().piece().Kind != Heading
}

// proveReferences makes sure that no label meets another definition, or none.
func (l *layout) proveReferences(home *draft, was, is pieceID) error {
	meanings := map[string]bool{}
	for _, use := range markdown.Within(is.references, is.piece().Range) {
		meanings[strings.TrimSpace(is.Markdown.Slice(use.meaning))] = true
	}
	for _, use := range markdown.Within(was.references, was.piece().Range) {
		if meaning := strings.TrimSpace(l.adjusted(was.Source, use.meaning, home)); !meanings[meaning] {
			return fmt.Errorf("the link on line %d of %s would no longer lead to %s in %s, where its label means "+
				"something else; rename the label", was.Markdown.Line(use.Start), was.Name(), meaning, home.source.Name())
		}
	}
	return nil
}

func (id pieceID) place() string {
	return fmt.Sprintf("the text at line %d of %s", id.Markdown.Line(id.piece().Start), id.Name())
}
