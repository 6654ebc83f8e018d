// Package evidence tells from the repository which files and calls a text is about.
package evidence

import (
	"iter"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

// Clues are what a text shows, in whatever language it is written. Each list has an entry for every occurrence.
type Clues struct {
	Names     []string  // identifiers
	Paths     []string  // words that may be paths or globs
	Languages []string  // of its code samples
	Commands  []Command // lines of shell, and code spans that call a program
}

// Add appends other clues.
func (c *Clues) Add(other Clues) {
	c.Names = append(c.Names, other.Names...)
	c.Paths = append(c.Paths, other.Paths...)
	c.Languages = append(c.Languages, other.Languages...)
	c.Commands = append(c.Commands, other.Commands...)
}

// Read returns the clues in a range.
func (t *Text) Read(within markdown.Range) Clues {
	var clues Clues
	at := within.Start
	for _, fence := range markdown.Within(t.Fences, within) {
		clues.readProse(t, markdown.Range{Start: at, End: max(at, fence.Start)})
		clues.readFence(t, fence)
		at = min(fence.End, within.End)
	}
	clues.readProse(t, markdown.Range{Start: at, End: within.End})
	return clues
}

func (c *Clues) readProse(t *Text, within markdown.Range) {
	at := within.Start
	for _, span := range markdown.Within(t.CodeSpans, within) {
		c.readWords(t.Text[at:span.Start], false)
		line := strings.Join(strings.Fields(span.Code), " ") // It may be wrapped.
		isCommon := isCommand(line)
		if isCommon || t.callsOwnProgram(line) {
			c.Commands = append(c.Commands, t.command(line))
		}
		// The words of a project's own command are names in its code too.
		if !isCommon {
			if strings.Contains(span.Code, "\n") {
				line = strings.ReplaceAll(line, "/ ", "/") // A long path is wrapped at a slash.
			}
			c.readWords(line, true)
			if strings.Contains(line, " ") && strings.Contains(line, "/") {
				c.Paths = append(c.Paths, line) // A folder's name may hold a space.
			}
		}
		at = min(span.End, within.End)
	}
	c.readWords(t.Text[at:within.End], false)
}

func (c *Clues) readFence(t *Text, fence markdown.Fence) {
	if !fence.IsShell() && len(extensionsOf(fence.Language)) > 0 {
		c.Languages = append(c.Languages, fence.Language)
	}
	for line := range strings.Lines(t.Slice(fence.Content)) {
		line = withoutPrompt(line)
		if fence.IsShell() && startsLikeProgram(line) || fence.Language == "" && isCommand(line) {
			c.Commands = append(c.Commands, t.command(line))
		} else {
			c.readWords(line, false)
		}
	}
}

func withoutPrompt(line string) string { return strings.TrimPrefix(strings.TrimSpace(line), "$ ") }

// readWords collects paths and names. Outside a code span a plain word is no name.
func (c *Clues) readWords(text string, isCode bool) {
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		word = strings.TrimRight(word, ".:!?,")
		if !isCode {
			word = strings.TrimRight(strings.TrimLeft(word, "*_"), "*_.:!?,") // A stop may lie within the emphasis.
		}
		// A URL, a route or a slash command is no path.
		if strings.Contains(word, "://") || strings.LastIndexByte(word, '/') == 0 && !strings.Contains(word, ".") {
			continue
		}
		if strings.ContainsAny(word, "/.") && strings.ContainsFunc(word, unicode.IsLetter) {
			c.Paths = append(c.Paths, word)
		}
		if strings.Contains(word, "/") && !strings.HasPrefix(word, "@") {
			continue
		}
		for name := range identifiers([]byte(word)) {
			if isCompound(string(name)) || isCode {
				c.Names = append(c.Names, string(name))
			}
		}
	}
}

// Routes returns the code spans in a range that are the path of a URL, such as /admin/users or /debug/*.
func (t *Text) Routes(within markdown.Range) []string {
	var routes []string
	for _, span := range markdown.Within(t.CodeSpans, within) {
		first, rest, _ := strings.Cut(strings.TrimPrefix(span.Code, "/"), "/")
		isPlain := isPlainWord(first+strings.TrimSuffix(rest, "*")) && !strings.HasSuffix(rest, ".")
		isTooWide := rest == "" || rest == "*" && first == "api"
		isFile := isDocument(rest) || phrase.Among(first, "tmp dev usr bin etc var")
		if strings.HasPrefix(span.Code, "/") && isPlain && !isTooWide && !isFile {
			routes = append(routes, span.Code)
		}
	}
	return routes
}

func endsPath(r rune) bool { return r > '~' || r <= ' ' || strings.ContainsRune("|\"'();=`[]", r) }

// identifiers yields the runs of letters, digits, _ and - that are long enough to be a name.
func identifiers(text []byte) iter.Seq[[]byte] {
	const shortest = 3
	return func(yield func([]byte) bool) {
		for at := 0; at < len(text); at++ {
			if !isLetter(text[at]) {
				continue
			}
			start := at
			for at < len(text) && (isLetter(text[at]) || text[at]-'0' < 10 || text[at] == '-') {
				at++
			}
			if at-start >= shortest && !yield(text[start:at]) {
				return
			}
		}
	}
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 || b == '_' }

// isCompound reports whether a name is spelled as no word of a human language is, such as postEntry or post_entry.
func isCompound(name string) bool {
	for i := 1; i < len(name); i++ {
		if name[i] == '_' || unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) {
			return true
		}
	}
	return false
}
