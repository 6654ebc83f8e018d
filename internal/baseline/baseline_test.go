package baseline

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Users have this format in their repositories, so the fixture must never change.
func TestVersion1Opens(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join("testdata", "version-1.json"))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(stored), "\r\n", "\n")
	want := Baseline{
		{Check: "budget-start", Path: Top, Size: 61200},
		{Check: "budget-file", Path: "CLAUDE.md", Key: "tokens", Size: 9100},
		{Check: "stale-path", Path: "web/CLAUDE.md", Key: `docs/"größe" <1>.md`, From: "web"},
	}
	for name, saved := range map[string]string{
		"as written":  text,
		"on Windows":  "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"reformatted": "\n " + strings.ReplaceAll(text, `,"`, ",\n\t\""),
	} {
		if got, err := Parse(saved, "b.json"); err != nil || !cmp.Equal(got, &File{Version: 1, Findings: want}) {
			t.Errorf("%s: %v and %+v", name, err, got)
		}
	}
	slices.Reverse(want)
	text = strings.Replace(text, `"version": 1,`, "\"version\": 2,\n  \"start\": {\n    \"./\": 900\n  },", 1)
	if diff := cmp.Diff(text, string(File{Start: map[string]int{Top: 900}, Findings: want}.Encode())); diff != "" {
		t.Error(diff)
	}
}

func TestDamageIsNamed(t *testing.T) {
	with := func(entry string) string {
		return "\n{\n\"version\": 1,\n\"findings\": [\n{\"check\":\"a\",\"path\":\"b\"},\n" + entry + "\n]}\n"
	}
	const damaged = ": the baseline is damaged: "
	for _, test := range []struct{ text, want string }{
		{"", ":1" + damaged + "unexpected end"},
		{"[]", ":1" + damaged + "the file cannot be a JSON array"},
		{`{"findings": []}`, damaged + `it needs a "version"`},
		{`{"version": 1}`, damaged + `it needs a "version" and "findings"`},
		{`{"findings": {}, "version": 3}`, ": this baseline has format version 3"},
		{"{\"version\": 1,\n\"findings\": {}}", ":2" + damaged + "findings cannot be a JSON object"},
		{`{"version": 2, "start": {".": 9}, "findings": []}`, damaged + `"start" has "."`},
		{with(""), ":7" + damaged + "invalid character ']'"},
		{with("<<<<<<< HEAD"), ":6: the baseline holds a merge conflict"},
		{with("3"), ":6" + damaged + "findings cannot be a JSON number"},
		{with(`{"check":"a"}`), damaged + `entry 2 needs a "check", a "path"`},
		{with(`{"path":"b"}`), damaged + "entry 2 needs"},
		{with(`{"check":"a","path":"b","size":-1}`), damaged + "entry 2 needs"},
		{with(`{"check":"a","path":"./b"}`), damaged + "entry 2 needs"},
		{with(`{"size":1e99}`), ":6" + damaged + "findings.size cannot be a JSON number 1e99"},
		{with(`{"check":"a","path":"b","size":"12"}`), ":6" + damaged + "findings.size cannot be a JSON string"},
	} {
		got, err := Parse(test.text, "b.json")
		if got != nil || err == nil || !strings.HasPrefix(err.Error(), "b.json"+test.want) {
			t.Errorf("%q gives %v, want %s", test.text, err, test.want)
		}
	}
}

func TestEachEntryAcceptsOneFinding(t *testing.T) {
	twin := Entry{Check: "a", Path: "b"}
	if got := (Baseline{twin}).Match([]Entry{twin, twin}); !slices.Equal(got, []int{0, -1}) {
		t.Errorf("matches are %v", got)
	}
}

func TestUpdateLoosensOnlyOnRequest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (entries Baseline) {
		for range random.IntN(8) {
			entries = append(entries, Entry{Check: "c", Path: string(rune('a' + random.IntN(3))), Size: 100 + random.IntN(6)})
		}
		return entries
	}
	acceptsAll := func(b Baseline, found []Entry) bool {
		for i, match := range b.Match(found) {
			if match < 0 || !b[match].Covers(found[i].Size) {
				return false
			}
		}
		return true
	}
	always := func(Entry) bool { return true }
	for range 3000 {
		old, found, later := draw(), draw(), draw()
		tight, _ := old.Update(found, false, always)
		if acceptsAll(tight, later) && !acceptsAll(old, later) {
			t.Fatalf("%v became %v, which lets %v in", old, tight, later)
		}
		if acceptsAll(old, found) != acceptsAll(tight, found) {
			t.Fatalf("%v became %v for %v", old, tight, found)
		}
		loose, _ := old.Update(found, true, always)
		if !slices.Equal(File{Findings: loose}.Encode(), File{Findings: found}.Encode()) {
			t.Fatalf("accepting %v gave %v", found, loose)
		}
	}
}

func TestEntryOfALaterVersionIsKeptWhole(t *testing.T) {
	const entry = `{"check":"later","path":"a.md","size":3,"lines":[1,{"to":2}],"why":"x"}`
	stored, err := Parse(`{"version": 2, "findings": [`+strings.ReplaceAll(entry, ",", ",\n ")+`]}`, "b.json")
	if err != nil {
		t.Fatal(err)
	}
	stored.Findings, _ = stored.Findings.Update(nil, true, func(Entry) bool { return false })
	if got := string(stored.Encode()); !strings.Contains(got, "\n    "+entry+"\n") {
		t.Errorf("it became %s", got)
	}
}
