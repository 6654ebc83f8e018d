package shell

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

// runBash runs a script in dir, with a home folder and a git configuration of its own.
func runBash(t *testing.T, dir, script string) string {
	t.Helper()
	if _, err := os.Stat("/bin/bash"); err != nil {
		t.Skip("needs /bin/bash")
	}
	cmd := exec.CommandContext(t.Context(), "/bin/bash", "-c", script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return string(output)
}

func TestDiffPathsOfRealGit(t *testing.T) {
	dir := t.TempDir()
	runBash(t, dir, `set -e; git init -q; mkdir a b "x b"
		echo '-- a/decoy' > a/edited; seq 9 > old; echo gone > deleted; touch deleted-empty mode
		git add .; git -c user.name=t -c user.email=t@example.com commit -qm one
		echo '++ b/decoy' > a/edited; echo 10 >> old; mv old 'x b/re named'
		 rm deleted deleted-empty; chmod +x mode
		printf '\0' > b/binary; echo 1 > 'with space'; echo 2 > 'ü "q"'; git add -A`)
	want := []string{"a/edited", "with space", "x b/re named", `ü "q"`}
	for _, command := range []string{
		"git diff --cached", "git diff --cached --color=always", "git diff --cached --no-prefix",
		"git diff --cached -U0 --stat",
		"git -c diff.mnemonicPrefix diff --cached", "git -c core.quotePath=false diff --cached",
		"git diff --cached --no-renames", "git diff --cached; git diff HEAD", `git diff --cached | sed $'s/$/\r/'`,
	} {
		if got := DiffPaths(runBash(t, dir, command)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestDiffPaths(t *testing.T) {
	for output, want := range map[string][]string{
		"--- old/a b\t2026-01-01\n+++ ./new/a b\t2026-01-02\n@@ -1 +1 @@\n-x\n+y\n":     {"new/a b"},
		"--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+y\n--- a/gone\n+++ /dev/null\n":      {"new"},
		"diff --cc src/a\nindex 1,2..3\n--- a/src/a\n+++ b/src/a\n@@@ -1 -1 +1 @@@\n":   {"src/a"},
		"--- a/cut\n+++ b/cut\n@@ -1,90 +1,90 @@\n x\n--- a/next\n+++ b/next\n@@":       {"cut", "next"},
		"+++ b/alone\n--- FAIL: TestX\nrename to x\n    diff --git a/quoted b/quoted\n": nil,
	} {
		if got := DiffPaths(output); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
