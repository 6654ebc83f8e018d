package checks

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/config"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

func TestOnlyCommandsThatWorkAreOffered(t *testing.T) {
	const slim = "rulekeeper slim;"
	inventory := "## Tests\n\n| File | Covers |\n|---|---|\n" +
		strings.Repeat("| `a.test.ts` | the parser and the printer |\n", 200)
	for name, test := range map[string]struct{ file, text, ignore, want string }{
		"shared": {"p/CLAUDE.md", inventory, "", slim + "rulekeeper move CLAUDE.md --section Tests --to docs/tests.md;"},
		"a repeated heading": {
			"p/CLAUDE.md", "# A\n## Tests\nRun them.\n# B\n" + inventory + "### Conventions\nBe brief.\n", "",
			slim + "rulekeeper move CLAUDE.md --line 5 --without-subsections --to docs/tests.md;",
		},
		"ignored documents": {"p/CLAUDE.md", inventory, "docs/", slim + ";"},
		"an ignored source": {"p/CLAUDE.local.md", inventory, "CLAUDE.local.md", ";;"},
		"ignored local files": {
			"p/CLAUDE.local.md", inventory, "*.local.md",
			";rulekeeper move CLAUDE.local.md --section Tests --to docs/tests.local.md;",
		},
		"the user's own": {"home/CLAUDE.md", inventory, "", ";;"},
	} {
		dir := cases.Dir(t, nil)
		cases.WriteFiles(t, dir, map[string]string{test.file: test.text, "p/.gitignore": test.ignore})
		place := rules.Place{Launch: filepath.Join(dir, "p"), ConfigDir: filepath.Join(dir, "home")}
		if out, err := exec.CommandContext(t.Context(), "git", "init", "-q", place.Launch).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		project, err := rules.Load(place, rules.Options{})
		if err != nil {
			t.Fatal(err)
		}
		settings := config.Default()
		settings.Budget.File = 100
		findings, err := On(project, settings).Changed(t.Context(), []string{filepath.Join(dir, test.file)})
		got := ""
		for _, finding := range findings {
			got += finding.CommandLine() + ";"
		}
		if err != nil || got != test.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, test.want)
		}
	}
}
