package markdown

import (
	"slices"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Past these limits goldmark's time would grow with the square of the input.
const (
	maxOpenBlocks     = 64   // a level of a list takes two
	maxUnmatched      = 400  // brackets, backticks and tags in one paragraph that turn out to be text
	maxParagraphLines = 1000 // a longer one is parsed in pieces
)

var grammar struct {
	once       sync.Once
	parser     parser.Parser
	builderKey parser.ContextKey
}

// buildGrammar is CommonMark with limits. goldmark's table extension is left out because importing it
// brings the HTML renderer's start-up cost to every run of the hook.
func buildGrammar() {
	grammar.builderKey = parser.NewContextKey()
	grammar.parser = newParser(headingsOnly{unmatchedLimit{parser.NewEmphasisParser()}}, paragraphSplitter{})
}

func newParser(emphasis parser.InlineParser, paragraphs parser.ParagraphTransformer) parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(),
			parser.NewThematicBreakParser(),
			depthLimit{parser.NewListParser()},
			parser.NewListItemParser(),
			parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			fenceWatch{parser.NewFencedCodeBlockParser()},
			depthLimit{parser.NewBlockquoteParser()},
			parser.NewHTMLBlockParser(),
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			unmatchedLimit{codeSpanWatch{parser.NewCodeSpanParser()}},
			unmatchedLimit{parser.NewLinkParser()},
			unmatchedLimit{parser.NewAutoLinkParser()},
			unmatchedLimit{parser.NewRawHTMLParser()},
			emphasis,
		)...),
		parser.WithParagraphTransformers(inOrder(paragraphs)...),
	)
}

func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	ranked := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		ranked[i] = util.Prioritized(value, i)
	}
	return ranked
}

func builderOf(context parser.Context) *builder { return context.Get(grammar.builderKey).(*builder) }

type depthLimit struct{ parser.BlockParser }

func (p depthLimit) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if len(context.OpenedBlocks()) >= maxOpenBlocks {
		builderOf(context).Partial = true
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// fenceWatch notes the closing line of a fence, which the tree does not keep.
type fenceWatch struct{ parser.BlockParser }

func (p fenceWatch) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, context)
	if state == parser.Close {
		builderOf(context).fenceClosers[node] = line.Start
	}
	return state
}

// codeSpanWatch notes a code span with its backticks, which the tree does not keep.
type codeSpanWatch struct{ parser.InlineParser }

func (p codeSpanWatch) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	_, before := reader.Position()
	node := p.InlineParser.Parse(block, reader, context)
	if span, ok := node.(*ast.CodeSpan); ok {
		b := builderOf(context)
		_, after := reader.Position()
		b.CodeSpans = append(b.CodeSpans, CodeSpan{Range{b.base + before.Start, b.base + after.Start}, span.Value.Value(b.source)})
	}
	return node
}

// unmatchedLimit gives up on a block after too many openers, each of which may scan the rest of it.
type unmatchedLimit struct{ parser.InlineParser }

func (p unmatchedLimit) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	b := builderOf(context)
	if b.inlineBlock != block {
		b.inlineBlock, b.unmatched = block, 0
	}
	if b.unmatched > maxUnmatched {
		b.Partial = true
		return nil
	}
	trigger := reader.Peek()
	node := p.InlineParser.Parse(block, reader, context)
	switch node.(type) {
	case *ast.Link, *ast.Image, *ast.RawHTML:
		if trigger == ']' || trigger == '<' {
			b.unmatched-- // its "[" was counted, or its "<" as a failed autolink
		}
	case *ast.CodeSpan, *ast.AutoLink:
	default:
		b.unmatched++
	}
	return node
}

func (p unmatchedLimit) CloseBlock(block ast.Node, reader text.Reader, context parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, reader, context)
	}
}

// headingsOnly saves the work of parsing emphasis where no title needs it.
type headingsOnly struct{ parser.InlineParser }

func (p headingsOnly) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	if block.Kind() != ast.KindHeading {
		return nil
	}
	return p.InlineParser.Parse(block, reader, context)
}

// paragraphSplitter finds link definitions and tables. Each row becomes a paragraph of its own,
// so that a stray backtick does not pair with one in the next row.
type paragraphSplitter struct{}

func (paragraphSplitter) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	b, lines := builderOf(context), paragraph.Source()
	header := b.findTable(lines)
	if header == len(lines) && len(lines) <= maxParagraphLines {
		findDefinitions(paragraph, reader, context)
		return
	}
	insert := func(lines []text.Segment) *ast.Paragraph {
		piece := ast.NewParagraph()
		piece.SetSource(lines)
		paragraph.Parent().InsertBefore(paragraph, piece)
		return piece
	}
	for piece := range slices.Chunk(lines[:header], maxParagraphLines) {
		findDefinitions(insert(piece), reader, context)
	}
	for row := range slices.Chunk(lines[header:], 1) {
		insert(row)
	}
	paragraph.Parent().RemoveChild(paragraph)
}

func findDefinitions(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	if lines := paragraph.Source(); len(lines) > 0 && reader.Source()[lines[0].Start] == '[' {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}
