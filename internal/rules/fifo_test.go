//go:build unix

package rules_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/rulestest"
)

func TestFIFOsAreNeverOpened(t *testing.T) {
	c := cases.Case{
		Launch: "p", Files: map[string]string{"p/.claude/rules/a.md": "@../../import.md\n"},
		Start: []string{"p/.claude/rules/a.md"}, Touch: map[string][]string{"p/src/a.ts": nil},
	}
	root := c.LayOut(t)
	for _, name := range []string{".claude/rules/x.md", ".claude/settings.json", "CLAUDE.md", "import.md",
		"src/AGENTS.md"} {
		if err := syscall.Mkfifo(filepath.Join(root, "p", name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rulestest.Agree(t, c, root)
}
