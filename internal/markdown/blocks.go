package markdown

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// blockTree is a text after the first phase of parsing, which finds the blocks and does not look inside them.
// It takes a quarter of the time, and is all that loading a file needs. It is safe for concurrent use.
type blockTree struct {
	Source
	commentBlocks []CommentBlock

	base   int    // where the body begins; goldmark's offsets count from here
	source []byte // the body

	root         ast.Node
	definitions  []parser.LinkDefinition
	fenceClosers map[ast.Node]int
	tooDeep      bool
}

func parseBlocks(text string, bodyOffset int) *blockTree {
	b := &blockTree{
		Source:       Source{Text: text, lineStarts: lineStarts(text)},
		base:         bodyOffset,
		source:       util.StringToReadOnlyBytes(text[bodyOffset:]),
		fenceClosers: map[ast.Node]int{},
	}
	grammar.once.Do(buildGrammar)
	context := parser.NewContext()
	context.Set(grammar.stateKey, b)
	b.root = grammar.blocks.Parse(b.source, parser.WithContext(context))
	b.definitions = context.LinkDefinitions()
	return b
}

// rangeOf turns two of goldmark's offsets into a Range.
func (b *blockTree) rangeOf(start, end int) Range {
	return Range{Start: b.base + start, End: b.base + end}
}

func (b *blockTree) span(lines []text.Segment) Range {
	return b.rangeOf(lines[0].Start, lines[len(lines)-1].Stop)
}

// leaves yields the paragraphs, headings and HTML blocks, with their lines.
func (b *blockTree) leaves() iter.Seq2[ast.Node, []text.Segment] {
	return func(yield func(ast.Node, []text.Segment) bool) {
		_ = ast.Walk(b.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			lines := node.(ast.BlockNode).Source()
			if html, ok := node.(*ast.HTMLBlock); ok {
				lines = html.Value.Segments()
			}
			if entering && len(lines) > 0 && !yield(node, lines) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

// CommentBlock is a block that begins with a closed comment. It ends with the line that closes the comment.
type CommentBlock struct {
	Range
	Comments []Range // the closed ones, with their delimiters
	Nested   bool    // in a list or a quote
}

// Rest returns the parts of the block that are not comments.
func (c CommentBlock) Rest() []Range { return c.without(c.Comments) }

func (b *blockTree) commentBlock(node ast.Node) (CommentBlock, bool) {
	html, ok := node.(*ast.HTMLBlock)
	if !ok || html.HTMLBlockKind != ast.HTMLBlockKind2 {
		return CommentBlock{}, false
	}
	block := CommentBlock{Range: b.span(html.Value.Segments()), Nested: node.Parent().Kind() != ast.KindDocument}
	block.Comments, _ = commentsIn(b.Text, block.Range)
	return block, strings.Contains(b.Slice(block.Range), commentClose)
}

// Text is the text of one block, as a reader sees it.
type Text struct {
	Runs      []Range // the runs of plain text, which any markup and any line break ends
	ItemLines []Range // its lines as they are written, if it is a paragraph of a list item
}

func (b *blockTree) textAround(offsets []int) []Text {
	var texts []Text
	found := &inlines{blockTree: b}
	var owners []int // for each of found.blocks, its index in texts
	for node, lines := range b.leaves() {
		extent := b.span(lines)
		if next := sort.SearchInts(offsets, extent.Start); next == len(offsets) || offsets[next] >= extent.End {
			continue
		}
		var around Text
		if block, ok := b.commentBlock(node); ok {
			around.Runs = block.Rest()
		} else if node.Kind() != ast.KindHTMLBlock {
			for piece := range slices.Chunk(lines, maxParagraphLines) {
				found.add(piece)
				owners = append(owners, len(texts))
			}
		}
		if node.Kind() == ast.KindParagraph && node.Parent().Kind() == ast.KindListItem {
			for _, line := range lines {
				around.ItemLines = append(around.ItemLines, b.rangeOf(line.Start, line.Stop))
			}
		}
		texts = append(texts, around)
	}
	found.parse()
	for i, block := range found.blocks {
		texts[owners[i]].Runs = found.appendRuns(texts[owners[i]].Runs, block)
	}
	return texts
}
