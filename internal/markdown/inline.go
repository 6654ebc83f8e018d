package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// inlines is the second phase of parsing, which looks inside some of the blocks.
type inlines struct {
	*blockTree
	blocks []ast.Node

	gaveUp    bool
	current   ast.Node // the block whose unmatched openers are being counted
	unmatched int
}

// add queues lines for parsing. They get a new node, because the tree of the blocks is shared.
func (n *inlines) add(lines []text.Segment) ast.Node {
	block := ast.NewParagraph()
	block.SetSource(lines)
	n.blocks = append(n.blocks, block)
	return block
}

func (n *inlines) parse() {
	if len(n.blocks) == 0 {
		return
	}
	context := parser.NewContext()
	context.Set(grammar.stateKey, n)
	for _, definition := range n.definitions {
		context.AddLinkDefinition(definition)
	}
	grammar.inlines.Parse(n.source, parser.WithContext(context))
}

// appendRuns adds the runs of text among a node's children, and then those inside them. An image has none.
func (n *inlines) appendRuns(runs []Range, parent ast.Node) []Range {
	first := len(runs)
	for child := range parent.Children() {
		plain, ok := child.(*ast.Text)
		if !ok || plain.Value.IsOwned() {
			continue
		}
		run := n.rangeOf(plain.Value.Index().Start, plain.Value.Index().Stop)
		if last := len(runs) - 1; last >= first && runs[last].End == run.Start {
			runs[last].End = run.End
		} else {
			runs = append(runs, run)
		}
	}
	for child := range parent.Children() {
		if child.HasChildren() && child.Kind() != ast.KindImage {
			runs = n.appendRuns(runs, child)
		}
	}
	return runs
}

// writePlain writes a node's text without its markup.
func (n *inlines) writePlain(plain *strings.Builder, parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			plain.WriteString(node.Value.Value(n.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.CodeSpan:
			plain.WriteString(node.Value.Value(n.source))
		case *ast.AutoLink:
			plain.WriteString(node.Label.Value(n.source))
		case *ast.RawHTML:
			// In an instruction's title, <name> is far more often a placeholder than a tag.
			if html := node.Value.Str(n.source); !strings.HasPrefix(html, commentOpen) {
				plain.WriteString(strings.Join(strings.Fields(html), " "))
			}
		default:
			n.writePlain(plain, node)
		}
	}
}
