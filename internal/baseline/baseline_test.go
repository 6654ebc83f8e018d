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

func loadText(t *testing.T, text string) (Baseline, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, "b.json", []string{"a", "b", "c", "budget-file", "budget-start", "stale-path"})
}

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
		if got, err := loadText(t, saved); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: %v\n%s", name, err, cmp.Diff(want, got))
		}
	}
	slices.Reverse(want)
	if diff := cmp.Diff(text, string(want.Encode())); diff != "" {
		t.Error(diff)
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	with := func(entry string) string {
		return "\n{\n\"version\": 1,\n\"findings\": [\n{\"check\":\"a\",\"path\":\"b\"},\n" + entry + "\n]}\n"
	}
	for text, want := range map[string]string{
		"":                                    "b.json:1: the baseline is damaged: unexpected end",
		"[]":                                  `b.json:1: the baseline is damaged: it must say "version": 1`,
		`{"version": 1}`:                      `b.json:1: the baseline is damaged: "findings" is missing`,
		"{\n\"version\": 2, \"other\": 1}":    "b.json:2: this baseline has format version 2",
		"{\"version\": 1,\n\"findings\": {}}": `b.json:2: the baseline is damaged: "findings" cannot be {}`,
		with(""):                              "b.json:7: the baseline is damaged: invalid character ']'",
		with("<<<<<<< HEAD"):                  "b.json:6: the baseline holds a merge conflict",
		with("3"):                             "b.json:6: the baseline is damaged: an entry must be an object",
		with(`{"check":"a"}`):                 `b.json:6: the baseline is damaged: an entry needs "check" and "path"`,
		with(`{"check":"a","path":"b","szie":1}`):    `b.json:6: the baseline is damaged: "szie" is not one of`,
		with(`{"check":"a","path":"b","size":-1}`):   `b.json:6: the baseline is damaged: "size" cannot be -1`,
		with(`{"size":1e99}`):                        `b.json:6: the baseline is damaged: "size" cannot be 1e99`,
		with(`{"check":"a","path":null}`):            `b.json:6: the baseline is damaged: "path" cannot be null`,
		with(`{"check":"budget-fiel","path":"b"}`):   `b.json:6: the baseline is damaged: there is no check "budget-fiel" (the nearest is "budget-file")`,
		with(`{"check":"a","path":"./b"}`):           `b.json:6: the baseline is damaged: "path" cannot be "./b"`,
		with(`{"check":"a","path":"b","size":"12"}`): `b.json:6: the baseline is damaged: "size" cannot be "12"`,
		with(`{"size":1,"size":2}`):                  `b.json:6: the baseline is damaged: "size" stands twice`,
	} {
		if got, err := loadText(t, text); got != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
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
		tight := old.Update(found, false, always)
		if acceptsAll(tight.Baseline, later) && !acceptsAll(old, later) {
			t.Fatalf("%v became %v, which lets %v in", old, tight.Baseline, later)
		}
		if passes := acceptsAll(old, found); passes != (tight.Refused == 0) || passes != acceptsAll(tight.Baseline, found) {
			t.Fatalf("%v became %+v for %v", old, tight, found)
		}
		if loose := old.Update(found, true, always); string(loose.Baseline.Encode()) != string(found.Encode()) {
			t.Fatalf("accepting %v gave %v", found, loose.Baseline)
		}
	}
}
