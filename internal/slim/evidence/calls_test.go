package evidence

import (
	"slices"
	"testing"
)

func TestOnlyProgramsBecomeTriggers(t *testing.T) {
	lines := []string{"command: codex exec", "https://example.com/a b", "git status", "npm run db:reset", "./ship.sh now"}
	want := []string{"Bash(npm run db:reset *)", "Bash(./ship.sh *)"}
	if got := Triggers(Clues{Commands: lines}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
