package shell

import (
	"path"
	"strings"
	"testing"
)

func hostileCommands() map[string]string {
	repeat := strings.Repeat
	return map[string]string{
		"size":          "echo " + repeat("x", maxCommandBytes),
		"statements":    repeat("a;", 250_000),
		"subshells":     repeat("( ", 100_000) + "x" + repeat(" )", 100_000),
		"substitutions": repeat("$(", 2000) + "x" + repeat(")", 2000),
		"chain":         repeat("a&&", 170_000) + "a",
		"pipeline":      repeat("a|", 250_000) + "a",
		"arithmetic":    "((" + repeat("1+", 250_000) + "1))",
		"braces":        "touch " + repeat("{a,b}", 50_000),
		"nested braces": "touch " + repeat("{a,", 100_000) + repeat("}", 100_000),
		"brace words":   "touch " + repeat("{a,b}", 40),
		"loops":         repeat("for i in {a,b,c}{a,b,c}; do ", 9) + "x" + repeat("; done", 9),
		"doubling":      "for i in " + repeat("{a,b}", 8) + "; do a=aaaa; " + repeat("a=$a$a;", 16) + " done",
		"recursion":     "f() { f; f; }; f",
		"parameters":    `f() { f "$@" "$@"; }; f a`,
		"eval":          `a='eval "$a"'; eval "$a"`,
		"wrappers":      repeat("env ", 20_000) + "x",
	}
}

func TestPastTheLimitsNothingIsReported(t *testing.T) {
	for name, command := range hostileCommands() {
		if writes := Bash.Analyze("x > a; "+command, testCwd, testHome).Writes; len(writes) > 0 {
			t.Errorf("%s: got %d writes", name, len(writes))
		}
	}
}

func TestPowerShellPastTheLimits(t *testing.T) {
	for _, piece := range []string{"(", "{", `"$(`, "a;", "a ", "$a=$a+1;"} {
		command := "'x' > a; " + strings.Repeat(piece, 500_000/len(piece))
		if effects := PowerShell.Analyze(command, testCwd, testHome); effects.Writes != nil || effects.ReadOnly {
			t.Errorf("%s: got %d writes", piece, len(effects.Writes))
		}
	}
}

func TestLargeCommandsAreWithinTheLimits(t *testing.T) {
	for command, want := range map[string]int{
		"cat > a <<'EOF'\n" + strings.Repeat("a line of text\n", 30_000) + "EOF":              1,
		"echo '" + strings.Repeat("a line of text\n", 30_000) + "' > a":                       1,
		strings.Repeat("echo x >> a && ", 500) + "true":                                       1,
		"for i in " + strings.Repeat("{0,1,2,3,4,5,6,7,8,9}", 3) + "; do echo $i > f$i; done": 1000,
	} {
		if got := len(Bash.Analyze(command, testCwd, testHome).Writes); got != want {
			t.Errorf("%.30s: got %d writes, want %d", command, got, want)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{
		"cd src && cat > a <<EOF\n$x\nEOF", `for f in {a,b}{1..2}; do sed -i '' -e 1d "$f"; done`, "cat a; head -n2 b",
		`f() { tee -a ~/$1; }; x | f a || sudo bash -c 'mv a b/'`, "if [ a ]; then git -C a rm b; fi; grep -A1 a b",
		"diff --git a/a \"b/\\303\"\n--- a/a\n+++ b/a\n@@ -1,2 +1 @@\n\x1b[1m-x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		seen := map[string]bool{}
		for _, w := range Bash.Analyze(text, testCwd, testHome).Writes {
			if !path.IsAbs(w.Path) || path.Clean(w.Path) != w.Path || seen[w.Path] || w.Size < 0 || w.Size > len(text) {
				t.Errorf("bad write %+v", w)
			}
			seen[w.Path] = true
		}
		for _, w := range Bash.AnalyzeFinished(text, testCwd, testHome).Writes {
			if !path.IsAbs(w.Path) {
				t.Errorf("bad path %q", w.Path)
			}
		}
		PowerShell.Analyze(text, testCwd, testHome)
		Zsh.Analyze(text, testCwd, testHome).Commands()
		filesInDiff(text, testCwd)
	})
}

func BenchmarkAnalyze(b *testing.B) {
	commands := hostileCommands()
	commands["ordinary"] = "mkdir -p src && cd src && cat > a.ts <<'EOF'\nexport const a = 1\nEOF\n" +
		"npm test 2>&1 | tail -20"
	for name, command := range commands {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Bash.Analyze(command, testCwd, testHome)
			}
		})
	}
}
