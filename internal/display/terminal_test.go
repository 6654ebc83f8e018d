package display

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestClippedTextFitsItsCells(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "rules", "/", "/", "日本", "e\u0301", "👩‍🔧", " ", ".md"}
	for range 3000 {
		var built strings.Builder
		for range random.IntN(20) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		text, width := built.String(), 1+random.IntN(30)
		for _, clipped := range []string{Clip(text, width), ClipPath(text, width)} {
			if Cells(Pad(clipped, width)) != width || !utf8.ValidString(clipped) || (clipped == text) != (Cells(text) <= width) {
				t.Fatalf("%q in %d cells: %q", text, width, clipped)
			}
		}
	}
}

func TestClipPathKeepsBothEnds(t *testing.T) {
	const path = ".claude/rules/team/backend/handlers.md"
	for width, want := range map[int]string{
		30: ".claude/…/backend/handlers.md", 22: ".claude/…/handlers.md", 14: "…/handlers.md", 9: "handlers…",
	} {
		if got := ClipPath(path, width); got != want {
			t.Errorf("in %d cells: got %q, want %q", width, got, want)
		}
	}
}

func TestBar(t *testing.T) {
	for value, want := range map[int]string{0: "", 1: "▏", 375: "█▌", 1000: "████", 5000: "████"} {
		if got := Bar(value, 1000, 4); got != want {
			t.Errorf("%d of 1000: got %q, want %q", value, got, want)
		}
	}
}
