package fsys

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// watched notes the names that it is asked about. It tells letter cases apart on every system.
type watched struct {
	Disk
	dir   string
	asked []string
}

func (w *watched) Stat(path string) Entry {
	dir, name := Split(path)
	if dir != w.dir {
		return Entry{}
	}
	w.asked = append(w.asked, name)
	return w.Disk.Stat(path)
}

func TestAListingAnswersForPlainNamesThatItLacks(t *testing.T) {
	source := &watched{dir: filepath.Join(t.TempDir(), "rules")}
	if err := os.MkdirAll(Child(source.dir, "here"), 0o700); err != nil {
		t.Fatal(err)
	}
	tree := NewTree(source, source.dir)
	tree.Note(source.dir, []string{"here"})
	for name, want := range map[string]EntryType{"here": Folder, "gone": Missing, "café": Missing} {
		if got := tree.Resolve(Child(source.dir, name)); got.Type != want || got.Real != Child(source.dir, name) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	slices.Sort(source.asked)
	if want := []string{"café", "here"}; !slices.Equal(source.asked, want) {
		t.Errorf("the source was asked about %q, want %q", source.asked, want)
	}
}
