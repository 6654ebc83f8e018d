package checks

import (
	"iter"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// order is a sentence that tells the model to do something, split at its verb.
type order struct {
	sentence
	before, object string // in lower case; the object begins with the verb
	verb           int    // its index in words
}

// ordersIn yields the sentences that command one of the space-separated verbs and have a line which passes the quick test.
func ordersIn(s subject, verbs string, quick func(lowerLine string) bool) iter.Seq[order] {
	return func(yield func(order) bool) {
		for found := range sentencesIn(s, quick) {
			at := 0
			for i, word := range found.words {
				lower := strings.ToLower(word)
				before, verb := found.lower[:at], strings.Trim(lower, `*_:,("`)
				// A capital marks the start of an order after a line that has no full stop.
				if isAnyOf(verb, verbs) && (commands(before, verb) || word[0] != lower[0] && !strings.HasSuffix(verb, "ed") && startsLine(s.text, found, word)) {
					if !forbids(before) && !yield(order{found, before, found.lower[at:], i}) {
						return
					}
					break
				}
				at += len(lower) + len(" ")
			}
		}
	}
}

func startsLine(text string, found sentence, word string) bool {
	return strings.Contains(text[found.Start:found.End], "\n"+word)
}

// commands reports whether a verb after this text gives an order. Elsewhere it describes, or is a noun.
func commands(before, verb string) bool {
	before = strings.TrimRight(before, " *_")
	last := before[strings.LastIndexAny(before, " *_")+1:]
	switch end, _ := utf8.DecodeLastRuneInString(last); {
	case strings.HasSuffix(verb, "ed") || verb == "written":
		return isAnyOf(last, "be get gets")
	case strings.HasSuffix(verb, "ing"):
		return isAnyOf(last, "by without required mandatory")
	case !unicode.IsLetter(end) || isAnyOf(verb, "go goes"):
		return true
	}
	return strings.HasSuffix(last, "ly") && last != "only" || phrase.Any(before, "until you") ||
		strings.HasSuffix(last, "ing") && phrase.Any(before, "before "+last) ||
		isAnyOf(last, "always must should shall please first then and also to") && !phrase.Any(before, "easy to,how to,when to")
}

// reportSentence reports a sentence, unless it stands in a comment that the host strips.
func reportSentence(p *lint.Pass, s subject, found sentence, finding diag.Finding) bool {
	outline := s.Markdown()
	if s.file != nil && inRanges(outline.Comments, found.Start) {
		return false
	}
	finding.Path, finding.Line = s.path, outline.Line(found.Start)
	p.Report(finding)
	return true
}

// namedFiles gives the files in the repository that a text of the file at path names.
func namedFiles(p *lint.Pass, path, text string) []string {
	home, _ := rules.HomeOf(path)
	var files []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
	}) {
		if name = strings.TrimRight(name, "."); filepath.Ext(name) == "" {
			continue
		}
		for _, dir := range []string{filepath.Dir(path), home, p.Launch, p.Root} {
			if real, entry := p.Resolve(filepath.Join(dir, name)); entry.Type == fsys.Regular && p.InRepository(real) {
				files = append(files, real)
				break
			}
		}
	}
	return files
}
