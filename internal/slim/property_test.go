package slim

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/hosttest/cases"
)

// generated is a CLAUDE.md with a place for each section. In a section, {{PATH}} stands for a link to PATH.
type generated struct {
	sections []string
	homes    []string
	moves    []move
	files    map[string]string
}

type move struct {
	part int
	Place
}

var homes = []string{"CLAUDE.md", "docs/old.md", "notes/deep/new.md", ".claude/rules/old.md", ".claude/rules/new.md"}

var linkMark = regexp.MustCompile(`\{\{([^}]*)\}\}`)

// seenFrom writes a section's links as a file at home needs them.
func seenFrom(home, section string) string {
	return linkMark.ReplaceAllStringFunc(section, func(mark string) string {
		target, _ := filepath.Rel(path.Dir(home), strings.Trim(mark, "{}"))
		return filepath.ToSlash(target)
	})
}

func generate(seed uint64) generated {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	g := generated{files: map[string]string{
		"docs/old.md":          pick("# Old\n\nKept text.\n", "Kept, no final newline", "- kept\r\n- list\r\n"),
		".claude/rules/old.md": "---\npaths:\n  - \"lib/**\"\n---\nKept rule" + pick("", "\n"),
	}}
	ending := pick("\n", "\r\n")
	count := 1 + random.IntN(8)
	afterBlank := true
	for i := range count {
		title := pick("Same", "Same", "`code` *and* more", "日本語", "Other")
		section := strings.Repeat("#", 1+random.IntN(4)) + " " + title + pick("", " ##") + "\n"
		if afterBlank && random.IntN(3) == 0 {
			section = title + "\n" + pick("===", "---") + "\n"
		}
		section += pick("", "\n") + fmt.Sprintf("Text number %d.\n", i)
		for range random.IntN(4) {
			section += "\n" + pick(
				"```sh\n# no heading\n[a](not/a/link.md)\n```\n", "~~~~\n```\n## Same\n```\n~~~~\n", "<!--\n# hidden\n-->\n",
				"> # quoted\n", "- item\n  # listed\n", "| a | b |\n|---|---|\n| [x]({{src/a.ts}}) | `[y](z)` |\n", "---\n",
				"See [a]({{docs/a.md}}#top \"title\"), ![i](<{{img/a b.png}}>) and [web](https://example.invalid/a).\n",
				"Ask @alice about @scope/package.  \t\n", "    # indented\n", "bad \xff byte\n")
		}
		afterBlank = random.IntN(2) == 0
		if afterBlank {
			section += "\n"
		}
		if i == count-1 && random.IntN(2) == 0 {
			section = strings.TrimRight(section, "\n")
		}
		home := pick(homes...)
		g.sections = append(g.sections, strings.ReplaceAll(section, "\n", ending))
		g.homes = append(g.homes, home)
		if move := (move{part: i + 1, Place: Place{Path: home}}); home != "CLAUDE.md" {
			if home == ".claude/rules/new.md" {
				move.Paths = []string{"src/**"}
			}
			g.moves = append(g.moves, move)
		}
	}
	head := pick("", "\ufeff", "---"+ending+"a: b"+ending+"---"+ending, "Preamble."+ending+ending)
	g.files["CLAUDE.md"] = head + seenFrom("CLAUDE.md", strings.Join(g.sections, ""))
	return g
}

func (g generated) prepare(t *testing.T, root string) *Outcome {
	t.Helper()
	editor := editorAt(t, root)
	source, err := editor.Open("CLAUDE.md")
	if err != nil {
		t.Fatal(err)
	}
	var plan Plan
	for _, move := range g.moves {
		plan.Steps = append(plan.Steps, Step{From: source, Range: source.Parts[move.part].Own(), To: move.Place})
	}
	outcome, err := editor.Prepare(t.Context(), plan)
	if err != nil {
		t.Fatalf("%v\n%q\n%v", err, g.files["CLAUDE.md"], g.homes)
	}
	return outcome
}

