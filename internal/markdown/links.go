package markdown

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// Parts returns the file and the fragment of a link's destination, decoded. Both are empty if the file cannot be,
// and for a query alone, which asks a site for another view.
func (l Link) Parts() (file, fragment string) {
	file, fragment, _ = strings.Cut(l.Target, "#")
	file, _, hasQuery := strings.Cut(file, "?")
	file, err := url.PathUnescape(file)
	if err != nil || file == "" && hasQuery {
		return "", ""
	}
	fragment, _ = url.PathUnescape(fragment)
	return file, fragment
}

// addInlines finds the links and the raw HTML beneath a node.
func (b *builder) addInlines(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Link:
			b.addLinkOrUse(node, node.Destination, node.Reference != nil)
		case *ast.Image:
			b.addLinkOrUse(node, node.Destination, node.Reference != nil)
		case *ast.RawHTML:
			if lines := node.Value.Indices(); len(lines) > 0 {
				b.addHTML(b.rangeOf(lines[0].Start, lines[len(lines)-1].Stop))
			}
		}
		b.addInlines(child)
	}
}

func (b *builder) addLinkOrUse(node ast.Node, destination text.SingleLineValue, isUse bool) {
	if !isUse {
		b.addLink(destination, Range{})
	} else if !destination.IsEmpty() {
		b.Uses = append(b.Uses, Use{Offset: b.base + node.Pos(), Definition: b.base + destination.Index().Start})
	}
}

func (b *builder) addLink(destination text.SingleLineValue, lines Range) {
	if !destination.IsEmpty() {
		written := b.rangeOf(destination.Index().Start, destination.Index().Stop)
		b.Links = append(b.Links, Link{Range: written, Target: destination.Value(b.source), Lines: lines})
	}
}

// addHTML finds the comments and the quoted href and src attributes of raw HTML. It returns the parts outside comments.
func (b *builder) addHTML(html Range) []Range {
	comments, unclosed := commentsIn(b.Text, html)
	if unclosed.Len() > 0 {
		comments = append(comments, unclosed)
	}
	b.Comments = append(b.Comments, comments...)
	parts := html.without(comments)
	for _, part := range parts {
		for _, opener := range [...]string{` href="`, ` href='`, ` src="`, ` src='`} {
			_, rest, found := strings.Cut(b.Slice(part), opener)
			for ; found; _, rest, found = strings.Cut(rest, opener) {
				if length := strings.IndexByte(rest, opener[len(opener)-1]); length > 0 {
					written := Range{Start: part.End - len(rest), End: part.End - len(rest) + length}
					b.Links = append(b.Links, Link{Range: written, Target: rest[:length]})
				}
			}
		}
	}
	return parts
}

// commentsIn returns the closed comments of raw HTML, and the one that runs to its end, if any.
func commentsIn(text string, html Range) (closed []Range, unclosed Range) {
	for rest := text[html.Start:html.End]; ; {
		_, inside, opened := strings.Cut(rest, commentOpen)
		if !opened {
			return closed, Range{}
		}
		start := html.End - len(inside) - len(commentOpen)
		_, after, ok := strings.Cut(inside, commentClose)
		if !ok {
			return closed, Range{Start: start, End: html.End}
		}
		closed = append(closed, Range{Start: start, End: html.End - len(after)})
		rest = after
	}
}
