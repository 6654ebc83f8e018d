package checks

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
)

const (
	maxMention  = 300 // bytes of a path
	maxSentence = 200 // bytes on each side of a path that can say what it is

	placeholderWords = "foo bar baz qux xyz abc xxx yyy example sample something whatever your my some"
	placeholderNames = "name filename file path dir folder x y n feature-name component-name componentname skill-name module-name"
	// What tools write is often missing from a fresh clone, and from .gitignore when it is ignored elsewhere.
	generatedFolders = ".git node_modules dist build out target obj coverage tmp temp logs .cache generated __generated__ .venv venv .next worktrees"
	generatedEndings = ".log .lock .pid .db .sqlite .jsonl .tmp .bak .local"

	// These words in its sentence say that a path need not exist.
	exampleWords = "e.g,eg,example*,for instance,such as,like,say,would,could,might,imagine,suppose,z. b,z.b,p. ej,ex:,例,如,예:,예시"
	absenceWords = "if it exists,if exists,if present,if any,if one,if missing,if available,exists,exist,when present,optional*,absent,missing," +
		"not yet,planned,future,todo,will,proposed,there is no,removed,deleted,retired,renamed,moved,relocated,replaced,replaces,formerly,former,previously," +
		"no longer,legacy,deprecated,obsolete,old,was,were,gitignored,git-ignored,ignored,untracked,not committed,upstream,other repo*," +
		"删除,移除,废弃,不存在,削除,廃止,삭제,폐기"
	outputWords = "create*,creating,generat*,write,writes,written,writing,save,saves,saved,output*,produce*,emit*,append*,logged,copied,copies,scaffold*," +
		"introduc*,new,生成,创建,新建,作成,出力,생성"
)

// mention is a path that a text names.
type mention struct {
	markdown.Range        // as it is written
	target         string // with slashes, and without a line number or fragment
	isLink         bool
}

// mentionsIn finds what may be a link or a path in backticks, without parsing.
func mentionsIn(s subject) []mention {
	var found []mention
	for offset, line := range unfencedLines(s.text, s.BodyOffset) {
		for at := 0; strings.Contains(line[at:], "`"); {
			at += strings.IndexByte(line[at:], '`') + 1
			length := strings.IndexByte(line[at:], '`')
			if length < 0 {
				break
			}
			if target, ok := spanPath(line[at : at+length]); ok {
				found = append(found, mention{markdown.Range{Start: offset + at, End: offset + at + length}, target, false})
			}
		}
		for _, opener := range [...]string{"](", "]: ", `href="`, `src="`} {
			for at := 0; strings.Contains(line[at:], opener); {
				at += strings.Index(line[at:], opener) + len(opener)
				written := linkDestination(line, at)
				if target, ok := linkPath(line[written.Start:written.End]); ok {
					found = append(found, mention{markdown.Range{Start: offset + written.Start, End: offset + written.End}, target, true})
				}
			}
		}
	}
	return found
}

// linkDestination delimits the destination that starts at an offset in line.
func linkDestination(line string, at int) markdown.Range {
	closers, depth := "\" \t\r\n", 0
	if strings.HasPrefix(line[at:], "<") {
		closers, at = ">\r\n", at+1
	}
	end := at
	for ; end < min(len(line), at+maxMention) && strings.IndexByte(closers, line[end]) < 0; end++ {
		if line[end] == '(' {
			depth++
		} else if line[end] == ')' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return markdown.Range{Start: at, End: end}
}

// linkPath gives the file or folder that a link's destination names.
func linkPath(written string) (string, bool) {
	written, _, _ = strings.Cut(written, "#")
	written, _, _ = strings.Cut(written, "?")
	target, err := url.PathUnescape(withoutLineNumber(written))
	// Without a slash or an extension it is a placeholder or a page of a site: [title](url).
	return target, err == nil && strings.ContainsAny(target, "./") && !strings.HasPrefix(target, "//") && !strings.HasPrefix(target, "www.") &&
		isLiteralPath(target, " ()")
}

// spanPath gives the relative path that a code span consists of.
func spanPath(code string) (string, bool) {
	if len(code) > maxMention || !strings.Contains(code, "/") {
		return "", false
	}
	code, _, _ = strings.Cut(code, "#")
	code, _, _ = strings.Cut(code, "::")
	target := strings.TrimPrefix(withoutLineNumber(code), "./")
	return target, strings.IndexByte(strings.TrimSuffix(target, "/"), '/') > 0 && !strings.HasPrefix(target, "../") && isLiteralPath(target, "")
}

func withoutLineNumber(written string) string {
	if file, place, ok := strings.Cut(written, ":"); ok && place != "" && strings.Trim(place, "0123456789:-,") == "" && strings.Contains(file, ".") {
		return file
	}
	return written
}

// isLiteralPath refuses globs, variables, addresses and ellipses.
func isLiteralPath(target, alsoAllowed string) bool {
	return !strings.Contains(target, "...") && !strings.ContainsFunc(target, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+", r) && !strings.ContainsRune(alsoAllowed, r)
	})
}

