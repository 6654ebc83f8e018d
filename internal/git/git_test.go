package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"rulekeeper/internal/cache"
)

// repository runs a shell script in a new repository that has one commit with a.md and b.md.
func repository(t *testing.T, script string) Checkout {
	t.Helper()
	root := t.TempDir()
	command := exec.Command("sh", "-ec", `git init -q; git config user.name t; git config user.email t@example.invalid
echo a > a.md; echo b > b.md; git add .; git commit -qm start
`+script)
	command.Dir = root
	command.Env = environment()
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return Checkout{Root: root, GitDir: filepath.Join(root, ".git"), Main: root}
}

func TestACommitHooksVariablesChangeNothing(t *testing.T) {
	other := repository(t, "echo c > other.md; git add .")
	checkout := repository(t, "git rm -q b.md")
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_DIR", other.GitDir)
	t.Setenv("GIT_WORK_TREE", other.Root)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other.GitDir, "index"))
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	t.Setenv("GIT_TRACE", trace)
	if files, err := Files(t.Context(), checkout); err != nil || !slices.Equal(files, []string{"a.md"}) {
		t.Errorf("the files are %q (%v)", files, err)
	}
	if !EverTracked(t.Context(), checkout, filepath.Join(checkout.Root, "b.md")) {
		t.Error("git no longer knows the deleted file")
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("git wrote a trace")
	}
}

func TestFilesAreWhatACommitOfEverythingWouldHold(t *testing.T) {
	checkout := repository(t, `mkdir gone sparse; touch forced.log gone/x sparse/x; git add .; git commit -qm more
git update-index --skip-worktree sparse/x; rm -r b.md gone sparse
echo '*.log' > .git/info/exclude; touch ignored.log 'new one.md'; git init -q nested; touch nested/x`)
	want := []string{"a.md", "forced.log", "nested", "new one.md", "sparse/x"}
	if files, err := Files(t.Context(), checkout); err != nil || !slices.Equal(files, want) {
		t.Errorf("the files are %q (%v)", files, err)
	}
}

func TestAnAnswerWithoutGitIsNotRemembered(t *testing.T) {
	repo := Repo{Checkout: repository(t, "echo '*.log' > .gitignore"), Memo: &cache.Memo{}}
	time.Sleep(50 * time.Millisecond) // Nothing is remembered of files that have only just changed.
	path := os.Getenv("PATH")
	for _, hasGit := range []bool{false, true} {
		t.Setenv("PATH", map[bool]string{true: path}[hasGit])
		if ignored, err := IgnoredSet(t.Context(), repo, []string{"a.log"}); err != nil || ignored["a.log"] != hasGit {
			t.Errorf("with git: %t, got %v (%v)", hasGit, ignored, err)
		}
	}
}

func TestGitRunsNoFilterOrHookAndLeavesTheIndex(t *testing.T) {
	checkout := repository(t, `echo '*.md filter=a=b' > .git/info/attributes
git config filter.a=b.clean 'touch .git/ran; cat'; git config filter.a=b.required true
git config core.fsmonitor 'touch .git/ran'
printf '#!/bin/sh\ntouch .git/ran\n' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
touch -t 202001010000 a.md; echo B > b.md; echo c > c.md`)
	index := filepath.Join(checkout.GitDir, "index")
	before, _ := os.ReadFile(index)
	if files, err := Files(t.Context(), checkout); err != nil || len(files) != 3 {
		t.Errorf("the files are %q (%v)", files, err)
	}
	changed, err := Changed(t.Context(), checkout, "HEAD")
	if err != nil || !slices.Equal(changed, []string{"b.md", "c.md"}) {
		t.Errorf("the changed files are %q (%v)", changed, err)
	}
	if after, _ := os.ReadFile(index); !slices.Equal(before, after) {
		t.Error("git wrote the index")
	}
	if _, err := os.Stat(filepath.Join(checkout.GitDir, "ran")); err == nil {
		t.Error("git ran a program that the repository names")
	}
}

func TestGitFetchesNothing(t *testing.T) {
	origin := repository(t, `git config uploadpack.allowFilter true
GIT_ALLOW_PROTOCOL=file git clone -q --no-checkout --filter=blob:none "file://$PWD" partial`)
	partial := Checkout{Root: filepath.Join(origin.Root, "partial")}
	if text, err := ask("cat-file", "blob", "HEAD:a.md").output(t.Context(), partial); err == nil {
		t.Errorf("git fetched %q", text)
	}
}

// This git never answers, and its child keeps the output open for as long as the folder exists.
func TestGitEndsWithTheDeadline(t *testing.T) {
	bin := t.TempDir()
	script := "#!/bin/sh\n(while [ -e \"$0\" ]; do sleep 0.1; done) &\nwait\n"
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := Worktrees(ctx, Checkout{Root: bin}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	began := time.Now()
	_, err := Worktrees(Until(began.Add(200*time.Millisecond)), Checkout{Root: bin})
	if !errors.Is(err, context.DeadlineExceeded) || time.Since(began) >= timeout {
		t.Errorf("without a timer of the caller's, the error is %v after %v", err, time.Since(began))
	}
}
