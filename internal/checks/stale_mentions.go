package checks

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
)

const (
	maxMention = 300 // bytes of a path

	placeholderWords = "foo bar baz qux xyz abc xxx yyy example sample something whatever your my some slug"
	placeholderNames = "name filename file path dir folder x y n feature-name component-name componentname skill-name module-name"
	// What tools write is often missing from a fresh clone, and from .gitignore when it is ignored elsewhere.
	generatedFolders = ".git node_modules dist obj tmp temp .cache generated __generated__ .venv venv .next worktrees"
	outputFolders    = "build out target coverage logs" // but src/logs/writer.ts is source
	generatedEndings = ".log .lock .pid .db .sqlite .jsonl .tmp .bak .local"

	interpreters  = "bash sh zsh source node bun tsx python python3 ruby pwsh"
	scriptEndings = ".sh .py .js .mjs .cjs .ts .rb .ps1"
	sourceEndings = ".sh .py .ts .tsx .go .rb .java .kt .cs .swift .php"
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
		if !strings.Contains(line, "`") && !strings.Contains(line, "]") && !strings.Contains(line, `="`) {
			continue
		}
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

// spanPath gives the relative path that a code span consists of, or the script that it runs.
func spanPath(code string) (string, bool) {
	if len(code) > maxMention || !strings.ContainsAny(code, `/\`) {
		return "", false
	}
	if command, rest, spaced := strings.Cut(code, " "); spaced {
		if isAnyOf(command, interpreters) {
			command, _, _ = strings.Cut(rest, " ")
		}
		if code = command; !isAnyOf(path.Ext(code), scriptEndings) {
			return "", false
		}
	}
	code, _, _ = strings.Cut(code, "#")
	if file, _, found := strings.Cut(code, ":"); found && path.Ext(file) != "" { // a line or a symbol
		code = file
	}
	if !strings.Contains(code, "/") && path.Ext(code) != "" {
		code = strings.ReplaceAll(code, `\`, "/")
	}
	target := strings.TrimPrefix(code, "./")
	// Upward, anything but a document is an example of an import.
	if strings.HasPrefix(target, "../") && path.Ext(target) != ".md" {
		return "", false
	}
	return target, strings.IndexByte(strings.TrimSuffix(target, "/"), '/') > 0 && isLiteralPath(target, "")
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
		if isAnyOf(strings.ToLower(stem), placeholderNames) || strings.HasSuffix(stem, "-") || strings.HasSuffix(stem, "1-title") || strings.HasSuffix(stem, "_") && stem[0] != '_' {
			return true
		}
		for _, word := range wordsOfName(stem) {
			if isAnyOf(strings.ToLower(word), placeholderWords) || strings.Trim(word, "XNY") == "" || strings.HasPrefix(word, "YYYY") {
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
		if isAnyOf(name, generatedFolders) || isAnyOf(name, outputFolders) && (strings.HasPrefix(target, name) || !isAnyOf(path.Ext(target), sourceEndings)) {
			return true
		}
	}
	name := path.Base(target)
	isMemory := strings.HasPrefix(target, "memory/") && path.Ext(name) == ".md" // Claude Code's own, in the user's home
	return isMemory || isAnyOf(path.Ext(name), generatedEndings) || strings.Contains("."+name, ".local.") || strings.HasPrefix(name, ".env")
}
