package rules

import (
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/tokens"
)

const maxTopic = 80

// Document is what the host makes of one file's text, wherever the file lies.
type Document struct {
	pattern.Scope
	Imports    []Import
	Allows     []Allow
	Topic      string // the first heading, or else the description
	BodyOffset int    // where the text after the frontmatter begins
	Lines      int    // of the whole file
	Hash       uint64 // of the whole file

	// These describe the text that the model is sent.
	Tokens   int
	Chars    int // in UTF-16 units, as the host counts
	TextHash uint64

	text     func() string
	markdown func() *markdown.Document
}

// Text returns the whole file. A Document from the memo reads it when first asked, and has none if that fails.
func (d *Document) Text() string { return d.text() }

// Body returns the text after the frontmatter.
func (d *Document) Body() string {
	text := d.Text()
	return text[min(d.BodyOffset, len(text)):]
}

// Markdown returns the structure of the body, with the offsets and lines of the whole file.
// The file is parsed once, when first asked for.
func (d *Document) Markdown() *markdown.Document { return d.markdown() }

// Sent returns what the model is sent of an instruction file: its body without the block comments.
func (d *Document) Sent() string { return Sent(d.Text()) }

func newDocument(text func() string, bodyOffset int) *Document {
	d := &Document{BodyOffset: bodyOffset, text: text}
	d.markdown = sync.OnceValue(func() *markdown.Document {
		return markdown.Parse(d.Text(), len(d.Text())-len(d.Body()))
	})
	return d
}

// recallDocument decodes a Document from the memo, or returns nil if the entry is damaged.
func recallDocument(data string, read func() (string, error)) *Document {
	d := newDocument(sync.OnceValue(func() string {
		text, _ := read()
		return text
	}), 0)
	if !cache.Decode(data, d.fields) {
		return nil
	}
	return d
}

// parseSkill reads a skill, a command or an agent. The host sends its body with the comments, and follows no imports.
func parseSkill(text string, bodyOffset int, tokenizer tokens.Counter) *Document {
	d := newDocument(func() string { return text }, bodyOffset)
	d.measure(text, jstext.Trim(d.Body()), tokenizer)
	if strings.Contains(text, "rulekeeper:") {
		d.Allows = readBody(text, bodyOffset).allows
	}
	return d
}

// Parse reads the text of an instruction file.
func Parse(text string, tokenizer tokens.Counter) *Document {
	header := frontmatter.Read(text)
	body := readBody(text, header.BodyOffset)
	d := newDocument(func() string { return text }, header.BodyOffset)
	d.Scope = header.Scope()
	d.Imports = body.imports
	d.Allows = body.allows
	d.Topic = topic(body.sent, header)
	d.measure(text, body.sent, tokenizer)
	return d
}

// Sent gives the text that the model is sent for a file: without its frontmatter and its block comments.
func Sent(text string) string { return readBody(text, frontmatter.Read(text).BodyOffset).sent }

// parseMemory reads the auto-memory index, of which the host sends the beginning.
func parseMemory(text string, tokenizer tokens.Tokenizer) *Document {
	sent := Sent(text)
	end, lines, chars := 0, 0, 0
	for line := range strings.Lines(sent) {
		lines++
		if chars += jstext.Chars(line); lines > MemoryLines || chars > MemoryChars && end > 0 {
			break
		}
		end += len(line)
	}
	if sent = sent[:end]; jstext.Chars(sent) > MemoryChars { // one long line
		sent = string(utf16.Decode(utf16.Encode([]rune(sent))[:MemoryChars]))
	}
	d := newDocument(func() string { return text }, frontmatter.Read(text).BodyOffset)
	d.measure(text, sent, tokenizer)
	return d
}

func (d *Document) measure(text, sent string, tokenizer tokens.Counter) {
	d.Hash, d.TextHash = xxhash.Sum64String(text), xxhash.Sum64String(sent)
	d.Lines = lineAt(text, max(len(text)-1, 0))
	d.Tokens, d.Chars = tokenizer.Count(sent), jstext.Chars(sent)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func topic(sent string, header frontmatter.Header) string {
	first, _, _ := strings.Cut(sent, "\n")
	title := strings.TrimLeft(first, "#")
	if title == first || !strings.HasPrefix(title, " ") {
		title = header.Text("description")
	}
	return display.Shorten(strings.Join(strings.Fields(strings.TrimRight(title, "# \r")), " "), maxTopic)
}

func (d *Document) fields(c *cache.Codec) {
	cache.Slice(c, &d.Written, cache.String)
	cache.Slice(c, &d.Patterns, func(c *cache.Codec, p *pattern.Pattern) { p.Fields(c) })
	cache.Slice(c, &d.Imports, func(c *cache.Codec, by *Import) {
		cache.String(c, &by.Target)
		cache.Number(c, &by.Offset)
		cache.Number(c, &by.Line)
	})
	cache.Slice(c, &d.Allows, func(c *cache.Codec, allow *Allow) {
		cache.String(c, &allow.Text)
		cache.Number(c, &allow.Line)
	})
	cache.String(c, &d.Topic)
	for _, n := range [...]*int{&d.BodyOffset, &d.Lines, &d.Tokens, &d.Chars} {
		cache.Number(c, n)
	}
	cache.Number(c, &d.Hash)
	cache.Number(c, &d.TextHash)
}
