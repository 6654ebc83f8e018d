package planner

import (
	"slices"
	"strings"
	"testing"
)

func TestTextBetweenTagsIsPlacedByTheirCondition(t *testing.T) {
	const opening = `<important if="you are preparing a release">`
	text := "FIRST " + money + story(30) + "LAST `sendLetter` and `queueLetter` in `src/mail/`.\n" + story(30)
	for name, tagged := range map[string]string{
		"alone":              opening + "\n\n" + text + "</important>\n",
		"touching":           opening + "\n" + strings.TrimSpace(text) + "\n</important>\n",
		"around a heading":   opening + "\n\n## Notes\n\n" + text + "</important>\n",
		"beneath a heading":  "## Notes\n\n" + opening + "\n\n" + text + "</important>\n",
		"with text after it": opening + "\n\n## Notes\n\n" + text + "</important>\n\nAlways ask the user first.\n",
	} {
		for _, above := range []string{top + "## About\n" + story(25), story(25)} {
			project := files{"CLAUDE.md": above + tagged}
			editor := open(t, project)
			plan := propose(t, editor, 0)
			first := fate(t, plan, project, "FIRST")
			if !slices.Contains(first.Before, "Bash(git tag *)") || fate(t, plan, project, "LAST").To != first.To {
				t.Errorf("%s: got %+v", name, plan.Moves)
			}
			if _, err := plan.Prepare(t.Context(), editor); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestAnOrderBesideATagIsTestedForReach(t *testing.T) {
	for _, text := range []string{
		"Rules:\n<rules>\n- KEY\n- b\n</rules>\n",
		"<my_rules>\nNever push. KEY\n\nMore.\n</my_rules>\n",
		"Never push. Examples:\n\n<example>\n\nKEY\n\n</example>\n",
		"Never push. Examples:\n<example>\n\nKEY\n\n</example>\n",
		"<details>\n<summary>Notes</summary>\n\nNever push. Examples:\n\n<example>\n\nKEY\n\n</example>\n\n</details>\n",
	} {
		text = top + "## Notes\n\n" + text
		editor := open(t, files{"CLAUDE.md": text})
		above, _, _ := strings.Cut(text, "KEY")
		line := strings.Count(above, "\n") + 1
		move := Move{To: "docs/x.md", Pieces: []Piece{{File: "CLAUDE.md", Lines: Lines{First: line, Last: line}}}}
		if got, err := (&Plan{Moves: []Move{move}}).Unreached(editor, editor.Project); err != nil || len(got) != 1 {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}
