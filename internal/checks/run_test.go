package checks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

const (
	overBudget   = "Keep amounts in whole cents, and round them once, at the very end of the sum.\n"
	baselineName = "p/.claude/rulekeeper.baseline.json"
)

// hookView lays out a repository p and a home, and returns what the hook is told of a change, or at start without one.
func hookView(t *testing.T, files map[string]string, changed ...string) ([]string, error) {
	t.Helper()
	dir := cases.Dir(t, files)
	home := filepath.Join(dir, "home")
	place := rules.Place{Launch: filepath.Join(dir, "p"), Home: home, ConfigDir: filepath.Join(home, ".claude")}
	t.Setenv("HOME", place.Home)
	if out, err := exec.CommandContext(t.Context(), "git", "init", "-q", place.Launch).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if config, ok := files["git-config"]; ok {
		if err := os.WriteFile(filepath.Join(place.Launch, ".git", "config"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	project, err := rules.Load(place, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	settings := config.Default()
	settings.Budget.Start = 15
	settings.Budget.File = 15
	var findings []diag.Finding
	if changed == nil {
		findings, err = On(project, settings).Standing(t.Context())
	} else {
		findings, err = On(project, settings).Changed(t.Context(), []string{filepath.Join(dir, changed[0])})
	}
	var told []string
	for _, finding := range findings {
		told = append(told, finding.Check+" "+filepath.Base(finding.Path))
	}
	return told, err
}

func TestWhatTheHookIsTold(t *testing.T) {
	accepting := func(size int) string {
		return fmt.Sprintf(`{"version":1,"findings":[{"check":"budget-start","path":"./","size":%d},
			{"check":"budget-file","path":"CLAUDE.md","key":"tokens","size":%[1]d}]}`, size)
	}
	both := []string{"budget-start CLAUDE.md", "budget-file CLAUDE.md"}
	for name, test := range map[string]struct {
		files                 map[string]string
		changed               string
		wantChanged, standing []string
		wantError             string
	}{
		"a shared file": {
			files:   map[string]string{"p/CLAUDE.md": overBudget},
			changed: "p/CLAUDE.md", wantChanged: both, standing: both,
		},
		"an ignored file": {
			files:   map[string]string{"p/CLAUDE.local.md": overBudget, "p/.gitignore": "*.local.md"},
			changed: "p/CLAUDE.local.md", wantChanged: []string{"budget-file CLAUDE.local.md"},
		},
		"the user's file": {
			files:   map[string]string{"home/.claude/CLAUDE.md": overBudget},
			changed: "home/.claude/CLAUDE.md", wantChanged: []string{"budget-file CLAUDE.md"},
		},
		"a document that only an ignored file imports": {
			files: map[string]string{
				"p/CLAUDE.local.md": "@notes.md\n", "p/notes.md": overBudget, "p/.gitignore": "*.local.md",
			},
			changed: "p/notes.md", wantChanged: []string{"budget-file notes.md"},
		},
		"a suppression": {
			files: map[string]string{
				"p/CLAUDE.md": "<!-- rulekeeper: allow budget-file, budget-start because audit -->\n" + overBudget,
			},
			changed: "p/CLAUDE.md",
		},
		// Git would fail on this configuration, so no error means that it was not started.
		"a baseline spares git": {
			files: map[string]string{
				"p/CLAUDE.md": overBudget, baselineName: accepting(50), "git-config": "[",
			},
			changed: "p/CLAUDE.md",
		},
		"an outgrown baseline": {
			files:   map[string]string{"p/CLAUDE.md": overBudget, baselineName: accepting(16)},
			changed: "p/CLAUDE.md", wantChanged: both, standing: both,
		},
		"a damaged baseline": {
			files:   map[string]string{"p/CLAUDE.md": overBudget, baselineName: "{"},
			changed: "p/CLAUDE.md", wantChanged: both, standing: both, wantError: "rulekeeper.baseline.json:1:",
		},
		"a start within its pin needs no git": {
			files: map[string]string{
				"p/CLAUDE.md": "Be brief.\n", baselineName: `{"version":2,"start":{"./":0},"findings":[]}`, "git-config": "[",
			},
			changed: "p/CLAUDE.md",
		},
	} {
		t.Run(name, func(t *testing.T) {
			verify := func(when string, want []string, changed ...string) {
				got, err := hookView(t, test.files, changed...)
				if !slices.Equal(got, want) || (err != nil) != (test.wantError != "") ||
					!strings.Contains(fmt.Sprint(err), test.wantError) {
					t.Errorf("%s: got %q and %v, want %q and %q", when, got, err, want, test.wantError)
				}
			}
			verify("on a change", test.wantChanged, test.changed)
			verify("at start", test.standing)
		})
	}
}

func TestMemoryIndexIsCutAfter200Lines(t *testing.T) {
	for lines, want := range map[int]int{200: 0, 201: 1} {
		dir := cases.Dir(t, nil)
		index := filepath.Join("projects", rules.Slug(dir), "memory", "MEMORY.md")
		cases.WriteFiles(t, dir, map[string]string{index: strings.Repeat("- a note\n", lines)})
		project, err := rules.Load(rules.Place{Launch: dir, ConfigDir: dir}, rules.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := On(project, config.Default()).Changed(t.Context(), []string{filepath.Join(dir, index)})
		if err != nil || len(got) != want || want > 0 && (got[0].Check != "truncated" || got[0].Line != 201) {
			t.Errorf("%d lines give %+v and %v", lines, got, err)
		}
	}
}
