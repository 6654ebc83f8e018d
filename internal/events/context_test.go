package events

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseContext(t *testing.T) {
	recorded, err := os.ReadFile("testdata/context.md")
	if err != nil {
		t.Fatal(err)
	}
	want := Context{Model: "claude-opus-5-6", Total: Rounded{37_500, 50}, Reserve: Rounded{33_000, 50}, Counted: true,
		Files: []ContextFile{
			{"/home/.claude/CLAUDE.md", Rounded{21, 0}},
			{"/p/CLAUDE.md", Rounded{1_200, 50}},
			{"/p/.claude/rules/a | b.md", Rounded{24_000, 50}},
		}}
	for _, ending := range []string{"\n", "\r\n"} {
		got, ok := ParseContext(strings.ReplaceAll(string(recorded), "\n", ending), "")
		if diff := cmp.Diff(want, got); diff != "" || !ok {
			t.Errorf("recognised: %t (-want +got):\n%s", ok, diff)
		}
	}
	if _, ok := ParseContext("Not logged in\n", ""); ok {
		t.Error("a complaint passed for the table")
	}
}

func TestParseRounded(t *testing.T) {
	for text, want := range map[string]Rounded{
		"0": {}, "999": {999, 0}, "32.3k": {32_300, 50}, "1.2m": {1_200_000, 50_000},
	} {
		if got, ok := parseRounded(text); got != want || !ok {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "k", "Tokens", "-1", "NaN", "1e9", "5%"} {
		if got, ok := parseRounded(text); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
