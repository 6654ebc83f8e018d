package rules

import (
	"iter"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
)

const maxPromptPaths = 20 // A pasted log holds thousands, and each one is looked up.

// PathsIn yields the first paths that a prompt names, made absolute, and whether each is an @ mention.
func (p *Project) PathsIn(prompt string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		count := 0
		for rest := prompt; rest != ""; {
			var word string
			word, rest = p.cutWord(rest)
			name, isMention := strings.CutPrefix(word, "@")
			if path, ok := p.pathIn(name); ok {
				count++
				if !yield(path, isMention) || count == maxPromptPaths {
					return
				}
			}
		}
	}
}

// LoadsForMention reports whether the host loads a path's rules for an @ mention. It does not for a folder, or for a
// file that is too large to attach.
func (p *Project) LoadsForMention(path string) bool {
	const maxAttached = 256 << 10
	_, entry := p.Resolve(path)
	return entry.Type != fsys.Folder && entry.Size <= maxAttached
}

// cutWord returns the first word of a text, which may be empty. A path in quotes is one word, whatever it holds.
func (p *Project) cutWord(text string) (word, rest string) {
	unmarked := strings.TrimPrefix(text, "@")
	if unmarked != "" && strings.ContainsAny(unmarked[:1], "\"'`") {
		quoted, after, isClosed := strings.Cut(unmarked[1:], unmarked[:1])
		if isClosed && p.isOnePath(quoted) {
			return text[:len(text)-len(unmarked)] + quoted, after
		}
	}
	end := strings.IndexFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()<>，。、：", r)
	})
	if end < 0 {
		return text, ""
	}
	if end == 0 {
		_, size := utf8.DecodeRuneInString(text)
		return "", text[size:]
	}
	return text[:end], text[end:]
}

// isOnePath tells a path from a sentence or a command that starts or ends with one. The file exists, or else the
// spaces are all in a folder that does.
func (p *Project) isOnePath(name string) bool {
	path, ok := p.pathIn(name)
	if !ok || strings.ContainsAny(name, "\n,") || strings.Contains(name, ": ") {
		return false
	}
	if !strings.Contains(filepath.Base(path), " ") {
		path = filepath.Dir(path)
	}
	_, entry := p.Resolve(path)
	return entry.Type != fsys.Missing
}

// pathIn takes a word for a path if it exists, or if it has a folder and an extension. "and/or" and "Node.js" are none.
func (p *Project) pathIn(word string) (string, bool) {
	name := strings.TrimRight(word, ".:!?")
	if end := strings.IndexAny(name, ":#"); end > 1 { // A line's number follows, or it is a URL.
		name = name[:end]
	}
	slash := strings.LastIndexAny(name, `/\`)
	dot := strings.LastIndex(name, ".")
	if slash < 0 && dot < 0 || len(name) > fsys.MaxPath || strings.Trim(name, "./") == "" {
		return "", false
	}
	path := p.Abs(name)
	_, entry := p.Resolve(path)
	return path, entry.Type != fsys.Missing || slash > 0 && dot > slash
}
