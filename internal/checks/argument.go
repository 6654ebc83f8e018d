package checks

import (
	"fmt"
	"iter"
	"strings"
	"unicode"

	"rulekeeper/internal/lint"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

const (
	repeatedWords = 12
	// A rule and its decision may share the instruction itself, which seldom has this many words or gives a reason.
	longestInstruction = 20
	reasonWords        = "because,since,otherwise,so that,the reason"
)

var argumentRepeated = lint.Check{
	ID:      "argument-repeated",
	Level:   diag.Advice,
	Trigger: "An instruction file repeats, word for word, 20 words of the decisions file, or 12 that give a reason.",
	Advice: "The reasons are paid for whenever the rule loads. Keep the instruction in the rule, and cite the " +
		"decision for the rest.",
	Needs: lint.Text,
	Run:   runArgumentRepeated,
}

func runArgumentRepeated(p *lint.Pass) {
	if len(p.Selected.Files) == 0 {
		return
	}
	path, entry := configured(p, p.Config.Decisions)
	if entry.Type != fsys.Regular {
		return
	}
	decisions := readConfigured(p, path)
	passages := map[uint64]int{}
	for passage, hash := range passagesOf(decisions, 0) {
		passages[hash] = passage.Start
	}
	for _, s := range subjectsOf(p, p.Selected.Files, nil) {
		if s.path == path || !p.InRepository(s.path) {
			continue
		}
		var repeats []markdown.Range
		var sources []int
		for passage, hash := range passagesOf(s.text, s.BodyOffset) {
			if source, repeated := passages[hash]; !repeated {
				continue
			} else if last := len(repeats) - 1; last >= 0 && passage.Start <= repeats[last].End {
				repeats[last].End = passage.End
			} else {
				repeats, sources = append(repeats, passage), append(sources, source)
			}
		}
		for i, repeat := range repeats {
			if outline := s.Markdown(); !inRanges(outline.Comments, repeat.Start) {
				words := strings.Fields(outline.Slice(repeat))
				text := strings.Join(words, " ")
				if len(words) < longestInstruction && !phrase.Any(strings.ToLower(text), reasonWords) {
					continue
				}
				p.Report(diag.Finding{Path: s.path, Line: outline.Line(repeat.Start), Key: display.Shorten(text, maxHeading), Message: fmt.Sprintf(
					"This passage repeats %s:%d and costs %s whenever the file loads. Keep the instruction here, and cite the decision for its reasons.",
					p.Config.Decisions, lineNumber(decisions, sources[i]), display.Count(p.Tokenizer.Count(text), "token"))})
			}
		}
	}
}

// passagesOf gives every run of repeatedWords words outside fences, with a hash that ignores case, markup and wrapping.
func passagesOf(text string, offset int) iter.Seq2[markdown.Range, uint64] {
	return func(yield func(markdown.Range, uint64) bool) {
		var starts [repeatedWords]int
		var hashes [repeatedWords]uint64
		var sum uint64
		count := 0
		for at, line := range unfencedLines(text, offset) {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				at += strings.Index(text[at:], word)
				slot, hash := count%repeatedWords, xxhash.Sum64String(strings.ToLower(word))
				// A sum forgets the order, but no two real passages of this length differ in that alone.
				sum += hash - hashes[slot]
				starts[slot], hashes[slot] = at, hash
				at, count = at+len(word), count+1
				if count >= repeatedWords && !yield(markdown.Range{Start: starts[count%repeatedWords], End: at}, sum) {
					return
				}
			}
		}
	}
}
