package rules

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/cache/cachetest"
	"rulekeeper/internal/git"
	"rulekeeper/internal/hosttest/cases"
)

// loadCase lays a case out with p/ as a git repository, and loads it as its user.
func loadCase(t *testing.T, c cases.Case) *Project {
	t.Helper()
	c.Launch = "p"
	root := c.LayOut(t)
	home := filepath.Join(root, "home")
	t.Setenv("HOME", home)
	if out, err := exec.Command("git", "init", "-q", filepath.Join(root, "p")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	place := Place{Launch: filepath.Join(root, "p"), Home: home, ConfigDir: filepath.Join(home, ".claude")}
	project, err := Load(place, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func pathsOf(p *Project, files []*File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, p.Show(file.Path))
	}
	return paths
}

func TestSharedHasWhatAFreshCloneHas(t *testing.T) {
	t.Setenv("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
	project := loadCase(t, cases.Case{Files: map[string]string{
		"CLAUDE.md":                     "Above the repository.\n",
		"home/.claude/CLAUDE.md":        "The user's.\n",
		"home/.claude/commands/mine.md": "The user's.\n",
		"p/.gitignore":                  "*.local.*\nprivate*\n",
		"p/AGENTS.md":                   "Turned off on this machine. @private.md @docs/team.md @$ROOT/p/docs/mine.md\n",
		"p/CLAUDE.local.md":             "Mine. @docs/mine.md\n",
		"p/private.md":                  "Ignored.\n",
		"p/docs/mine.md":                "Only an ignored file imports this.\n",
		"p/docs/team.md":                "Imported.\n",
		"p/.claude/settings.local.json": `{"claudeMdExcludes": ["**/excluded.md"]}`,
		"p/.claude/rules/excluded.md":   "Excluded on this machine.\n",
		"p/.claude/rules/private.md":    "Ignored.\n",
		"p/.claude/commands/private.md": "Ignored.\n",
		"p/.claude/commands/team.md":    "Shared.\n",
		"p/src/AGENTS.md":               "Nested.\n",
		"p/src/CLAUDE.local.md":         "Mine.\n",
	}})
	listing, err := git.Files(t.Context(), project.Checkout)
	if err != nil {
		t.Fatal(err)
	}
	for _, listed := range [][]string{nil, listing} {
		shared, err := project.Shared(t.Context(), listed)
		if err != nil {
			t.Fatal(err)
		}
		got := pathsOf(shared, shared.Start)
		for _, match := range shared.LoadsFor(shared.Abs("src/a.go")) {
			got = append(got, shared.Show(match.Path))
		}
		for _, skill := range shared.Skills() {
			got = append(got, skill.Name)
		}
		want := []string{".claude/rules/excluded.md", "AGENTS.md", "docs/team.md", "src/AGENTS.md", "team"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %d files listed:\n%s", len(listed), diff)
		}
	}
}

func TestViewsShareTheirDocuments(t *testing.T) {
	project := loadCase(t, cases.Case{Files: map[string]string{"p/CLAUDE.md": "Text.\n"}})
	shared, err := project.Shared(t.Context(), nil)
	if err != nil || shared.Start[0].Document != project.Start[0].Document {
		t.Errorf("the file was parsed again, or: %v", err)
	}
}

func TestTrusted(t *testing.T) {
	project := loadCase(t, cases.Case{
		Files: map[string]string{
			"CLAUDE.md":                      "Above the repository.\n",
			"dotfiles/rule.md":               "The user's rule.\n",
			"dotfiles/command.md":            "The user's command.\n",
			"home/.claude/.credentials.json": "{}\n",
			"home/notes.md":                  "Private.\n",
			"p/README.md":                    "Text.\n",
		},
		Links: map[string]string{
			"home/.claude/rules/r.md":    "../../../dotfiles/rule.md",
			"home/.claude/commands/c.md": "../../../dotfiles/command.md",
			"p/CLAUDE.md":                "../home/.claude/.credentials.json",
			"p/src/CLAUDE.md":            "../../home/notes.md",
			"p/.claude/commands/d.md":    "../../../home/notes.md",
		},
	})
	for path, want := range map[string]bool{
		"README.md":                         true,
		"../CLAUDE.md":                      true,
		"../dotfiles/rule.md":               true,
		"../dotfiles/command.md":            true,
		"CLAUDE.md":                         false,
		"src/CLAUDE.md":                     false,
		".claude/commands/d.md":             false,
		"../home/.claude/.credentials.json": false,
		"../home/notes.md":                  false,
	} {
		if got := project.Trusted(project.Abs(path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestTheMemoKeepsEveryFieldOfADocument(t *testing.T) {
	cachetest.RoundTrip(t, (*Document).fields, "content")
}

func TestFingerprintsFollowTheTextAndAreRemembered(t *testing.T) {
	place := loadCase(t, cases.Case{Files: map[string]string{"p/CLAUDE.md": "x\n"}}).Place
	folder := cache.Folder(t.TempDir())
	for lines := 1; lines <= 2; lines++ {
		text := strings.Repeat("A line that is long enough to count.\n", lines)
		cases.WriteFiles(t, place.Launch, map[string]string{"CLAUDE.md": text})
		time.Sleep(30 * time.Millisecond) // Nothing is remembered of a file that has only just changed.
		// The first run stores the parse, and the second, which finds the file unchanged, its fingerprints.
		for _, remembered := range []bool{false, false, true} {
			project, _ := Load(place, Options{Memo: folder.Memo("")})
			if got := len(maps.Collect(project.Start[0].Fingerprints())); got != lines {
				t.Errorf("%d lines have %d fingerprints", lines, got)
			}
			if wasRead := len(project.store.texts.values) > 0; wasRead == remembered {
				t.Errorf("remembered: %v, read: %v", remembered, wasRead)
			}
			if err := project.Memo().Save(); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNoQueryChangesTheProject(t *testing.T) {
	names := []string{"a/CLAUDE.md", "b/CLAUDE.md"}
	project := loadCase(t, cases.Case{Files: map[string]string{
		"p/CLAUDE.md":             "@gone.md\n",
		"p/a/CLAUDE.md":           "@gone.md\n",
		"p/b/CLAUDE.md":           "@gone.md\n",
		"p/.claude/commands/c.md": "Text.\n",
	}})
	var askers sync.WaitGroup
	for _, name := range slices.Repeat(names, 4) {
		askers.Go(func() {
			path := project.Abs(name)
			_, skipped := project.SkipOf(filepath.Join(filepath.Dir(path), "gone.md"))
			if !skipped || len(project.Around(path).Skipped) != 2 || len(project.Everything(names).Skipped) != 3 {
				t.Errorf("wrong skips around %s", name)
			}
			skills := project.Skills()
			if skills[0] == nil {
				t.Error("one caller's list is another's")
			}
			clear(skills)
		})
	}
	askers.Wait()
	if len(project.Skipped) != 1 {
		t.Errorf("the start now skips %v", project.Skipped)
	}
}

func TestTheMemoKeepsEveryFieldOfASkill(t *testing.T) {
	cachetest.RoundTrip(t, func(skill **Skill, c *cache.Codec) { skillFields(c, skill) }, "content")
}
