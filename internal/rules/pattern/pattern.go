// Package pattern matches paths against a rule's paths: as the host does.
package pattern

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/jstext"
)

// Pattern is one line of the .gitignore that the host builds from a scope.
type Pattern struct {
	Line    string // after brace expansion, without a trailing /**
	Source  int    // the index in Scope.Written
	Negated bool

	Glob       string // for doublestar, over folded paths; empty when nothing can match
	Literal    string // the longest text that every match holds: most paths are refused by this alone
	Anchored   bool   // Glob is for the whole path, not for its last name
	FolderOnly bool
}

// Void reports whether the host drops this pattern, as a comment or for its syntax.
func (p *Pattern) Void() bool { return p.Glob == "" }

// SpellsOut reports whether the pattern is the end of a path, with no wildcard but a leading **/.
// A bare name, such as README.md, is not: it matches files in other folders too.
func (p *Pattern) SpellsOut(path string) bool {
	plain := strings.TrimPrefix(strings.ReplaceAll(p.Glob, `\`, ""), "**/")
	if p.Negated || !strings.Contains(plain, "/") || strings.Contains(plain, "*") {
		return false
	}
	return strings.HasSuffix(Fold(escapable(path)), "/"+plain)
}

// Literal returns the pattern for one path.
func Literal(path string) string {
	line := strings.ReplaceAll(strings.ReplaceAll(escapable(path), "[", `\[`), "]", `\]`)
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!") {
		return `\` + line
	}
	return line
}

// escapable writes ? for each character that the host has no escape for.
func escapable(path string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`,{}*\`, r) {
			return '?'
		}
		return r
	}, path)
}

func compile(line string, source int) Pattern {
	p := Pattern{Line: line, Source: source}
	if line[0] == '#' {
		return p
	}
	line, p.Negated = strings.CutPrefix(line, "!")
	if trimmed := strings.TrimRightFunc(line, jstext.IsSpace); !strings.HasSuffix(trimmed, `\`) {
		line = trimmed
	}
	if line == "" && p.Negated {
		line = "*"
	}
	line, p.FolderOnly = strings.CutSuffix(line, "/")
	p.Anchored = strings.Contains(line, "/")
	p.Glob, p.Literal = translate(strings.TrimPrefix(line, "/"), p.FolderOnly)
	return p
}

func (p *Pattern) matches(path, name string, isFolder bool) bool {
	if !p.Anchored {
		path = name
	}
	return p.Glob != "" && (isFolder || !p.FolderOnly) && strings.Contains(path, p.Literal) &&
		doublestar.MatchUnvalidated(p.Glob, path)
}

// Fields describes a Pattern to the cache.
func (p *Pattern) Fields(c *cache.Codec) {
	cache.String(c, &p.Line)
	cache.Number(c, &p.Source)
	cache.Bool(c, &p.Negated)
	cache.String(c, &p.Glob)
	cache.String(c, &p.Literal)
	cache.Bool(c, &p.Anchored)
	cache.Bool(c, &p.FolderOnly)
}

// translate respells a pattern for doublestar. The host turns it into a regular expression, and that shows through.
func translate(line string, folderOnly bool) (glob, longest string) {
	var out, literal strings.Builder
	wildcard := func(text string) {
		out.WriteString(text)
		literal.Reset()
	}
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		switch r {
		case '*':
			size = len(line[i:]) - len(strings.TrimLeft(line[i:], "*"))
			wildcard(stars(line[:i], size, line[i+size:], folderOnly))
		case '?':
			wildcard("?")
		case '[':
			inside, _, closed := strings.Cut(line[i+1:], "]")
			class := translateClass(inside)
			if !closed || class == "" {
				return "", ""
			}
			wildcard(class)
			size += len(inside) + 1
		case '\\':
			escaped, width := utf8.DecodeRuneInString(line[i+1:])
			r = escaped
			size = 1 + width
			if width == 0 || strings.ContainsRune("/?bBcfnrtv01234567", r) {
				return "", ""
			}
			if line[i:] == `\*` && !folderOnly { // A final star cannot be escaped.
				wildcard("*")
				break
			}
			if class := escapedClass(r); class != "" {
				wildcard(class)
				break
			}
			fallthrough
		default:
			folded := Fold(string(r))
			if strings.ContainsRune(`\*[]{}`, r) {
				out.WriteByte('\\')
			}
			out.WriteString(folded)
			literal.WriteString(folded)
			if literal.Len() > len(longest) {
				longest = literal.String()
			}
		}
		i += size
	}
	return out.String(), strings.Trim(longest, "/") // A ** can stand for nothing, and takes a slash with it.
}

// stars translates a run of stars, given the text on either side.
func stars(before string, count int, after string, folderOnly bool) string {
	switch {
	case count != 2 || before != "" && !strings.HasSuffix(before, "/") || after != "" && after[0] != '/':
		return "*"
	case before == "**/": // A second **/ at the start needs a folder.
		return "*/**"
	case after == "" && !folderOnly:
		return "**/*"
	}
	return "**"
}

func escapedClass(letter rune) string {
	classes := map[rune]string{
		'd': "[0-9]", 'w': "[0-9A-Z_]", 's': "[ \t]",
		'D': "[^0-9]", 'W': "[^0-9A-Z_]", 'S': "[^ \t]",
	}
	return classes[letter]
}

// translateClass takes the inside of [...]. Neither ! nor ^ negates it, and a range that runs backwards is dropped.
func translateClass(inside string) string {
	if strings.ContainsAny(inside, "*?") || strings.HasSuffix(inside, `\`) {
		return ""
	}
	var ranges []rune
	add := func(low, high rune) {
		if low <= high {
			ranges = append(ranges, '\\', low, '-', '\\', high)
		}
	}
	if strings.Contains(inside, `\`) {
		inside = strings.NewReplacer(`\d`, "0-9", `\w`, "0-9a-z_", `\s`, " ",
			`\t`, "\t", `\r`, "\r", `\n`, "\n", `\f`, "\f", `\`, "").Replace(inside)
	}
	members := []rune(inside)
	for i := 0; i < len(members); i++ {
		low := members[i]
		high := low
		if i+2 < len(members) && members[i+1] == '-' {
			high = members[i+2]
			i += 2
		}
		add(low, high)
		if low < utf8.RuneSelf {
			low = max(low, 'a')
			high = min(high, 'z')
		}
		if low <= high {
			add(unicode.ToUpper(low), unicode.ToUpper(high))
		}
	}
	if ranges == nil {
		return ""
	}
	return "[" + string(ranges) + "]"
}

// privatePlane is the start of the last private use plane of Unicode.
const privatePlane = 0x100000

// Fold returns text as the host's matcher sees it: without letter case, and in UTF-16 units, so ? is half an emoji.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToUpper(text)
	}
	var units []rune
	for _, r := range text {
		if high, low := utf16.EncodeRune(r); high != unicode.ReplacementChar {
			units = append(units, privatePlane+high, privatePlane+low)
		} else if upper := unicode.ToUpper(r); r < utf8.RuneSelf || upper >= utf8.RuneSelf {
			units = append(units, upper)
		} else {
			units = append(units, r)
		}
	}
	return string(units)
}
