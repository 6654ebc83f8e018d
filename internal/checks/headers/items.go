package headers

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
)

const quoteMarks = "\"'`“”‘’„«»"

// item is one value of a field: a pattern, or several with commas between them.
type item struct {
	start int
	raw   string // as it is written
	value string // as it is meant
}

func (it item) isBare() bool { return strings.Trim(it.raw, quoteMarks) == it.raw }

// quoted returns the edit that puts this value, in the right quotes, in the item's place.
func (it item) quoted(value string) diag.Edit {
	return replace(it.start, it.start+len(it.raw), Quote(value))
}

// readItems takes from a field's lines what a person would, whatever YAML makes of them.
func (f *field) readItems(lines []line) {
	inList := false
	for i, l := range lines {
		rest := l.text
		name, value := cutKey(rest)
		switch {
		case i == 0:
			rest = rest[value:]
		case l.isProse() && !isGlob(l.text) && !strings.HasPrefix(l.text, "* "):
			f.ambiguous = true
			continue
		case len(name) > 1 && !strings.HasPrefix(rest[value:], "/"): // the list is a mapping
			f.ambiguous = f.ambiguous || rankOf(name) == otherKey
			rest = rest[value:]
			if !strings.Contains(rest, "*") {
				continue
			}
		}
		for rest = skipMarks(rest); rest != ""; rest = skipMarks(rest) {
			length := 1
			switch {
			case rest[0] == '#':
				f.comments = append(f.comments, rest)
				length = len(rest)
			case rest[0] == '[' && opensList(rest):
				inList = true
			case rest[0] == ']':
				inList = false
			default:
				length = f.readItem(rest, l.end()-len(rest), inList)
			}
			rest = rest[length:]
		}
	}
}

// skipMarks drops what stands before a value: spaces, commas, a bullet, a tag, an anchor or the style of a block.
func skipMarks(text string) string {
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return jstext.IsSpace(r) || strings.ContainsRune(",-–•", r) })
		word, rest, _ := strings.Cut(text, " ")
		hasMore := withoutComment(" "+rest) != ""
		switch {
		case word == "":
			return text
		case strings.Trim(word, "|>+-") == "" || word == "*" && hasMore:
		case isPathLike(word) || word[0] != '&' && (word[0] != '!' || !hasMore):
			return text
		}
		text = rest
	}
}

// opensList tells [a, b] from a pattern that starts with a character class.
func opensList(text string) bool {
	text = withoutComment(text)
	return strings.HasSuffix(text, "]") || !strings.Contains(text, "]") || strings.ContainsAny(text, `"'`)
}

// readItem reads the value at the start of text, which lies at offset in the file, and returns its length.
func (f *field) readItem(text string, offset int, inList bool) int {
	length := quotedLength(text)
	if length == 0 {
		length = max(len(plainValue(text, inList)), 1)
	}
	it := item{start: offset, raw: text[:length]}
	it.value = unquote(it.raw)
	isAlias := it.raw[0] == '*' && length > 1 && !isPathLike(it.raw[1:])
	f.ambiguous = f.ambiguous || isAlias
	if len(pattern.SplitAtCommas(it.value)) > 0 && !isKeyword(it.raw) && !isAlias {
		f.items = append(f.items, it)
	}
	return length
}

// quotedLength returns the length of the quoted value that text starts with, or 0.
func quotedLength(text string) int {
	opening, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsRune(quoteMarks, opening) {
		return 0
	}
	for i, r := range text[size:] {
		end := size + i + utf8.RuneLen(r)
		closes := r == opening || opening >= utf8.RuneSelf && strings.ContainsRune(quoteMarks, r)
		if closes && (end == len(text) || strings.IndexByte(" \t,]#", text[end]) >= 0) {
			return end
		}
	}
	return 0
}

// plainValue returns the unquoted value that text starts with. In a list, a comma or the closing bracket ends it.
func plainValue(text string, inList bool) string {
	depth := 0
	for i := 0; inList && i < len(text); i++ {
		switch c := text[i]; {
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == ']'):
			return withoutComment(text[:i])
		case c == '}' || c == ']':
			depth--
		}
	}
	return withoutComment(text)
}

func withoutComment(text string) string {
	text, _, _ = strings.Cut(text, " #")
	text, _, _ = strings.Cut(text, "\t#")
	return strings.TrimRightFunc(text, jstext.IsSpace)
}

// unquote returns what a value means. Backslashes that make no escape, or a control character, mean themselves.
func unquote(raw string) string {
	if raw[0] == '"' && strings.Contains(raw, `\`) {
		value, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(raw))
		if err == nil && !strings.ContainsFunc(value, unicode.IsControl) {
			return value
		}
	}
	if raw[0] == '\'' {
		raw = strings.ReplaceAll(raw, "''", "'")
	}
	return strings.Trim(raw, quoteMarks)
}

func isKeyword(raw string) bool {
	return phrase.Among(strings.ToLower(raw), "~ null true false {}") || strings.Trim(raw, "0123456789") == ""
}

// Quote writes a value as a YAML string.
func Quote(value string) string {
	if strings.ContainsAny(value, `\"`) {
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return `"` + value + `"`
}

func quoteAll(values []string, separator string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = Quote(value)
	}
	return strings.Join(quoted, separator)
}
