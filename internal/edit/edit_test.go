package edit

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"rulekeeper/internal/cache"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestApplyKeepsModesAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real.md", []byte("old"), 0o600))
	must(t, os.Symlink("real.md", "link.md"))
	must(t, os.Symlink("new/deep/target.md", "dangling.md"))
	must(t, Apply(
		Change{Path: "link.md", Before: []byte("old"), After: []byte("new")},
		Change{Path: "dangling.md", After: []byte("made")},
	))
	wantContent(t, "real.md", "new")
	wantContent(t, "new/deep/target.md", "made")
	if info, _ := os.Stat("real.md"); info.Mode() != 0o600 {
		t.Errorf("mode is %v", info.Mode())
	}
	for _, link := range []string{"link.md", "dangling.md"} {
		_, err := os.Readlink(link)
		must(t, err)
	}
}

func TestApplyChangesNothingOnFailure(t *testing.T) {
	for name, last := range map[string]Change{
		"stale":           {Path: "other.md", Before: []byte("stale"), After: []byte("x")},
		"exists, empty":   {Path: "other.md", After: []byte("x")},
		"gone":            {Path: "gone.md", Before: []byte{}, After: []byte("x")},
		"same file twice": {Path: "./a.md", Before: []byte("old"), After: []byte("x")},
		"link loop":       {Path: "loop.md", After: []byte("x")},
		"folder":          {Path: ".", After: []byte("x")},
		"failed write":    {Path: "docs/deep/b.md/c.md", After: []byte("x")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.WriteFile("a.md", []byte("old"), 0o644))
			must(t, os.WriteFile("other.md", nil, 0o644))
			must(t, os.Symlink("loop.md", "loop.md"))
			err := Apply(
				Change{Path: "docs/deep/b.md", After: []byte("made")},
				Change{Path: "a.md", Before: []byte("old"), After: []byte("new")},
				last,
			)
			if err == nil {
				t.Fatal("no error")
			}
			wantContent(t, "a.md", "old")
			wantContent(t, "other.md", "")
			if entries, _ := os.ReadDir("."); len(entries) != 3 {
				t.Errorf("left behind: %v", entries)
			}
		})
	}
}

func TestApplyRemovesAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.md", []byte("old"), 0o644))
	if Apply(Change{Path: "a.md", Before: []byte("stale")}) == nil {
		t.Error("a file that had changed was removed")
	}
	must(t, Apply(Change{Path: "a.md", Before: []byte("old")}))
	if _, err := os.Stat("a.md"); err == nil {
		t.Error("a.md is still there")
	}
}

// The disk fails once the source has lost its text. Undoing the destination would then remove the only copy.
func TestAFailedUndoKeepsTheOnlyCopy(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("source.md", []byte("kept moved"), 0o644))
	writes := 0
	failing := func(path string, content []byte, mode fs.FileMode) error {
		writes++
		if writes > 2 && content != nil {
			return errors.New("the disk is full")
		}
		return write(path, content, mode)
	}
	err := writeAll([]Change{
		{Path: "destination.md", After: []byte("moved"), Mode: 0o644},
		{Path: "source.md", Before: []byte("kept moved"), After: []byte("kept"), Mode: 0o644},
		{Path: "last.md", After: []byte("x"), Mode: 0o644},
	}, failing)
	if err == nil || !strings.Contains(err.Error(), "undoing the earlier writes failed too: the disk is full") {
		t.Errorf("the error is %v", err)
	}
	wantContent(t, "destination.md", "moved")
}

func TestOfManyRunsOnOneTextOneWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 10 {
		must(t, os.WriteFile("a.md", []byte("old"), 0o644))
		var runs sync.WaitGroup
		var written atomic.Int32
		for range 8 {
			runs.Go(func() {
				if Apply(Change{Path: "a.md", Before: []byte("old"), After: []byte("new")}) == nil {
					written.Add(1)
				}
			})
		}
		runs.Wait()
		if written.Load() != 1 {
			t.Fatalf("%d runs wrote", written.Load())
		}
	}
}

func TestDiff(t *testing.T) {
	base := t.TempDir()
	got := Diff(base,
		Change{Path: filepath.Join(base, "docs", "a.md"), After: []byte("\x1b[2J\n")},
		Change{Path: filepath.Join(base, "b.md"), Before: []byte("x\r\n"), After: []byte("y\r\n")},
	)
	for _, want := range []string{"--- /dev/null\n+++ b/docs/a.md\n", `+\x1b[2J`, "--- a/b.md\n", "-x\n+y\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestLineEnding(t *testing.T) {
	for text, want := range map[string]string{"": "\n", "a\r\nb": "\r\n", "a\r\nb\nc\n": "\n"} {
		if got := LineEnding(text); got != want {
			t.Errorf("LineEnding(%q) = %q", text, got)
		}
	}
}

func TestApplyKeepsTheOwner(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.md", []byte("old text"), 0o644))
	if os.Chown("a.md", 1234, 1234) != nil || os.Chown(".", 1234, 1234) != nil {
		t.Skip("only root can make files for another user")
	}
	must(t, Apply(
		Change{Path: "a.md", Before: []byte("old text"), After: []byte("new")},
		Change{Path: "docs/b.md", After: []byte("made")},
	))
	wantContent(t, "a.md", "new")
	if others, err := exec.Command("find", ".", "!", "-user", "1234").Output(); err != nil || len(others) > 0 {
		t.Errorf("these have another owner: %s (%v)", others, err)
	}
}

func TestRecoverTakesBackAKilledRun(t *testing.T) {
	for name, c := range map[string]struct {
		written          int
		edited           bool
		source, gainedBy string
	}{
		"half done":    {written: 2, source: "kept moved", gainedBy: "old"},
		"done":         {written: 3, source: "kept", gainedBy: "old moved"},
		"edited since": {written: 2, edited: true, source: "edited", gainedBy: "old moved"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			changes := []Change{
				{Path: filepath.Join(root, "new.md"), After: []byte("new"), Mode: 0o644},
				{Path: filepath.Join(root, "to.md"), Before: []byte("old"), After: []byte("old moved"), Mode: 0o644},
				{Path: filepath.Join(root, "from.md"), Before: []byte("kept moved"), After: []byte("kept"), Mode: 0o644},
			}
			must(t, os.WriteFile(changes[2].Path, changes[2].Before, 0o644))
			notePending(cache.Default(), changes)
			must(t, writeAll(changes[:c.written], write))
			if c.edited {
				must(t, os.WriteFile(changes[2].Path, []byte("edited"), 0o644))
			}
			must(t, Recover(t.TempDir()))
			wantContent(t, changes[1].Path, "old moved")
			must(t, Recover(root))
			wantContent(t, changes[1].Path, c.gainedBy)
			wantContent(t, changes[2].Path, c.source)
			if _, err := os.Stat(changes[0].Path); (err == nil) != (c.gainedBy != "old") {
				t.Errorf("the new file: %v", err)
			}
		})
	}
}
