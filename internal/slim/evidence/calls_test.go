package evidence

import (
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/markdown"
)

func triggersOf(lines ...string) []string {
	fenced := "```sh\n" + strings.Join(lines, "\n") + "\n```\n"
	return Triggers(NewText(markdown.NewLazy(fenced, 0).Document()).Read(markdown.Range{End: len(fenced)}))
}

func TestOnlyProgramsBecomeTriggers(t *testing.T) {
	lines := []string{
		"command: codex exec", "https://example.com/a b", "git status", "npm run db:reset", "./ship.sh now",
		"y = open(name)", "where id > 1", "as unknown",
	}
	want := []string{"Bash(npm run db:reset *)", "Bash(./ship.sh *)"}
	if got := triggersOf(lines...); !slices.Equal(got, want) {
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
		if got := triggersOf(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestATriggerNamesWhatACommandDoes(t *testing.T) {
	for line, want := range map[string][]string{
		"python tools/wipe.py --all":   {"Bash(python tools/wipe.py *)"},
		"uv run python -m shop.train":  {"Bash(python -m shop.train *)"},
		"node scripts/pack.mjs":        {"Bash(node scripts/pack.mjs *)"},
		`uv run python -c "print(1)"`:  {"Bash(uv run python *)"},
		"rm -rf build":                 {"Bash(rm -r *)"},
		`python -c "print(1)"`:         nil,
		"python -m pip install wheels": nil,
	} {
		if got := triggersOf(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAProgramTakesSubcommandsIfTheTextShowsSeveral(t *testing.T) {
	got := triggersOf("zq send --all", "zq sort", "fmtr src", "fmtr src", "lintr a.py", "lintr b.py")
	want := Bash("zq send", "zq sort", "fmtr", "fmtr", "lintr", "lintr")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
