package checks

import (
	"fmt"
	"iter"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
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

const (
	repeatedWords = 12
	// A rule and its decision may share the instruction itself, which seldom has this many words or gives a reason.
	longestInstruction = 20
)

func runArgumentRepeated(p *lint.Pass) {
	if len(p.Selected.Files) == 0 {
		return
	}
	path, decisions := readDecisions(p)
	sources := map[uint64]int{}
	for run, hash := range wordRuns(decisions) {
		sources[hash] = run.Start
	}
	for _, s := range subjectsOf(p, p.Selected.Files, nil) {
		if len(sources) == 0 || s.path == path || !p.InRepository(s.path) {
			continue
		}
		for _, found := range repeatsIn(s.Markdown(), sources) {
			words := strings.Fields(s.Markdown().Slice(found.Range))
			text := strings.Join(words, " ")
			if len(words) < longestInstruction && !phrase.Reason.In(text) {
				continue
			}
			p.Report(diag.Finding{
				Path: s.path, Line: s.Markdown().Line(found.Start), Key: display.Shorten(text, maxHeading),
				Message: fmt.Sprintf("This passage repeats %s:%d and costs %s whenever the file loads. "+
					"Keep the instruction here, and cite the decision for its reasons.",
					p.Config.Decisions, decisions.Line(found.source), display.Count(p.Tokenizer.Count(text), "token")),
			})
		}
	}
}

// repeat is a text that also stands at an offset of the decisions file.
type repeat struct {
	markdown.Range
	source int
}

func repeatsIn(d *markdown.Document, sources map[uint64]int) []repeat {
	var repeats []repeat
	for run, hash := range wordRuns(d) {
		source, ok := sources[hash]
		if last := len(repeats) - 1; ok && last >= 0 && run.Start <= repeats[last].End {
			repeats[last].End = run.End
		} else if ok {
			repeats = append(repeats, repeat{Range: run, source: source})
		}
	}
	return repeats
}

// wordRuns yields every run of repeatedWords words, with a hash that ignores case, markup and wrapping.
func wordRuns(d *markdown.Document) iter.Seq2[markdown.Range, uint64] {
	return func(yield func(markdown.Range, uint64) bool) {
		var starts [repeatedWords]int
		var hashes [repeatedWords]uint64
		var sum uint64
		count := 0
		for _, passage := range d.Passages {
			at := passage.Start
			for word := range strings.FieldsFuncSeq(d.Slice(passage), func(r rune) bool { return !isWordRune(r) }) {
				slot := count % repeatedWords
				starts[slot] = at + strings.Index(d.Text[at:], word)
				at = starts[slot] + len(word)
				// A sum forgets the order, but no two real passages of this length differ in that alone.
				sum -= hashes[slot]
				hashes[slot] = xxhash.Sum64String(strings.ToLower(word))
				sum += hashes[slot]
				count++
				if count >= repeatedWords && !yield(markdown.Range{Start: starts[count%repeatedWords], End: at}, sum) {
					return
				}
			}
		}
	}
}
