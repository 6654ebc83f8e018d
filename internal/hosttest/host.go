// Package hosttest drives the real Claude Code against a scripted model on loopback, and records what it is sent.
//
//	box := hosttest.New(t, map[string]string{"CLAUDE.md": "Use tabs.\n"})
//	box.Install()
//	result := box.Run(hosttest.Current, hosttest.Script{Turns: []hosttest.Turn{
//		hosttest.Do(hosttest.Write(box.Path("src/a.ts"), "x")),
//	}})
//	result.Main[1].New // what the model is told after the write
package hosttest

import (
	"os"
	"path/filepath"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

// The versions of Claude Code under test. scripts/hosts.sh reads them from here.
const (
	Current = "2.1.358"
	Older   = "2.1.145"
)

// Host returns the path of a Claude Code binary that npm installed under $RULEKEEPER_HOSTS/VERSION.
func Host(t testing.TB, version string) string {
	t.Helper()
	dir := os.Getenv("RULEKEEPER_HOSTS")
	found, _ := filepath.Glob(filepath.Join(dir, version, "node_modules", "@anthropic-ai", "claude-code-*", "claude"))
	if dir == "" || len(found) == 0 {
		cases.Missing(t, "Claude Code "+version+" is not under $RULEKEEPER_HOSTS; scripts/test.sh installs it")
	}
	return found[0]
}

// EachHost runs a test in parallel on the current and the older version.
func EachHost(t *testing.T, test func(t *testing.T, version string)) {
	t.Helper()
	for _, version := range []string{Current, Older} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
