package planner

import (
	"strings"
	"testing"
)

func TestTextThatRefersToItsNeighbourIsNotPartedFromIt(t *testing.T) {
	sentences := func(count int) string { return strings.ReplaceAll(strings.TrimSpace(story(count)), "\n", " ") }
	mail := "`src/mail/` FIRST " + sentences(8) + "\n"
	web := "`src/web/` SECOND " + sentences(8) + "\n"
	for name, c := range map[string]struct {
		text  string
		apart bool
	}{
		"items":                     {text: "- " + mail + "- " + web, apart: true},
		"text after tags":           {text: "<div>\n\n| Part |\n| --- |\n| " + mail + "</div>\n\nAsk SECOND.\n", apart: true},
		"a short list and its lead": {text: "It takes both:\n\n- " + mail + "- Always ask the user SECOND.\n"},
		"long steps":                {text: "1. " + mail + "2. " + web},
		"items indented too little": {text: "10. " + mail + "   - " + web},
		"a table and its footnote":  {text: "| Part |\n| --- |\n| " + mail + "\n*SECOND must be on.\n" + story(8)},
		"a fence and its afterword": {text: mail + "```\nx\n```\nAlways ask the user SECOND.\n"},
	} {
		project := files{"CLAUDE.md": top + "## About\n" + story(25) + "## Parts\n\n" + c.text + "\n### More\n" + story(60)}
		plan := propose(t, open(t, project), 0)
		if apart := fate(t, plan, project, "FIRST").To != fate(t, plan, project, "SECOND").To; apart != c.apart {
			t.Errorf("%s: got apart = %t", name, apart)
		}
	}
}
