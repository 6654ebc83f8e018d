package diag

import "testing"

func TestApply(t *testing.T) {
	edit := func(start, end int, text string) Edit { return Edit{Range: Range{Start: start, End: end}, Text: text} }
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
