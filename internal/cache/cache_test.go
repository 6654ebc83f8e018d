package cache

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/fsys"
)

type sample struct {
	Number int
	Flag   bool
	Lists  map[string][]string
}

func (s *sample) fields(c *Codec) {
	Number(c, &s.Number)
	Bool(c, &s.Flag)
	Map(c, &s.Lists, String, func(c *Codec, list *[]string) { Slice(c, list, String) })
}

func TestCodecReturnsWhatItTookAndRefusesAnyCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		bytes := make([]byte, random.IntN(200))
		for i := range bytes {
			bytes[i] = byte(random.Uint32())
		}
		return string(bytes)
	}
	for range 200 {
		want := sample{random.Int() - random.Int(), random.IntN(2) == 0, map[string][]string{}}
		for range random.IntN(4) {
			want.Lists[text()] = []string{text(), text()}
		}
		data := Encode(want.fields)
		var got sample
		if !Decode(data, got.fields) || !cmp.Equal(want, got) {
			t.Fatal(cmp.Diff(want, got))
		}
		if Decode(data[:random.IntN(len(data))], new(sample).fields) {
			t.Fatal("a part of the data was accepted")
		}
		Decode(text(), new(sample).fields) // must not panic
	}
}

func TestDamagedFileReadsAsMissing(t *testing.T) {
	folder := Folder(filepath.Join(t.TempDir(), "new"))
	path := folder.Path("kind", "key")
	for _, want := range []string{"a long first text", "short"} {
		if err := folder.Write(path, want); err != nil {
			t.Fatal(err)
		}
		if got, ok := folder.Read(path); got != want || !ok {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	stored, _ := os.ReadFile(path)
	for i := range headerSize + len("short") {
		stored[i]++
		_ = os.WriteFile(path, stored, 0o600)
		if got, ok := folder.Read(path); ok {
			t.Errorf("byte %d changed, yet got %q", i, got)
		}
		stored[i]--
	}
}

func TestPruneRemovesOnlyOldFiles(t *testing.T) {
	folder := Folder(t.TempDir())
	old, recent := folder.Path("kind", "old"), folder.Path("kind", "recent")
	then := time.Now().Add(-maxAge - time.Hour)
	err := errors.Join(folder.Write(old, ""), folder.Write(recent, ""), os.Chtimes(old, then, then), folder.Prune())
	if err != nil {
		t.Fatal(err)
	}
	_, oldKept := folder.Read(old)
	if _, recentKept := folder.Read(recent); oldKept || !recentKept {
		t.Errorf("old kept: %v; recent kept: %v", oldKept, recentKept)
	}
}

func TestMemoIsDroppedAfterAnUpgrade(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := Folder(t.TempDir())
	version := fsys.VersionOfText("input")
	open := func() *Memo {
		for fsys.VersionAt(program) == fsys.Unsettled {
			time.Sleep(5 * time.Millisecond)
		}
		return folder.Memo("project")
	}
	memo := open()
	memo.Put("key", version, "result")
	if err := memo.Save(); err != nil {
		t.Fatal(err)
	}
	if got, _ := open().Get("key", version); got != "result" {
		t.Fatalf("the same program got %q", got)
	}
	// A new time makes this test's own binary look like another.
	if err := os.Chtimes(program, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Skip("this system does not let a running program be touched:", err)
	}
	if got, ok := open().Get("key", version); ok {
		t.Errorf("another program got %q", got)
	}
}

func TestAnnexesAreSavedWithTheirMemoAndKeptApart(t *testing.T) {
	folder := Folder(t.TempDir())
	version := fsys.VersionOfText("input")
	open := func() []*Memo {
		memo := folder.memo("project", fsys.VersionOfText("program"))
		return []*Memo{memo, memo.Annex(ForStarts), memo.Annex(ForChanges)}
	}
	results := []string{"short", strings.Repeat("long", writeSize), ""}
	memos := open()
	for i, memo := range memos {
		memo.Put("key", version, results[i])
	}
	if err := memos[0].Save(); err != nil {
		t.Fatal(err)
	}
	for i, memo := range open() {
		if got, ok := memo.Get("key", version); !ok || got != results[i] {
			t.Errorf("memo %d has %.20q (%v), want %.20q", i, got, ok, results[i])
		}
	}
}
