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

func TestAChoiceOfSubcommandsGivesTriggersThatFire(t *testing.T) {
	for line, want := range map[string][]string{
		"git commit/push/status":        {"Bash(git commit *)", "Bash(git push *)"},
		"docker exec|cp NAME":           {"Bash(docker exec *)", "Bash(docker cp *)"},
		"gh pr create/edit":             {"Bash(gh pr *)"},
		"gh api repos/owner/name/merge": {"Bash(gh api *)"},
		"make check/fast":               {"Bash(make check/fast *)"},
		"until ready; do sleep 1; done": nil,
	} {
		if got := Triggers(Clues{Commands: []string{line}}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
