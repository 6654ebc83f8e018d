package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"rulekeeper/internal/order"
)

// builder fills a Document from the tree of the blocks.
type builder struct {
	*Document
	inlines
	titles   inlines
	markedUp map[int]ast.Node // the titles to be parsed, by their sections
}

// Parse reads text[bodyOffset:], and reports offsets and lines of the whole text.
func Parse(text string, bodyOffset int) *Document { return parseBlocks(text, bodyOffset).Document() }

// Document finishes the parse.
func (blocks *blockTree) Document() *Document {
	body := Range{Start: blocks.base, End: len(blocks.Text)}
	b := &builder{
		Document: &Document{Source: blocks.Source, Preamble: body},
		inlines:  inlines{blockTree: blocks},
		titles:   inlines{blockTree: blocks},
		markedUp: map[int]ast.Node{},
	}
	b.Blocks = make([]Block, 0, b.root.ChildCount())
	b.Passages = make([]Range, 0, len(blocks.lineStarts)*3/4)
	b.CodeSpans = make([]CodeSpan, 0, strings.Count(blocks.Text, "`")/2)
	b.addBlocks(b.root, body.End, false)
	b.parse()
	for _, block := range b.blocks {
		b.addInlines(block)
	}
	b.titles.parse()
	for i, heading := range b.markedUp {
		var title strings.Builder
		b.writePlain(&title, heading)
		b.Sections[i].Title = strings.TrimSpace(title.String())
	}
	b.nestSections()
	b.Partial = b.tooDeep || b.gaveUp
	order.Sort(b.Links, func(x, y Link) int { return cmp.Compare(x.Start, y.Start) })
	order.Sort(b.Comments, byStart)
	return b.Document
}

// lineStart returns where the line of one of the tree's offsets begins in the text.
func (b *builder) lineStart(position int) int {
	return b.base + bytes.LastIndexByte(b.source[:position], '\n') + 1
}

// lineEnd returns where the line of an offset in the text ends, after its line ending.
func (b *builder) lineEnd(offset int) int {
	_, after, _ := strings.Cut(b.Text[offset:], "\n")
	return len(b.Text) - len(after)
}

// position is an offset in a block's first line. goldmark has no Pos for some paragraphs.
func position(node ast.Node) int {
	if lines := node.(ast.BlockNode).Source(); len(lines) > 0 {
		return lines[0].Start
	}
	return node.Pos()
}

// extent returns a block's lines. The tree has no ends, so a block reaches to the next one, less blank lines.
func (b *builder) extent(node ast.Node, end int) Range {
	start := b.lineStart(position(node))
	if next := node.NextSibling(); next != nil {
		end = max(start, b.lineStart(position(next)))
	}
	for end > start && b.Text[end-1] <= ' ' {
		end--
	}
	return Range{Start: start, End: b.lineEnd(max(start, end))}
}

func (b *builder) addBlocks(parent ast.Node, end int, inList bool) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Heading:
			b.addHeading(node)
		case *ast.Paragraph:
			b.addParagraph(node.Source())
		case *ast.CodeBlock:
			if node.CodeBlockKind == ast.CodeBlockKindFenced {
				b.addFence(node)
			} else {
				b.indentedCode = append(b.indentedCode, b.extent(node, end))
			}
		case *ast.HTMLBlock:
			for _, part := range b.addHTML(b.extent(node, end)) {
				b.Passages = slices.AppendSeq(b.Passages, b.Lines(part))
			}
		case *ast.LinkReferenceDefinition:
			b.addLink(node.Destination, b.extent(node, end))
		case *ast.List:
			list := List{Range: b.extent(node, end), Ordered: node.IsOrdered(), Nested: inList}
			for item := range node.Children() {
				list.Items = append(list.Items, b.extent(item, list.End))
			}
			b.Lists = append(b.Lists, list)
			b.addBlocks(node, list.End, true)
		case *ast.ListItem, *ast.Blockquote:
			b.addBlocks(node, b.extent(node, end).End, inList)
		}
		if parent == b.root {
			b.addTopBlock(child, b.extent(child, end))
		}
	}
}