// isPlaceholder recognises a name that stands for any: src/foo.ts, docs/ADR-NNN.md, src/MyComponent.tsx.
func isPlaceholder(target string) bool {
	if strings.Contains(target, "path/to") {
		return true
	}
	for name := range strings.SplitSeq(target, "/") {
		stem, _, _ := strings.Cut(name, ".")
		if isAnyOf(strings.ToLower(stem), placeholderNames) || strings.HasSuffix(stem, "-") || strings.HasSuffix(stem, "_") && stem[0] != '_' {
			return true
		}
		for _, word := range wordsOfName(stem) {
			if isAnyOf(strings.ToLower(word), placeholderWords) || strings.Trim(word, "XNY") == "" {
				return true
			}
		}
	}
	return false
}

// wordsOfName splits at punctuation, digits and the humps of camel case.
func wordsOfName(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isGenerated(target string) bool {
	for name := range strings.SplitSeq(target, "/") {
		if isAnyOf(name, generatedFolders) {
			return true
		}
	}
	name := path.Base(target)
	return isAnyOf(path.Ext(name), generatedEndings) || strings.Contains(name, ".local.") || strings.HasPrefix(name, ".env")
}

// isHypothetical reports whether the sentence around a path makes it an example, an output or a thing of the past.
func isHypothetical(text string, m mention) bool {
	before, after := text[max(m.Start-maxSentence, 0):m.Start-1], text[m.End+1:min(m.End+maxSentence, len(text))]
	before, after = wordingOf(before[sentenceStart(before):]), wordingOf(after[:sentenceEnd(after)])
	return saysAny(before, exampleWords) || saysAny(before, outputWords) || saysAny(before+" "+after, absenceWords) ||
		saysAny(after, "create it,created,generated,written") || isAnyOf(lastWord(before), "no not never")
}

func lastWord(text string) string {
	text = strings.TrimRight(text, " *")
	return text[strings.LastIndexAny(text, " *(\n")+1:]
}

// wordingOf gives text in lower case, without the paths and code that it holds.
func wordingOf(text string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if !strings.Contains(word, "`") || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxLatin1 }) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// endsSentence reports whether a sentence, list item or table row ends at an offset. A wrapped line goes on.
func endsSentence(text string, at int) bool {
	switch rest := text[at+1:]; text[at] {
	case '\n':
		_, isItem := cutListMarker(rest)
		start := strings.LastIndexByte(text[:at], '\n') + 1
		rest = strings.TrimLeft(rest, " \t\r")
		return isItem || rest != "" && strings.IndexByte("\n|#", rest[0]) >= 0 || strings.HasPrefix(text[start:], "#") || strings.TrimSpace(text[start:at]) == "" && start > 0
	case '.', '!', '?':
		return rest != "" && rest[0] <= ' ' && (at < 2 || text[at-2] != '.') // not e.g.
	}
	return strings.HasSuffix(text[:at+1], "。")
}

func sentenceStart(before string) int {
	at := len(before)
	for at > 0 && !endsSentence(before, at-1) {
		at--
	}
	return at
}

func sentenceEnd(after string) int {
	at := 0
	for at < len(after) && !endsSentence(after, at) {
		at++
	}
	return at
}
