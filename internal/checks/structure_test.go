package checks

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/tokens"
)

// generatedTexts joins random blocks, with either line ending.
func generatedTexts(blocks ...string) []string {
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 3000)
	for i := range texts {
		var text strings.Builder
		for range 1 + random.IntN(9) {
			text.WriteString(blocks[random.IntN(len(blocks))] + "\n")
		}
		texts[i] = text.String()
		if i%2 == 1 {
			texts[i] = strings.ReplaceAll(texts[i], "\n", "\r\n")
		}
	}
	return texts
}

func TestChecksSurviveAnyText(t *testing.T) {
	texts := generatedTexts("`", "`a/b.c`", "[a](", "b.md)", "](<", "]: ", "[→", "]", "# ", "C# ", "a.## B", "|", "- ",
		"\xff", "。", "<!--", "```md", "```", "İ read ", "add each new test here. ", "\u00a0", "|-|", "x:")
	for _, text := range texts {
		text = strings.Replace(strings.TrimSuffix(text, "\n"), "\n", "", len(text)%5)
		d := rules.Parse(text, tokens.Tokenizer(0)).Markdown()
		brokenFence(d)
		for _, m := range mentions.Paths(d) {
			if !strings.Contains(d.Slice(m.Range), m.Target) {
				t.Fatalf("%q is not at %v in %q", m.Target, m.Range, text)
			}
			mentions.IsHypothetical(d, m.Range)
		}
		for found := range sentencesOf(d) {
			if at := gluedHeading(found.lower); at >= 0 && found.lower[at] != '#' {
				t.Fatalf("no heading at %d in %q", at, found.lower)
			}
			if got := found.from(0); strings.ToLower(got) != found.lower {
				t.Fatalf("%q is written %q", found.lower, got)
			}
			for _, cell := range mentions.Cells(d, found.Range) {
				mentions.NamesIn(d, cell)
			}
		}
		for at := range citations(text) {
			if !strings.HasPrefix(text[at:], "[→") {
				t.Fatalf("no citation at %d in %q", at, text)
			}
		}
	}
}
