package rules

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/hosttest/cases"
)

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@t"}, args...)...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestNestedNamesAndWhatTurnsAgentsOff(t *testing.T) {
	files := map[string]string{"p/.claude/settings.json": `{"claudeMdExcludes": ["**/vendor/**"]}`}
	for name := range strings.FieldsSeq(`AGENTS.md a/b/CLAUDE.md a/b/AGENTS.md lib/AGENTS.md vendor/CLAUDE.md
		vendor/.claude/rules/r.md pkg/.claude/rules/r.md pkg/.claude/rules/s.md`) {
		files["p/"+name] = "Text of " + name
	}
	project := loadCase(t, cases.Case{Files: files})
	runGit(t, project.Root, "add", "--all")
	got, err := project.NestedNames(t.Context())
	if diff := cmp.Diff([]string{"lib/AGENTS.md", "pkg/.claude/rules/", "a/b/CLAUDE.md"}, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	if by := project.AgentsOffBy(project.Abs("a/b")); by == nil || project.AgentsOffBy(project.Abs("lib")) != nil {
		t.Errorf("a/b/AGENTS.md, and no other, is turned off; got %v", by)
	}
	changed, _ := project.With(map[string]string{project.Abs("CLAUDE.local.md"): "Mine."})
	if by := changed.AgentsOffBy(project.Abs("lib")); by == nil || by.Kind != LocalMD {
		t.Errorf("a start file turns lib/AGENTS.md off; got %v", by)
	}
}

func TestWorktreeAround(t *testing.T) {
	project := loadCase(t, cases.Case{})
	runGit(t, project.Root, "commit", "--allow-empty", "--message", "Begin")
	runGit(t, project.Root, "worktree", "add", "../beside")
	runGit(t, project.Root, "worktree", "add", "trees/inside")
	runGit(t, project.Root, "init", "nested")
	for dir, want := range map[string]bool{"../beside": true, "trees/inside": true, "nested": false, "src": false} {
		root, ok := project.WorktreeAround(project.Abs(dir + "/new/a.go"))
		if ok != want || ok && root != project.Abs(dir) {
			t.Errorf("%s: got %s, %v", dir, root, ok)
		}
	}
}

// caseless is the disk as macOS and Windows have it by default.
type caseless struct{ fsys.Disk }

func (c caseless) stored(path string) string {
	dir, name := fsys.Split(path)
	if name == "" {
		return path
	}
	dir = c.stored(dir)
	names, _ := c.Disk.List(dir)
	for _, other := range names {
		if strings.EqualFold(other, name) {
			name = other
		}
	}
	return filepath.Join(dir, name)
}

func (c caseless) Stat(path string) fsys.Entry       { return c.Disk.Stat(c.stored(path)) }
func (c caseless) List(dir string) ([]string, error) { return c.Disk.List(c.stored(dir)) }

func TestNamesOnAFileSystemThatIgnoresCase(t *testing.T) {
	place := loadCase(t, cases.Case{Files: map[string]string{
		"p/Claude.md":            "@DOCS/a.md @docs/A.md\n",
		"p/docs/a.md":            "Imported once.\n",
		"p/src/CLAUDE.md":        "Nested.\n",
		"p/.claude/rules/api.md": "---\npaths: src/**\n---\nScoped.\n",
	}}).Place
	project, _ := Load(place, Options{Source: caseless{}})
	got := pathsOf(project, project.Start)
	for _, name := range []string{"CLAUDE.md", ".Claude/Rules/API.md", "SRC/claude.md"} {
		if file := project.Find(place.Abs(name)); file != nil {
			got = append(got, place.Show(file.Path))
		}
	}
	for _, match := range project.LoadsFor(place.Abs("SRC/a.go")) {
		got = append(got, place.Show(match.Path))
	}
	want := "Claude.md docs/a.md Claude.md .claude/rules/api.md src/CLAUDE.md src/CLAUDE.md .claude/rules/api.md"
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Error(diff)
	}
	// A clone on Linux would not load it.
	if shared, _ := project.Shared(t.Context(), nil); len(shared.Start) > 0 {
		t.Errorf("every clone loads %v", pathsOf(shared, shared.Start))
	}
}

func TestAScopeFromAboveTheLaunchFolderHoldsInItsWorktree(t *testing.T) {
	files := map[string]string{".claude/rules/r.md": "---\npaths: [\"p/src/**\"]\n---\nFor the sources.\n"}
	project := loadCase(t, cases.Case{Files: files})
	runGit(t, project.Root, "commit", "--allow-empty", "--message", "Begin")
	runGit(t, project.Root, "worktree", "add", ".claude/worktrees/w")
	project, err := Load(project.Place, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{".claude/worktrees/w/src/a.go": 1, ".claude/worktrees/w/a.go": 0} {
		if got := project.LoadsFor(project.Abs(name)); len(got) != want {
			t.Errorf("%s loads %d rules, want %d", name, len(got), want)
		}
	}
}
