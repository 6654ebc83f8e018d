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

var argumentRepeated = &lint.Check{
	ID:      "argument-repeated",
	Level:   diag.Advice,
	Summary: "An instruction file repeats, word for word, 20 words of the decisions file, or 12 that give a reason.",
	Help: "The reasons are paid for whenever the rule loads. Keep the instruction in the rule, and cite the " +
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
	path, decisions := readDecisions(p)
	sources := map[uint64]int{}
	for run, hash := range wordRuns(decisions) {
		sources[hash] = decisions.Line(run.Start)
	}
	for _, file := range p.Selected.Files {
		if len(sources) == 0 || file.Path == path || !p.InRepository(file.Path) {
			continue
		}
		d := file.Markdown()
		for _, found := range repeatsIn(d, sources) {
			words := strings.Fields(d.Slice(found.Range))
			text := strings.Join(words, " ")
			if len(words) < longestInstruction && !phrase.Reason.In(text) {
				continue
			}
			p.Report(diag.Finding{
				Path: file.Path, Line: d.Line(found.Start), Key: display.Shorten(text, maxHeading),
				Message: fmt.Sprintf("This passage repeats %s:%d and costs %s whenever the file loads. "+
					"Keep the instruction here, and cite the decision for its reasons.",
					p.Config.Decisions, found.source, display.Count(p.Tokenizer.Count(text), "token")),
			})
		}
	}
}

// repeat is a text that also stands on a line of the decisions file.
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
		var starts []int
		var words []string
		for _, passage := range d.Passages {
			end := passage.Start
			for word := range strings.FieldsFuncSeq(d.Slice(passage), func(r rune) bool { return !phrase.IsWordRune(r) }) {
				starts = append(starts, end+strings.Index(d.Text[end:], word))
				words = append(words, strings.ToLower(word))
				end = starts[len(starts)-1] + len(word)
				first := len(words) - repeatedWords
				if first >= 0 &&
					!yield(markdown.Range{Start: starts[first], End: end}, xxhash.Sum64String(strings.Join(words[first:], " "))) {
					return
				}
			}
		}
	}
}
