package headers

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
)

const quoteMarks = "\"'`“”‘’„«»"

// word is one value of a scopeKey: a pattern, or several with commas between them.
type word struct {
	span
	value string // as it is meant
	quote rune   // the opening mark, or 0
}

// readWords takes from a field what a person would, whatever YAML makes of it.
func (k *scopeKey) readWords(text string) {
	const deepest = 8
	text = text[:k.value.end]
	brackets, lineStart, lineEnd := 0, false, 0
	for at := k.value.start; at < len(text); {
		if at > lineEnd {
			lineEnd = rowAt(text, at).end()
		}
		rest := text[at:lineEnd]
		first, size := utf8.DecodeRuneInString(text[at:])
		name, afterKey, isField := cutKey(rest)
		switch {
		case first == '\n' || first == '\r':
			lineStart = true
		case jstext.IsSpace(first) || first == ',' || first == ';':
		case first == '#':
			k.comments, size = append(k.comments, rest), len(rest)
		case isBullet(rest, lineStart):
			lineStart = false
		case first == '[' && brackets < deepest && opensList(rest):
			brackets++
		case first == ']' && brackets > 0:
			brackets--
		case (first == '|' || first == '>') && strings.Trim(firstField(rest)[1:], "+-0123456789") == "",
			first == '&' && !isPathLike(firstField(rest)),
			first == '!' && !isPathLike(firstField(rest)) && isPathLike(withoutComment(rest)):
			size = len(firstField(rest)) // a block's style, an anchor or a tag
		case first == '*' && strings.Contains(text, "&"+firstField(rest)[1:]) && !isPathLike(firstField(rest)[1:]) && len(rest) > 1:
			k.doubtful, size = true, len(firstField(rest)) // an alias
		case isField && len(name) > 1 && strings.HasSuffix(rest[:afterKey], ":") && jstext.TrimLeft(rest[afterKey:] + " x")[0] != '/':
			if size = afterKey; rankOf(name) == otherKey {
				k.doubtful, size = true, len(rest)
				if jstext.Trim(rest[afterKey:]) == "" {
					return
				}
			}
		default:
			w := readWord(text, at, rest, brackets > 0)
			if size = max(w.end-at, size); len(pattern.SplitAtCommas(w.value)) > 0 && (w.quote != 0 || !isKeyword(w.value)) {
				k.words = append(k.words, w)
			}
			lineStart = false
		}
		at += size
	}
}

func firstField(text string) string {
	field, _, _ := strings.Cut(text, " ")
	return field
}

func withoutComment(text string) string {
	text, _, _ = strings.Cut(text, " #")
	text, _, _ = strings.Cut(text, "\t#")
	return strings.TrimRightFunc(text, jstext.IsSpace)
}

func isKeyword(value string) bool {
	switch strings.ToLower(value) {
	case "~", "null", "true", "false", "{}":
		return true
	}
	return strings.Trim(value, "0123456789") == ""
}

func isBullet(text string, lineStart bool) bool {
	first, size := utf8.DecodeRuneInString(text)
	spaced := jstext.TrimLeft(text[size:]) != text[size:]
	if first == '-' {
		return lineStart || spaced
	}
	return lineStart && spaced && strings.ContainsRune("*+•–—", first) && withoutComment(text) != "*"
}

// opensList tells [a, b] from a pattern that starts with a character class.
func opensList(text string) bool {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '"', '\'':
			return true
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return strings.IndexByte(",]#", jstext.TrimLeft(text[i+1:] + ",")[0]) >= 0
			}
		}
	}
	return true
}

func readWord(text string, start int, line string, inList bool) word {
	quote, size := utf8.DecodeRuneInString(line)
	if !strings.ContainsRune(quoteMarks, quote) {
		plain := plainWord(line, inList)
		return word{span: span{start, start + len(plain)}, value: plain}
	}
	if strings.HasSuffix(jstext.Trim(line), ",") && strings.Count(line, string(quote)) == 1 && quote < utf8.RuneSelf {
		line = text[start:] // a list with commas goes on in the next line
	}
	inside, length := quotedWord(line[size:], quote)
	if length == 0 {
		inside = plainWord(rowAt(text, start).text[size:], inList)
		length = len(inside)
		inside = strings.TrimRight(inside, quoteMarks)
	}
	return word{span{start, start + size + length}, inside, quote}
}

func plainWord(line string, inList bool) string {
	depth := 0
	for i := 0; inList && i < len(line); i++ {
		switch c := line[i]; {
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == ']'):
			return withoutComment(line[:i])
		case c == '}' || c == ']':
			depth--
		}
	}
	return withoutComment(line)
}

// quotedWord reads up to the closing mark. The length, which includes it, is 0 if there is none.
func quotedWord(text string, quote rune) (value string, length int) {
	for i, r := range text {
		closes := r == quote || quote >= utf8.RuneSelf && strings.ContainsRune(quoteMarks, r)
		length = i + utf8.RuneLen(r)
		if !closes || length < len(text) && strings.IndexByte(" \t\r\n,;]#", text[length]) < 0 {
			continue
		}
		value = text[:i]
		if quote == '\'' {
			return strings.ReplaceAll(value, "''", "'"), length
		}
		// Backslashes that make no escape, or a control character, were meant as they stand.
		if quote == '"' && strings.Contains(value, `\`) {
			unescaped, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(value) + `"`)
			if err == nil && !strings.ContainsFunc(unescaped, unicode.IsControl) {
				value = unescaped
			}
		}
		return value, length
	}
	return "", 0
}

// Quote writes a pattern as a YAML string.
func Quote(value string) string {
	if strings.ContainsAny(value, `\"`) {
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return `"` + value + `"`
}

func quoteAll(patterns []string) []string {
	quoted := make([]string, len(patterns))
	for i, pattern := range patterns {
		quoted[i] = Quote(pattern)
	}
	return quoted
}

// needsQuotes reports whether YAML may take an unquoted value for something other than text.
func needsQuotes(value string) bool {
	return strings.IndexByte("*{[@!&%`#|>?", value[0]) >= 0
}
