package markdown

import (
	"strings"
	"sync"
)

// Lazy is a text whose parse goes only as far as the questions about it need. It is safe for concurrent use.
type Lazy struct {
	text     string
	blocks   func() *blockTree
	document func() *Document
}

// NewLazy reads nothing yet. Its answers are about text[bodyOffset:], with the offsets and lines of the whole text.
func NewLazy(text string, bodyOffset int) *Lazy {
	blocks := sync.OnceValue(func() *blockTree { return parseBlocks(text, bodyOffset) })
	return &Lazy{text: text, blocks: blocks, document: sync.OnceValue(func() *Document { return blocks().Document() })}
}

// Document returns the whole parse.
func (l *Lazy) Document() *Document { return l.document() }

// Source returns the text with its lines.
func (l *Lazy) Source() *Source { return &l.blocks().Source }

// CommentBlocks returns the blocks that begin with a closed comment.
func (l *Lazy) CommentBlocks() []CommentBlock {
	if !strings.Contains(l.text, commentOpen) {
		return nil
	}
	return l.blocks().commentBlocks
}

// TextAround returns the text of the blocks that hold one of some ascending offsets. Only those are looked into.
// Code blocks and raw HTML have no text, except for what follows a comment on its line.
func (l *Lazy) TextAround(offsets []int) []Text {
	if len(offsets) == 0 {
		return nil
	}
	return l.blocks().textAround(offsets)
}
