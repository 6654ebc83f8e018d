package diag

import (
	"strings"
	"testing"
)

func TestApply(t *testing.T) {
	edit := func(start, end int, text string) Edit { return Edit{Start: start, End: end, Text: text} }
	for want, edits := range map[string][]Edit{
		"abcdef":   nil,
		"XbcYf":    {edit(3, 5, "Y"), edit(0, 1, "X")},
		"abXcdef":  {edit(2, 2, "X"), edit(2, 2, "X")},
		"abXYcdef": {edit(2, 2, "X"), edit(2, 2, "Y")},
		"aXef":     {edit(3, 5, "Y"), edit(1, 4, "X")},
	} {
		if got := Apply("abcdef", edits); got != want {
			t.Errorf("%v made %q, want %q", edits, got, want)
		}
	}
}

func TestCommandBecomesTextLast(t *testing.T) {
	findings := []Finding{{Command: []string{"move", "my rules.md", "--section", "$5 rulekeeper"}}, {}}
	moved := WithLaunchDir(findings, "../a b")
	if got := moved[0].CommandLine(); got != `rulekeeper -C "../a b" move "my rules.md" --section '$5 rulekeeper'` {
		t.Errorf("the command is %s", got)
	}
	if got := moved[1].CommandLine(); got != "" {
		t.Errorf("a finding without a command has %q", got)
	}
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	found := func(check, subject, path string) Finding {
		return Finding{Check: check, Subject: subject, Path: path, Line: 2, Message: path + "."}
	}
	var got []string
	for _, finding := range Fold([]Finding{
		found("a", "x", "one"), found("a", "", "two"), found("a", "", "three"), found("b", "x", "four"),
		found("a", "x", "five"), found("a", "y", "six"),
	}, strings.ToUpper) {
		got = append(got, finding.Message)
	}
	if want := "one. The same goes for FIVE:2. two. three. four. six."; strings.Join(got, " ") != want {
		t.Errorf("the findings are %q", got)
	}
}
