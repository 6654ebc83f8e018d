package checks

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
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
		if texts[i] = text.String(); i%2 == 1 {
			texts[i] = strings.ReplaceAll(texts[i], "\n", "\r\n")
		}
	}
	return texts
}

func TestQuickScanMissesNoBrokenFence(t *testing.T) {
	broken := 0
	for _, text := range generatedTexts("```", "```", "```sh", "```markdown", "````", "~~~", "", "text", "Run:", "- item\n  ```\n  code\n  ```", "- item\n  ```\ncode\n  ```", "> ```\n> code\n> ```") {
		if fence, message := brokenFence(markdown.Parse(text, 0)); fence != nil {
			if broken++; !mayBreakFence(text) {
				t.Fatalf("the scan passes %q, but: %s", text, message)
			}
		}
	}
	if broken < 100 {
		t.Errorf("only %d texts had a broken fence", broken)
	}
}

func TestQuickScanMissesNoRepeatedHeading(t *testing.T) {
	repeated := 0
	for _, text := range generatedTexts("# A", "## A", "## *a* ##", "## B", "### A", "\nA\n---", "\nA\n===", "", "text", "```\n# A\n```", "\n---") {
		seen := map[markdown.Section]bool{}
		for _, section := range markdown.Parse(text, 0).Sections {
			same := markdown.Section{Parent: section.Parent, Level: section.Level, Title: strings.ToLower(section.Title)}
			if seen[same] {
				if repeated++; !mayRepeatHeading(subject{Document: &rules.Document{}, text: text}) {
					t.Fatalf("the scan passes %q", text)
				}
			}
			seen[same] = true
		}
	}
	if repeated < 100 {
		t.Errorf("only %d headings were repeated", repeated)
	}
}

func TestScansSurviveAnyText(t *testing.T) {
	for _, text := range generatedTexts("`", "`a/b.c`", "](", "](<", "]: ", "[→", "]", "# ", "C# ", "a.## B", "|", "- ", "\xff", "。", "<!--") {
		text = strings.Replace(strings.TrimSuffix(text, "\n"), "\n", "", len(text)%5)
		for _, m := range mentionsIn(subject{Document: &rules.Document{}, text: text}) {
			if !strings.Contains(text[m.Start:m.End], m.target) {
				t.Fatalf("%q is not at %v in %q", m.target, m.Range, text)
			}
			isHypothetical(text, m)
		}
		for line := range strings.Lines(text) {
			if at := gluedHeading(line); at >= 0 && line[at] != '#' {
				t.Fatalf("no heading at %d in %q", at, line)
			}
			namesInCell(line)
		}
		for at := range citations(text) {
			if !strings.HasPrefix(text[at:], citationOpen) {
				t.Fatalf("no citation at %d in %q", at, text)
			}
		}
	}
}

func TestWordingAroundAPath(t *testing.T) {
	for text, want := range map[string]bool{
		"Handlers are registered in `src/api/gone.ts`.":                         false,
		"When you write a new handler, always start from `src/api/gone.ts`.":    false,
		"New endpoints go through `src/api/gone.ts`.":                           false,
		"Never edit `src/api/gone.ts` by hand.":                                 false,
		"For an example, see `src/api/gone.ts`.":                                false,
		"The old client was removed. Use `src/api/gone.ts`.":                    false,
		"- The old client was removed\n- Use `src/api/gone.ts`":                 false,
		"Key files:\n\n- `src/api/gone.ts`":                                     false,
		"Name it after its route, e.g. `src/api/gone.ts`.":                      true,
		"Name it after its route, for example\n`src/api/gone.ts`.":              true,
		"In `src/api/gone.ts`:\n\n```ts\nexport {}\n```":                        true,
		"Create `src/api/gone.ts` first.":                                       true,
		"Read `src/api/gone.ts` if it exists.":                                  true,
		"`src/api/gone.ts` was removed.":                                        true,
		"Examples:\n\n- one\n- `src/api/gone.ts`":                               true,
		"| Retired | Now |\n| --- | --- |\n| `src/api/gone.ts` | the gateway |": true,
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			found := mentionsIn(subject{Document: &rules.Document{}, text: text})
			if len(found) != 1 || isHypothetical(text, found[0]) != want {
				t.Errorf("%q: want one path, hypothetical: %v", text, want)
			}
		}
	}
}
