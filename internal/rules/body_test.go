package rules

import (
	"testing"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/tokens"
)

func TestCommentAfterAByteOrderMarkIsSent(t *testing.T) {
	for text, want := range map[string]string{
		"<!-- a -->\nText.\n":                          "Text.",
		fsys.BOM + "<!-- a -->\nText.\n<!-- b -->\n":   "<!-- a -->\nText.",
		fsys.BOM + "---\na: b\n---\n<!-- a -->\nText.": "Text.",
	} {
		if got := Parse(text, tokens.New).Sent(); got != want {
			t.Errorf("%q is sent as %q, want %q", text, got, want)
		}
	}
}
