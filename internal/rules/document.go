package rules

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/tokens"
)

const maxTopic = 80

// Document is what the host makes of one file's text, wherever the file lies.
type Document struct {
	pattern.Scope
	Triggers   trigger.Set
	Imports    []Import
	Allows     []Allow
	Topic      string // the description, or else the first heading
	BodyOffset int    // where the text after the frontmatter begins
	Lines      int    // of the whole file
	Hash       uint64 // of the whole file

	// These describe the text that the model is sent.
	Tokens   int
	Chars    int // in UTF-16 units, as the host counts
	TextHash uint64

	content content
}

// content is a file's text and its parse. Each part is made once, when it is first asked for.
type content struct {
	store *store // nil unless the Document came from the memo
	path  string

	text, fingerprints lazy[string]
	header             lazy[frontmatter.Header]
	markdown           lazy[*markdown.Lazy]
}

// Text returns the whole file. A Document from the memo reads it when first asked, and has none if that fails.
func (d *Document) Text() string {
	return d.content.text.get(func() (text string) {
		if d.content.store != nil {
			text, _ = d.content.store.read(d.content.path)
		}
		return text
	})
}

// Header returns the frontmatter as the host reads it.
func (d *Document) Header() frontmatter.Header {
	return d.content.header.get(func() frontmatter.Header { return frontmatter.Read(d.Text()) })
}

// Body returns the text after the frontmatter.
func (d *Document) Body() string { return d.Text()[d.bodyRange().Start:] }

// bodyRange allows for a file that became shorter after its Document was taken from the memo.
func (d *Document) bodyRange() markdown.Range {
	end := len(d.Text())
	return markdown.Range{Start: min(d.BodyOffset, end), End: end}
}

func (d *Document) parse() *markdown.Lazy {
	return d.content.markdown.get(func() *markdown.Lazy { return markdown.NewLazy(d.Text(), d.bodyRange().Start) })
}

// Markdown returns the structure of the body, with the offsets and lines of the whole file.
func (d *Document) Markdown() *markdown.Document { return d.parse().Document() }

// fingerprints are larger than all else that is remembered, and are needed only when a rule changes.
func (d *Document) fingerprints() string {
	c := &d.content
	return c.fingerprints.get(func() string {
		compute := func() string { return fingerprint(d.Sent(), d.Lines) }
		// A file that was just parsed is likely to change again, and storing its entry would rewrite them all.
		if c.store == nil {
			return compute()
		}
		return c.store.memo.Annex(cache.ForChanges).Remember(c.path, fsys.VersionOfText("").With(d.Hash), compute)
	})
}

// Parse reads the text of an instruction file.
func Parse(text string, tokenizer tokens.Tokenizer) *Document {
	d := ParseStructure(text)
	d.Scope = d.Header().Scope()
	d.Triggers = d.Header().Triggers()
	d.Imports = d.findImports()
	d.Allows = d.findAllows()
	sent := d.Sent()
	d.Topic = topic(sent, d.Header())
	d.measure(sent, tokenizer)
	return d
}

// parseSkill reads a skill, a command or an agent. The host sends its body with the comments, and follows no imports.
func parseSkill(text string, tokenizer tokens.Tokenizer) *Document {
	d := ParseStructure(text)
	d.Scope = d.Header().Scope()
	d.Triggers = d.Header().Under("metadata").Triggers()
	d.Allows = d.findAllows()
	d.measure(jstext.Trim(d.Body()), tokenizer)
	return d
}

// parseMemory reads the auto-memory index, of which the host sends the beginning.
func parseMemory(text string, tokenizer tokens.Tokenizer) *Document {
	d := ParseStructure(text)
	var sent strings.Builder
	lines := 0
	chars := 0
	for line := range strings.Lines(d.Sent()) {
		lines++
		chars += jstext.Chars(line)
		if chars > MemoryChars && lines == 1 {
			sent.WriteString(jstext.Cut(line, MemoryChars, ""))
		}
		if lines > MemoryLines || chars > MemoryChars {
			break
		}
		sent.WriteString(line)
	}
	d.measure(sent.String(), tokenizer)
	return d
}

// ParseStructure is Parse for a caller that needs only the text, its header and its structure.
func ParseStructure(text string) *Document {
	d := &Document{}
	d.content.text.get(func() string { return text })
	d.BodyOffset = d.Header().BodyOffset
	return d
}

func (d *Document) measure(sent string, tokenizer tokens.Tokenizer) {
	text := d.Text()
	d.Hash = xxhash.Sum64String(text)
	d.Lines = 1 + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	d.TextHash = xxhash.Sum64String(sent)
	d.Tokens = tokenizer.Count(sent)
	d.Chars = jstext.Chars(sent)
}

func topic(sent string, header frontmatter.Header) string {
	words := strings.Fields(header.Text("description"))
	if len(words) == 0 {
		first, _, _ := strings.Cut(sent, "\n")
		// The marks around a heading are words of their own, unlike the one in C#.
		isMark := func(word string) bool { return strings.Trim(word, "#") == "" }
		if line := strings.Fields(first); len(line) > 0 && isMark(line[0]) {
			words = slices.DeleteFunc(line, isMark)
		}
	}
	return display.Shorten(strings.Join(words, " "), maxTopic)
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
	d.Triggers.Fields(c)
	cache.String(c, &d.Topic)
	for _, n := range [...]*int{&d.BodyOffset, &d.Lines, &d.Tokens, &d.Chars} {
		cache.Number(c, n)
	}
	cache.Number(c, &d.Hash)
	cache.Number(c, &d.TextHash)
}
