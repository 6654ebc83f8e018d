package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

func (b *builder) addInlines(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Link:
			b.addLinkOrUse(node, InlineLink, node.Destination, node.Reference)
		case *ast.Image:
			b.addLinkOrUse(node, Image, node.Destination, node.Reference)
		case *ast.RawHTML:
			if lines := node.Value.Indices(); len(lines) > 0 {
				b.addHTML(Range{b.base + lines[0].Start, b.base + lines[len(lines)-1].Stop})
			}
		}
		b.addInlines(child)
	}
}

func (b *builder) addLinkOrUse(node ast.Node, kind LinkKind, destination text.SingleLineValue, reference *ast.ReferenceLink) {
	if reference == nil {
		b.addLink(Link{Kind: kind}, destination)
	} else if !destination.IsEmpty() {
		b.Uses = append(b.Uses, Use{Offset: b.base + node.Pos(), Definition: b.base + destination.Index().Start})
	}
}

func (b *builder) addLink(link Link, destination text.SingleLineValue) {
	if destination.IsEmpty() {
		return
	}
	written := destination.Index()
	link.Range, link.Target = Range{b.base + written.Start, b.base + written.Stop}, destination.Value(b.source)
	b.Links = append(b.Links, link)
}

// addHTML finds the comments and the quoted href and src attributes of raw HTML.
func (b *builder) addHTML(html Range) {
	for at := html.Start; at < html.End; at++ {
		rest := b.Text[at:html.End]
		switch {
		case strings.HasPrefix(rest, "<!--"):
			comment := Range{at, html.End}
			if closer := strings.Index(rest[2:], "-->"); closer >= 0 {
				comment.End = at + 2 + closer + len("-->")
			}
			b.Comments = append(b.Comments, comment)
			at = comment.End - 1
		case (rest[0] == '"' || rest[0] == '\'') && endsWithLinkAttribute(b.Text[html.Start:at]):
			if length := strings.IndexByte(rest[1:], rest[0]); length > 0 {
				b.Links = append(b.Links, Link{Range: Range{at + 1, at + 1 + length}, Target: rest[1 : 1+length], Kind: HTMLLink})
				at += 1 + length
			}
		}
	}
}

func endsWithLinkAttribute(html string) bool {
	return strings.HasSuffix(html, " href=") || strings.HasSuffix(html, " src=")
}

func (b *builder) writePlain(plain *strings.Builder, parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			plain.WriteString(node.Value.Value(b.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.CodeSpan:
			plain.WriteString(node.Value.Value(b.source))
		case *ast.AutoLink:
			plain.WriteString(node.Label.Value(b.source))
		case *ast.RawHTML:
			// In an instruction's title, <name> is far more often a placeholder than a tag.
			if html := node.Value.Str(b.source); !strings.HasPrefix(html, "<!--") {
				plain.WriteString(strings.Join(strings.Fields(html), " "))
			}
		default:
			b.writePlain(plain, node)
		}
	}
}
