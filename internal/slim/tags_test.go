package slim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

// taggedText returns numbered texts and headings, some of them between tags that may touch them.
func taggedText(random *rand.Rand, count *int, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var parts []string
	for range 1 + random.IntN(4) {
		*count++
		number := fmt.Sprint(*count)
		part := pick(
			"Text #.\n", "- Text #.\n", "| a |\n|---|\n| Text #. |\n", "As follows:\n\n```\nText #.\n```\n",
			"%% Title\n\nText #.\n", "%%% Part\n\nText #.\n")
		part = strings.NewReplacer("#", number, "%", "#").Replace(part)
		if depth < 2 && random.IntN(3) == 0 {
			tags := [][2]string{
				{`<important if="case ` + number + ` is on the front-end">`, "</important>"},
				{"<rules_" + number + ">", "</rules_" + number + ">"},
				{"<details>\n" + pick("", "\n") + "<summary>Old " + number + "</summary>", "</details>"},
			}[random.IntN(3)]
			part = tags[0] + pick("\n\n", "\n\n", "\nText "+number+".\n\n") + taggedText(random, count, depth+1) +
				pick("", "\n", "  ") + tags[1] + "\n"
			if !strings.Contains(part, "#") {
				part = pick("", "Case "+number+" is this:\n\n", "Case "+number+":\n") + part
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n")
}

// noteTags adds to found the tags around each numbered text of a file.
func noteTags(t *testing.T, text string, found map[string]string) {
	t.Helper()
	var open []string
	isEmpty := false
	lead := ""
	for line := range strings.Lines(text) {
		switch line = strings.TrimLeft(line, " \ufeff"); {
		case strings.HasPrefix(line, "<!--"):
		case strings.HasPrefix(line, "Case"):
			lead = line
		case strings.HasPrefix(line, "<summary"):
			open[len(open)-1] += line
		case strings.HasPrefix(line, "</"):
			if isEmpty {
				t.Errorf("a pair of tags is empty in\n%s", text)
			}
			open = open[:len(open)-1]
		case strings.HasPrefix(line, "<"):
			open = append(open, lead+line)
			lead = ""
			isEmpty = true
		case strings.TrimSpace(line) != "":
			isEmpty = false
			if number := regexp.MustCompile(`Text \d+`).FindString(line); number != "" {
				found[number] += "in " + strings.Join(open, "")
			}
		}
	}
	if len(open) > 0 {
		t.Errorf("%q is not closed in\n%s", open, text)
	}
}

func TestTextKeepsTheTagsAroundIt(t *testing.T) {
	files := []string{"CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.md"}
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 3))
			text := []string{"# Shop\n\n", "\ufeff"}[seed%2] + taggedText(random, new(int), 0)
			root := cases.Dir(t, map[string]string{"CLAUDE.md": text})
			editor := editorAt(t, root)
			source, err := editor.Open("CLAUDE.md")
			if err != nil {
				t.Fatal(err)
			}
			var plan Plan
			for _, piece := range source.Pieces {
				if to := random.IntN(len(files)); to > 0 && piece.Movable() {
					place := Place{Path: files[to], Paths: []string{"src/**"}}
					plan.Steps = append(plan.Steps, Step{From: source, Range: piece.Range, To: place})
				}
			}
			outcome, err := editor.Prepare(t.Context(), plan)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			apply(t, changesOf(outcome))
			want := map[string]string{}
			noteTags(t, text, want)
			got := map[string]string{}
			for _, name := range files {
				after, _ := os.ReadFile(filepath.Join(root, name))
				noteTags(t, string(after), got)
			}
			if !maps.Equal(got, want) {
				t.Errorf("got %q, want %q in\n%s", got, want, text)
			}
		})
	}
}
