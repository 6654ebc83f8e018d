package rules

import (
	"strings"
	"unicode/utf16"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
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
}

// Parse reads the text of an instruction file.
func Parse(text string, tokenizer tokens.Counter) *Document {
	header := frontmatter.Read(text)
	body := readBody(text, header.BodyOffset)
	d := &Document{
		Scope: header.Scope(), Imports: body.imports, Allows: body.allows,
		Topic: topic(body.sent, header), BodyOffset: header.BodyOffset,
	}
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
	d := &Document{}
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