// copies counts the whole copies of a section, with the right links, in the files that it could be in.
func (g generated) copies(root string, section int) (whole, begun int) {
	for _, name := range homes {
		text, _ := os.ReadFile(filepath.Join(root, name))
		begun += strings.Count(string(text), fmt.Sprintf("Text number %d.", section))
		if name == g.homes[section] || name == "CLAUDE.md" {
			whole += strings.Count(string(text), seenFrom(name, g.sections[section]))
		}
	}
	return whole, begun
}

func (g generated) wantEachOnce(t *testing.T, root string) {
	t.Helper()
	for i, section := range g.sections {
		home, _ := os.ReadFile(filepath.Join(root, g.homes[i]))
		whole, begun := g.copies(root, i)
		if whole != 1 || begun != 1 || !strings.Contains(string(home), seenFrom(g.homes[i], section)) {
			t.Errorf("%q is there %d times, and whole %d times; %s is %q", section, begun, whole, g.homes[i], home)
		}
	}
	for name, before := range g.files {
		after, _ := os.ReadFile(filepath.Join(root, name))
		if name != "CLAUDE.md" && !strings.HasPrefix(string(after), before) {
			t.Errorf("%s was overwritten with %q", name, after)
		}
	}
}

func eachGenerated(t *testing.T, count uint64, test func(t *testing.T, g generated, root string)) {
	for seed := range count {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g := generate(seed)
			test(t, g, cases.Dir(t, g.files))
		})
	}
}

func changesOf(outcome *Outcome) []edit.Change { return slices.Concat(outcome.Backups, outcome.Edits) }

func apply(t *testing.T, changes []edit.Change) {
	t.Helper()
	if err := edit.Apply(changes...); err != nil {
		t.Fatal(err)
	}
}

func TestEachSectionLandsExactlyOnce(t *testing.T) {
	eachGenerated(t, 300, func(t *testing.T, g generated, root string) {
		apply(t, changesOf(g.prepare(t, root)))
		g.wantEachOnce(t, root)
	})
}

// Each write is atomic, so a kill leaves some first changes made.
func TestAKillLosesNothing(t *testing.T) {
	eachGenerated(t, 60, func(t *testing.T, g generated, root string) {
		for written, change := range changesOf(g.prepare(t, root)) {
			apply(t, []edit.Change{change})
			for i, section := range g.sections {
				if whole, _ := g.copies(root, i); whole == 0 {
					t.Fatalf("%q is lost after %d writes", section, written+1)
				}
			}
		}
		g.wantEachOnce(t, root)
	})
}

// Wherever a caveat stands among the first blocks, a subsection arrives beneath it, and no text changes its order.
func TestACaveatStaysAboveWhatItLimits(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		forms := []string{"Text %d.\n\n", "> Text %d.\n\n", "- Text %d.\n\n", "```\nText %d.\n```\n\n"}
		count := 1 + random.IntN(caveatPlaces)
		caveat := random.IntN(count)
		text := "## Old\n\n"
		for i := range count {
			form := forms[random.IntN(len(forms))]
			if i == caveat {
				form = "Text %d. " + []string{"It is", "⛔", "Do not use it:"}[random.IntN(3)] + " deprecated.\n\n"
			}
			text += fmt.Sprintf(form, i)
		}
		g := generated{files: map[string]string{"CLAUDE.md": text + "### Part\n\nText 9.\n\n### Rest\n\nMore.\n"}}
		to := Place{Path: ".claude/rules/new.md", Paths: []string{"src/**"}}
		g.moves = []move{{part: 1, Place: to}, {part: 2, Place: to}}[random.IntN(2):]
		root := cases.Dir(t, g.files)
		apply(t, changesOf(g.prepare(t, root)))
		for name, last := range map[string]string{to.Path: "Text 9.", "CLAUDE.md": "More."} {
			after, _ := os.ReadFile(filepath.Join(root, name))
			above, _, _ := strings.Cut(string(after), last)
			texts := regexp.MustCompile(`Text \d`).FindAllString(above, -1)
			if strings.Count(above, "deprecated") != 1 || !slices.IsSorted(texts) {
				t.Errorf("seed %d: %s is %q", seed, name, after)
			}
		}
	}
}
