package slim

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

func editorAt(t *testing.T, root string) *Editor {
	t.Helper()
	project, err := workspace.Open(rules.Place{Launch: root})
	if err != nil {
		t.Fatal(err)
	}
	return NewEditor(project, nil)
}

// stepOf sends the piece that holds some words to a file, with its descendants.
func stepOf(t *testing.T, e *Editor, name, words, to string) Step {
	t.Helper()
	source, err := e.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	piece := source.Pieces[source.pieceAt(strings.Index(source.Markdown.Text, words))]
	piece.End = source.Pieces[piece.Next-1].End
	return Step{From: source, Range: piece.Range, To: Place{Path: to}}
}

func TestAPieceTakesAlongWhatGivesItMeaning(t *testing.T) {
	const rule = ".claude/rules/r.md"
	for name, c := range map[string]struct{ source, existing, kept, moved string }{
		"its headings, but not the project's title": {
			source: "# Shop\n## Staging\nSafe.\n### MOVE\nDrop it.\n",
			kept:   "# Shop\n## Staging\nSafe.\n", moved: "## Staging\n\n### MOVE\nDrop it.\n",
		},
		"a title that is the file's name stays behind": {
			source: "## Policy\nBe kind.\n# CLAUDE.md\nA shop.\n## MOVE\nDrop it.\n",
			kept:   "## Policy\nBe kind.\n# CLAUDE.md\nA shop.\n", moved: "## MOVE\nDrop it.\n",
		},
		"the title too, under another one": {
			source: "# Staging\n## MOVE\n", existing: "# Production\n",
			kept: "# Staging\n", moved: "# Production\n\n# Staging\n## MOVE\n",
		},
		"its file's name, if it has no title": {
			source: "Kept.\n\nMOVE\n", existing: "## Production\n",
			kept: "Kept.\n\n", moved: "## Production\n\n# From CLAUDE.md\n\nMOVE\n",
		},
		"no heading that is there already": {
			source: "Kept.\n## A\n### MOVE\n", existing: "## A\n### B\n",
			kept: "Kept.\n", moved: "## A\n### B\n\n### MOVE\n",
		},
		"its table's header": {
			source: "| a |\n|---|\n| 1 |\n| MOVE |\n| 3 |\n",
			kept:   "| a |\n|---|\n| 1 |\n| 3 |\n", moved: "| a |\n|---|\n| MOVE |\n",
		},
		"its introduction and its number": {
			source: "Never:\n1. a\n2. MOVE\n3. c\n",
			kept:   "Never:\n1. a\n3. c\n", moved: "Never:\n\n2. MOVE\n",
		},
		"an introduction that has nothing else": {
			source: "Never:\n\n- MOVE\n\nDo this.\n", kept: "Do this.\n", moved: "Never:\n\n- MOVE\n\n",
		},
		"the item above it": {
			source: "- API\n  - a\n  - MOVE\n- DB\n", kept: "- API\n  - a\n- DB\n", moved: "- API\n\n  - MOVE\n",
		},
		"the item and the introduction above a later part of it": {
			source: "- API\n  - a\n\n  Never:\n  - MOVE\n\n  End.\n",
			kept:   "- API\n  - a\n\n  End.\n", moved: "- API\n\n  Never:\n  - MOVE\n\n",
		},
		"a line between lists that it kept apart": {
			source: "Never:\n- a\n\nMOVE\n\n- b\n", kept: "Never:\n- a\n\n---\n\n- b\n", moved: "MOVE\n\n",
		},
		"its footnote": {
			source: "MOVE[^r]\n\n[^q]: Not this.\n[^r]: Not for\nfrancs.\n\n    Or yen.\n\nEnd.\n",
			kept:   "[^q]: Not this.\n[^r]: Not for\nfrancs.\n\n    Or yen.\n\nEnd.\n",
			moved:  "MOVE[^r]\n\n[^r]: Not for\nfrancs.\n\n    Or yen.\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := cases.Dir(t, map[string]string{"CLAUDE.md": c.source, rule: c.existing})
			e := editorAt(t, root)
			outcome, err := e.Prepare(t.Context(), Plan{Steps: []Step{stepOf(t, e, "CLAUDE.md", "MOVE", rule)}})
			if err != nil {
				t.Fatal(err)
			}
			apply(t, changesOf(outcome))
			for file, want := range map[string]string{"CLAUDE.md": c.kept, rule: c.moved} {
				if got, _ := os.ReadFile(filepath.Join(root, file)); string(got) != want {
					t.Errorf("%s is %q, want %q", file, got, want)
				}
			}
		})
	}
}

// Brackets are plain text until a file defines a label, and then each may open a link.
func TestTheProofRefusesATextWhoseLinksCannotBeFound(t *testing.T) {
	text := "Kept.\n\nMOVE " + strings.Repeat("[", 500) + "\n"
	e := editorAt(t, cases.Dir(t, map[string]string{"CLAUDE.md": text, "n.md": "[a]: a.md\n"}))
	_, err := e.Prepare(t.Context(), Plan{Steps: []Step{stepOf(t, e, "CLAUDE.md", "MOVE", "n.md")}})
	if err == nil || !strings.Contains(err.Error(), "n.md would nest too deeply") {
		t.Errorf("the error is %v", err)
	}
}

// The layout makes none of these mistakes, so each is made here, in the text that the proof reads.
func TestTheProofRefusesAFaultyLayout(t *testing.T) {
	const text = "## Kept\n\n## Staging\n\nNever:\n\n- drop it\n\nSee [it][a].\n\n[a]: a.md\n"
	for fault, c := range map[string]struct{ old, new, refusal string }{
		"a changed word":     {old: "drop", new: "keep", refusal: "line 7 of CLAUDE.md would read differently"},
		"a shortened text":   {old: "See [it][a].\n\n[a]: a.md\n", new: "See\n", refusal: "would read differently"},
		"an open fence":      {old: "## Old", new: "``` ab", refusal: "would read differently"},
		"a shifted piece":    {old: "Text.\n\n", new: "Text.\n\n\n", refusal: "would run into the text before it"},
		"another heading":    {old: "> Note", new: "# Prod", refusal: "under another heading"},
		"another definition": {old: "> Note", new: "[a]: b", refusal: "rename the label"},
		"a lost piece":       {refusal: "line 11 of CLAUDE.md would be in no file"},
	} {
		t.Run(fault, func(t *testing.T) {
			e := editorAt(t, cases.Dir(t, map[string]string{"CLAUDE.md": text, "n.md": "> Note\n\n## Old\n\nText.\n"}))
			p, err := e.place(Plan{Steps: []Step{stepOf(t, e, "CLAUDE.md", "## Staging", "n.md")}})
			if err != nil {
				t.Fatal(err)
			}
			l := p.layOut()
			if err := l.prove(); err != nil {
				t.Fatal(err)
			}
			home := l.drafts[p.destinations[0].Source]
			home.after = e.parse(home.source.Path, strings.Replace(home.String(), c.old, c.new, 1), nil)
			home.written = home.written[1:] // This is the note, which some faults replace.
			if c.old == "" {
				home.written = home.written[:len(home.written)-1]
			}
			if fault == "another heading" {
				home.written = home.written[2:]
			}
			if err := l.prove(); err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("the proof says: %v", err)
			}
		})
	}
}
