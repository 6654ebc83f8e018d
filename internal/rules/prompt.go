package rules

import (
	"iter"
	"strings"
	"unicode"

	"rulekeeper/internal/fsys"
)

const maxPromptPaths = 20 // A pasted log holds thousands, and each one is looked up.

// PathsIn yields the first paths that a prompt names, made absolute, and whether each is an @ mention.
func (p *Project) PathsIn(prompt string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		count := 0
		isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()<>，。、：", r) }
		for word := range strings.FieldsFuncSeq(prompt, isBreak) {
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
