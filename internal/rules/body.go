package rules

import (
	"iter"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
)

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// Allow is a comment addressed to rulekeeper: <!-- rulekeeper: TEXT -->.
type Allow struct {
	Text string
	Line int
}

// body is the Markdown after the frontmatter.
type body struct {
	text    string // the whole file
	offset  int    // of the piece that is being read
	source  string // that piece
	sent    string
	imports []Import
	allows  []Allow

	line, counted int // the line at offset counted, so that lines are counted once
}

// readBody finds the imports and strips the block comments. Most files have neither and are never parsed.
func readBody(text string, offset int) body {
	source := text[offset:]
	if !needsParser(source) {
		return body{sent: jstext.Trim(source)}
	}
	return readPieces(text, offset, pieces(source))
}

func needsParser(source string) bool {
	return strings.Contains(source, commentOpen) || mayImport(source)
}

func readPieces(text string, offset int, parts iter.Seq[span]) body {
	b := body{text: text, line: 1}
	source := text[offset:]
	var comments []span
	for piece := range parts {
		if b.offset, b.source = offset+piece.start, source[piece.start:piece.end]; !needsParser(b.source) {
			continue
		}
		_ = ast.Walk(markdown.Tree(b.source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			if html, ok := n.(*ast.HTMLBlock); ok {
				if comment, ok := b.readComment(html); ok && n.Parent().Kind() == ast.KindDocument {
					comments = append(comments, span{piece.start + comment.start, piece.start + comment.end})
				}
			}
			return b.findImports(n), nil
		})
	}
	b.sent = jstext.Trim(strip(source, comments))
	return b
}

// readComment reads a block that starts with a closed comment. What follows the comments on their line is text.
func (b *body) readComment(html *ast.HTMLBlock) (span, bool) {
	lines := html.Value.Segments()
	if html.HTMLBlockKind != ast.HTMLBlockKind2 || len(lines) == 0 {
		return span{}, false
	}
	source := b.source
	block := span{lines[0].Start, lines[len(lines)-1].Stop}
	if !strings.Contains(source[block.start:block.end], commentClose) {
		return span{}, false
	}
	eachPart(source, block, func(part span, isComment bool) {
		if !isComment {
			b.scanImports(part)
		} else if text, ok := strings.CutPrefix(jstext.Trim(source[part.start:part.end]), "rulekeeper:"); ok {
			b.allows = append(b.allows, Allow{strings.Join(strings.Fields(text), " "), b.lineOf(part.start)})
		}
	})
	block.start = strings.LastIndexByte(source[:block.start], '\n') + 1
	block.end = len(source) - len(strings.TrimLeft(source[block.end:], "\r\n"))
	return block, true
}

// eachPart visits the insides of a block's comments and the text around them.
func eachPart(source string, block span, visit func(part span, isComment bool)) {
	for at := block.start; at < block.end; {
		before, rest, _ := strings.Cut(source[at:block.end], commentOpen)
		inside, after, closed := strings.Cut(rest, commentClose)
		if !closed {
			visit(span{at, block.end}, false)
			return
		}
		visit(span{at, at + len(before)}, false)
		at += len(before) + len(commentOpen)
		visit(span{at, at + len(inside)}, true)
		at = block.end - len(after)
	}
}

// strip removes the comments. In a text that has any "<!--", the host also makes every line ending a line feed.
func strip(source string, blocks []span) string {
	if !strings.Contains(source, commentOpen) {
		return source
	}
	if len(blocks) == 0 {
		return strings.ReplaceAll(source, "\r\n", "\n")
	}
	var kept strings.Builder
	kept.Grow(len(source))
	at := 0
	for _, block := range blocks {
		kept.WriteString(source[at:max(at, block.start)])
		var rest strings.Builder
		eachPart(source, block, func(part span, isComment bool) {
			if !isComment {
				rest.WriteString(source[part.start:part.end])
			}
		})
		if jstext.Trim(rest.String()) != "" {
			kept.WriteString(rest.String())
		}
		at = block.end
	}
	kept.WriteString(source[at:])
	return strings.ReplaceAll(kept.String(), "\r\n", "\n")
}

// lineOf gives the file's line for an offset in the piece.
func (b *body) lineOf(offset int) int {
	if offset += b.offset; offset >= b.counted {
		b.line += strings.Count(b.text[b.counted:offset], "\n")
	} else {
		b.line -= strings.Count(b.text[offset:b.counted], "\n")
	}
	b.counted = offset
	return b.line
}
