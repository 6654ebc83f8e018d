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

// grammar is CommonMark with limits, in its two phases. goldmark's table extension is left out because importing it
// brings the HTML renderer's start-up cost to every run of the hook.
var grammar struct {
	once            sync.Once
	blocks, inlines parser.Parser
	stateKey        parser.ContextKey // leads to the *blockTree or the *inlines that a phase fills
}

func buildGrammar() {
	grammar.stateKey = parser.NewContextKey()
	grammar.blocks = parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(),
			parser.NewThematicBreakParser(),
			depthLimit{BlockParser: parser.NewListParser()},
			parser.NewListItemParser(),
			parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			fenceWatch{BlockParser: parser.NewFencedCodeBlockParser()},
			depthLimit{BlockParser: parser.NewBlockquoteParser()},
			commentWatch{BlockParser: parser.NewHTMLBlockParser()},
			parser.NewParagraphParser(),
		)...),
		parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](paragraphSplitter{})...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](skipInlines{})...),
	)
	grammar.inlines = parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](givenBlocks{BlockParser: parser.NewCodeBlockParser()})...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			unmatchedLimit{InlineParser: parser.NewCodeSpanParser()},
			unmatchedLimit{InlineParser: parser.NewLinkParser()},
			unmatchedLimit{InlineParser: parser.NewAutoLinkParser()},
			unmatchedLimit{InlineParser: parser.NewRawHTMLParser()},
			unmatchedLimit{InlineParser: parser.NewEmphasisParser()},
		)...),
	)
}

func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	ranked := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		ranked[i] = util.Prioritized(value, i)
	}
	return ranked
}

func blocksOf(context parser.Context) *blockTree { return context.Get(grammar.stateKey).(*blockTree) }
func inlinesOf(context parser.Context) *inlines  { return context.Get(grammar.stateKey).(*inlines) }

type depthLimit struct{ parser.BlockParser }

func (p depthLimit) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if len(context.OpenedBlocks()) >= maxOpenBlocks {
		blocksOf(context).tooDeep = true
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
		blocksOf(context).fenceClosers[node] = line.Start
	}
	return state
}

// commentWatch notes the comments that are blocks.
type commentWatch struct{ parser.BlockParser }

func (p commentWatch) Close(node ast.Node, reader text.Reader, context parser.Context) {
	p.BlockParser.Close(node, reader, context)
	if block, ok := blocksOf(context).commentBlock(node); ok {
		blocksOf(context).commentBlocks = append(blocksOf(context).commentBlocks, block)
	}
}

// paragraphSplitter finds link definitions, and cuts up a paragraph that is too long. It also replaces one that ends
// in a table, so that dashes beneath the table do not make it a heading.
type paragraphSplitter struct{}

func (paragraphSplitter) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines := paragraph.Source()
	header := tableStart(lines, reader.Source())
	if header == len(lines) && len(lines) <= maxParagraphLines {
		findDefinitions(paragraph, reader, context)
		return
	}
	last := min(header, len(lines)-1) / maxParagraphLines * maxParagraphLines
	for _, piece := range append(slices.Collect(slices.Chunk(lines[:last], maxParagraphLines)), lines[last:]) {
		replacement := ast.NewParagraph()
		replacement.SetSource(piece)
		paragraph.Parent().InsertBefore(paragraph, replacement)
		findDefinitions(replacement, reader, context)
	}
	paragraph.Parent().RemoveChild(paragraph)
}

func findDefinitions(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	if lines := paragraph.Source(); len(lines) > 0 && reader.Source()[lines[0].Start] == '[' {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// skipInlines ends the first phase after the blocks, by swallowing the text of each.
type skipInlines struct{}

// Trigger lists all punctuation, and the space that stands for any other start of a line.
func (skipInlines) Trigger() []byte { return []byte(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") }

func (skipInlines) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	for range block.(ast.BlockNode).Source() {
		reader.AdvanceLine()
	}
	return parser.Nil
}

// givenBlocks begins the second phase with blocks that the first one found, and reads no line itself.
type givenBlocks struct{ parser.BlockParser }

func (givenBlocks) Open(root ast.Node, _ text.Reader, context parser.Context) (ast.Node, parser.State) {
	for _, block := range inlinesOf(context).blocks {
		root.AppendChild(block)
	}
	return nil, parser.NoChildren
}

// unmatchedLimit gives up on a block after too many openers, each of which may scan the rest of it.
type unmatchedLimit struct{ parser.InlineParser }

func (p unmatchedLimit) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	state := inlinesOf(context)
	if state.current != block {
		state.current = block
		state.unmatched = 0
	}
	if state.unmatched > maxUnmatched {
		state.gaveUp = true
		return nil
	}
	trigger := reader.Peek()
	node := p.InlineParser.Parse(block, reader, context)
	switch node.(type) {
	case *ast.Link, *ast.Image, *ast.RawHTML:
		if trigger == ']' || trigger == '<' {
			state.unmatched-- // Its "[" was counted, or its "<" as a failed autolink.
		}
	case *ast.CodeSpan, *ast.AutoLink:
	default:
		state.unmatched++
	}
	return node
}

func (p unmatchedLimit) CloseBlock(block ast.Node, reader text.Reader, context parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, reader, context)
	}
}