// addTopBlock makes two blocks of a paragraph that ends in a table.
func (b *builder) addTopBlock(node ast.Node, lines Range) {
	block := Block{Range: lines, Paragraph: node.Kind() == ast.KindParagraph}
	if last := len(b.Tables) - 1; block.Paragraph && last >= 0 && b.Tables[last].End > lines.Start {
		if start := b.Tables[last].Start; start > lines.Start {
			b.Blocks = append(b.Blocks, Block{Range: Range{Start: lines.Start, End: start}, Paragraph: true})
			lines.Start = start
		}
		block = Block{Range: lines}
	}
	b.Blocks = append(b.Blocks, block)
}

// addParagraph parses each row of a table alone, so that a stray backtick does not pair with one in the next row.
func (b *builder) addParagraph(lines []text.Segment) {
	header := tableStart(lines, b.source)
	if header > 0 {
		b.addPassage(lines[:header])
	}
	if header < len(lines) {
		b.addTable(lines[header:])
	}
}

// addPassage leaves the second phase to the lines that can hold a link or a comment, which are few.
func (b *builder) addPassage(lines []text.Segment) {
	passage := b.span(lines)
	b.Passages = append(b.Passages, passage)
	b.addCodeSpans(passage)
	written := b.Slice(passage)
	has := func(mark string) bool { return strings.Contains(written, mark) }
	if has("](") || has("<") && (has(commentOpen) || has("=")) || len(b.definitions) > 0 && has("[") {
		b.add(lines)
	}
}

// addCodeSpans pairs each run of backticks with the next one of its length. goldmark's tree has no ends for them.
func (b *builder) addCodeSpans(passage Range) {
	rest := b.Slice(passage)
	for unmatched := 0; unmatched < maxUnmatched; {
		before, opener, inside := cutBackticks(rest)
		if (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1 && opener != "" {
			opener = opener[1:]
		} else if opener == "" {
			return
		}
		rest = inside
		for after := inside; opener != ""; {
			var closer string
			_, closer, after = cutBackticks(after)
			if closer == "" {
				unmatched++
				break
			}
			if closer == opener {
				code := strings.TrimSpace(inside[:len(inside)-len(after)-len(closer)])
				span := Range{Start: passage.End - len(inside) - len(opener), End: passage.End - len(after)}
				b.CodeSpans = append(b.CodeSpans, CodeSpan{Range: span, Code: code})
				rest = after
				break
			}
		}
	}
	b.gaveUp = true
}

func cutBackticks(text string) (before, run, after string) {
	before, _, _ = strings.Cut(text, "`")
	after = strings.TrimLeft(text[len(before):], "`")
	return before, text[len(before) : len(text)-len(after)], after
}

func (b *builder) addHeading(heading *ast.Heading) {
	source := heading.Source()
	title := ""
	if len(source) > 0 {
		b.addPassage(source)
		title = strings.TrimSpace(b.Slice(b.span(source)))
	}
	if heading.Parent() != b.root {
		return
	}
	if strings.ContainsAny(title, "*_`[<&\\\n") {
		b.markedUp[len(b.Sections)] = b.titles.add(source)
	}
	lines := Range{Start: b.lineStart(heading.Pos()), End: b.lineEnd(b.base + heading.Pos())}
	if heading.HeadingKind == ast.HeadingKindSetext {
		lines.End = b.lineEnd(b.lineEnd(b.base + source[len(source)-1].Start))
	}
	b.Sections = append(b.Sections, Section{
		Range:     Range{Start: lines.Start, End: len(b.Text)},
		Level:     heading.Level,
		Title:     title,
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
			ended.End = section.Start
			section.Parent = ended.Parent
		}
	}
}

func (b *builder) addFence(block *ast.CodeBlock) {
	opening := Range{Start: b.lineStart(block.Pos()), End: b.lineEnd(b.base + block.Pos())}
	rest := b.Text[b.base+block.Pos() : opening.End]
	language, _, _ := strings.Cut(block.Info.Str(b.source), " ")
	fence := Fence{
		Content:  Range{Start: opening.End, End: opening.End},
		Marker:   rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))],
		Language: strings.ToLower(language),
	}
	if lines := block.Value.Segments(); len(lines) > 0 {
		fence.Content.End = b.span(lines).End
	}
	fence.Range = Range{Start: opening.Start, End: fence.Content.End}
	if closer, ok := b.fenceClosers[block]; ok {
		fence.End = b.lineEnd(b.base + closer)
		fence.Closed = true
	}
	b.Fences = append(b.Fences, fence)
}
