package checks

import (
	"iter"
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// sentence is a sentence, a title or a table's row.
type sentence struct {
	markdown.Range
	words []string
	lower string // These are its words in lower case, with one space between them.
}

func sentencesOf(d *markdown.Document) iter.Seq[sentence] {
	const longest = 600 // In more bytes than this, words meet by chance.
	return func(yield func(sentence) bool) {
		for _, passage := range d.Passages {
			for each := range d.Sentences(passage) {
				words := strings.Fields(d.Slice(each))
				lower := strings.ToLower(strings.Join(words, " "))
				if len(lower) <= longest && !yield(sentence{Range: each, words: words, lower: lower}) {
					return
				}
			}
		}
	}
}

// until returns the sentence's words up to one of some phrases that follows an offset of lower.
func (s sentence) until(from int, phrases phrase.List) sentence {
	if end, _ := phrases.Find(s.lower[from:]); end >= 0 {
		s.lower = s.lower[:from+end]
		s.words = s.words[:len(strings.Fields(s.lower))]
	}
	return s
}

// from returns the words, as they are written, from an offset of lower on.
func (s sentence) from(offset int) string {
	return strings.Join(s.words[strings.Count(s.lower[:offset], " "):], " ")
}

// uncapped returns the line of the first sentence that gives an order, or 0 if any sentence on the topic sets a cap.
func uncapped(d *markdown.Document, isOrder func(lower string) bool, caps, topic phrase.List) (line int) {
	for each := range sentencesOf(d) {
		if caps.In(each.lower) && topic.In(each.lower) && !phrase.NoCap.In(each.lower) {
			return 0
		}
		if line == 0 && isOrder(each.lower) {
			line = d.Line(each.Start)
		}
	}
	return line
}

// namedFiles returns the files in the repository that some words of the file at a path name.
func namedFiles(p *lint.Pass, path, words string) []string {
	home, _ := rules.HomeOf(path)
	separates := func(r rune) bool { return !phrase.IsWordRune(r) && !strings.ContainsRune("_./-", r) }
	var files []string
	for name := range strings.FieldsFuncSeq(words, separates) {
		name = strings.TrimRight(name, ".")
		if filepath.Ext(name) == "" {
			continue
		}
		for _, dir := range []string{filepath.Dir(path), home, p.Launch, p.Root} {
			real, entry := p.ResolveInView(filepath.Join(dir, name))
			if entry.Type == fsys.Regular && p.InRepository(real) {
				files = append(files, real)
				break
			}
		}
	}
	return files
}
