package rules

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/tokens"
)

const maxTopic = 80

// Document is what the host makes of one file's text, wherever the file lies.
type Document struct {
	Scope
	Faults     []Fault // where the header does not do what it says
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
	header := readHeader(text)
	body := readBody(text, header.bodyOffset)
	d := &Document{
		Scope: header.scope(), Imports: body.imports, Allows: body.allows,
		Topic: topic(body.sent, header), BodyOffset: header.bodyOffset,
	}
	d.Faults = diagnose(text, header, d.Scope)
	d.measure(text, body.sent, tokenizer)
	return d
}

// Sent gives the text that the model is sent for a file: without its frontmatter and its block comments.
func Sent(text string) string { return readBody(text, readHeader(text).bodyOffset).sent }

// parseMemory reads the auto-memory index, of which the host sends the beginning.
func parseMemory(text string, tokenizer tokens.Tokenizer) *Document {
	sent := Sent(text)
	end, lines, chars := 0, 0, 0
	for line := range strings.Lines(sent) {
		lines++
		if chars += Chars(line); lines > MemoryLines || chars > MemoryChars && end > 0 {
			break
		}
		end += len(line)
	}
	if sent = sent[:end]; Chars(sent) > MemoryChars { // one long line
		sent = string(utf16.Decode(utf16.Encode([]rune(sent))[:MemoryChars]))
	}
	d := &Document{}
	d.measure(text, sent, tokenizer)
	return d
}

func (d *Document) measure(text, sent string, tokenizer tokens.Counter) {
	d.Hash, d.TextHash = xxhash.Sum64String(text), xxhash.Sum64String(sent)
	d.Lines = lineAt(text, max(len(text)-1, 0))
	d.Tokens, d.Chars = tokenizer.Count(sent), Chars(sent)
}

// Chars counts the characters of a text as the host does.
func Chars(text string) int {
	const highBits = 0x8080808080808080
	count := 0
	for len(text) > 0 {
		if len(text) >= 8 && binary.LittleEndian.Uint64([]byte(text[:8]))&highBits == 0 {
			count, text = count+8, text[8:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		count, text = count+utf16.RuneLen(r), text[size:]
	}
	return count
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func topic(sent string, header header) string {
	first, _, _ := strings.Cut(sent, "\n")
	title := strings.TrimLeft(first, "#")
	if title == first || !strings.HasPrefix(title, " ") {
		title = header.text("description")
	}
	return display.Shorten(strings.Join(strings.Fields(strings.TrimRight(title, "# \r")), " "), maxTopic)
}

func (d *Document) fields(c *cache.Codec) {
	cache.Slice(c, &d.Written, cache.String)
	cache.Slice(c, &d.Patterns, func(c *cache.Codec, pattern *Pattern) { pattern.fields(c) })
	cache.Slice(c, &d.Faults, func(c *cache.Codec, fault *Fault) { fault.fields(c) })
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
