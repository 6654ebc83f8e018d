package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

const byteOrderMark = "\ufeff"

// builder fills a Document from goldmark's tree, whose offsets count from base.
type builder struct {
	*Document
	base   int
	source []byte

	fenceClosers map[ast.Node]int
	inlineBlock  ast.Node
	unmatched    int
}

// Parse reads text[bodyOffset:], and reports offsets and lines of the whole text.
func Parse(text string, bodyOffset int) *Document {
	if strings.HasPrefix(text[bodyOffset:], byteOrderMark) {
		bodyOffset += len(byteOrderMark)
	}
	b := &builder{
		Document:     &Document{Text: text, Preamble: Range{bodyOffset, len(text)}, lineStarts: lineStarts(text)},
		base:         bodyOffset,
		source:       util.StringToReadOnlyBytes(text[bodyOffset:]),
		fenceClosers: map[ast.Node]int{},
	}
	grammar.once.Do(buildGrammar)
	context := parser.NewContext()
	context.Set(grammar.builderKey, b)
	b.addBlocks(grammar.parser.Parse(b.source, parser.WithContext(context)), len(text), false)
	b.nestSections()
	// An image inside a link's text comes before the link's own destination.
	slices.SortFunc(b.Links, func(x, y Link) int { return cmp.Compare(x.Start, y.Start) })
	return b.Document
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}

// lineOf gives the line of an offset in the tree.
func (b *builder) lineOf(position int) Range {
	line := b.LineAt(b.base + position)
	return Range{max(line.Start, b.base), line.End}
}

// position is node.Pos, which goldmark leaves at -1 for a paragraph of one line.
func position(node ast.Node) int {
	if paragraph, ok := node.(*ast.Paragraph); ok {
		return paragraph.Source()[0].Start
	}
	return node.Pos()
}

// extent gives a block's lines. The tree has no ends, so a block reaches to the next one, less blank lines.
func (b *builder) extent(node ast.Node, parentEnd int) Range {
	first, end := b.lineOf(node.Pos()), parentEnd
	if next := node.NextSibling(); next != nil {
		end = b.lineOf(position(next)).Start
	}
	if end <= first.End {
		return first
	}
	filled := len(strings.TrimRight(b.Text[first.End:end], " \t\r\n"))
	return Range{first.Start, b.LineAt(first.End + filled - 1).End}
}

func (b *builder) addBlocks(parent ast.Node, end int, inList bool) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Heading:
			if parent.Kind() == ast.KindDocument {
				b.addSection(node)
			}
			b.addInlines(node)
		case *ast.Paragraph:
			b.addInlines(node)
		case *ast.CodeBlock:
			if node.CodeBlockKind == ast.CodeBlockKindFenced {
				b.addFence(node)
			} else {
				b.indentedCode = append(b.indentedCode, b.extent(node, end))
			}
		case *ast.HTMLBlock:
			b.addHTML(b.extent(node, end))
		case *ast.LinkReferenceDefinition:
			b.addLink(Link{Kind: Definition, Lines: b.extent(node, end)}, node.Destination)
		case *ast.List:
			list := List{Range: b.extent(node, end), Ordered: node.IsOrdered(), Nested: inList}
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				list.Items = append(list.Items, b.extent(item, list.End))
			}
			b.Lists = append(b.Lists, list)
			b.addBlocks(node, list.End, true)
		case *ast.ListItem, *ast.Blockquote:
			b.addBlocks(node, b.extent(node, end).End, inList)
		}
	}
}

func (b *builder) addSection(heading *ast.Heading) {
	lines := b.lineOf(heading.Pos())
	if source := heading.Source(); heading.HeadingKind == ast.HeadingKindSetext {
		lines.End = b.LineAt(b.lineOf(source[len(source)-1].Start).End).End
	}
	var title strings.Builder
	b.writePlain(&title, heading)
	b.Sections = append(b.Sections, Section{
		Range:     Range{lines.Start, len(b.Text)},
		Level:     heading.Level,
		Title:     strings.TrimSpace(title.String()),
		Line:      b.Line(lines.Start),
		BodyStart: lines.End,
		OwnEnd:    len(b.Text),
	})
}

func (b *builder) nestSections() {
	for i := range b.Sections {
		section := &b.Sections[i]
		if i == 0 {
			b.Preamble.End = section.Start
		} else {
			b.Sections[i-1].OwnEnd = section.Start
		}
		section.Parent = i - 1
		for section.Parent >= 0 && b.Sections[section.Parent].Level >= section.Level {
			ended := &b.Sections[section.Parent]
			ended.End, section.Parent = section.Start, ended.Parent
		}
	}
}

func (b *builder) addFence(block *ast.CodeBlock) {
	opening := b.lineOf(block.Pos())
	rest := b.Text[b.base+block.Pos() : opening.End]
	fence := Fence{
		Content: Range{opening.End, opening.End},
		Marker:  rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))],
		Info:    block.Info.Str(b.source),
	}
	if lines := block.Value.Segments(); len(lines) > 0 {
		fence.Content.End = b.base + lines[len(lines)-1].Stop
	}
	fence.Range = Range{opening.Start, fence.Content.End}
	if closer, closed := b.fenceClosers[block]; closed {
		fence.End, fence.Closed = b.lineOf(closer).End, true
	}
	b.Fences = append(b.Fences, fence)
}
