package events

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func loadLine(path, content string) string {
	return `{"attachment":{"type":"nested_memory","content":` + content + `,"path":"` + path +
		`"},"type":"attachment"}` + "\n"
}

func loadsIn(t *testing.T, transcript io.Reader) (loaded []string, damaged int) {
	t.Helper()
	damaged, err := NewArchive().Read(transcript, func(entry *Entry) bool {
		loaded = append(loaded, entry.Loaded)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return loaded, damaged
}

func TestArchiveSkipsAndCountsDamage(t *testing.T) {
	for name, line := range map[string]string{
		"cut off":        loadLine("x", `""`)[:60],
		"zeros":          "\x00\x00\x00",
		"no object":      "[1]",
		"two in one":     "{}{}",
		"deeply nested":  `{"a":` + strings.Repeat("[", maxLine-100),
		"long, cut off":  `{"a":"` + strings.Repeat("x", 2*maxLine),
		"long, no texts": `{"a":[` + strings.Repeat("1,", maxLine) + "1]}",
	} {
		loaded, damaged := loadsIn(t,
			strings.NewReader("\ufeff"+loadLine("a", `""`)+line+"\n\r\n"+strings.TrimSpace(loadLine("b", `""`))))
		if !slices.Equal(loaded, []string{"a", "b"}) || damaged != 1 {
			t.Errorf("%s: loaded %q with %d damaged", name, loaded, damaged)
		}
	}
}

func TestArchiveReadsAHugeLineInFixedMemory(t *testing.T) {
	before, after, _ := strings.Cut(loadLine("huge", `"@"`), "@")
	pieces, piece := []io.Reader{strings.NewReader(before)}, strings.Repeat(`te\"xt\u00e9\\ \n`, 1<<16)
	for range 200 {
		pieces = append(pieces, strings.NewReader(piece))
	}
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	loaded, damaged := loadsIn(t, io.MultiReader(append(pieces, strings.NewReader(after+loadLine("next", `""`)))...))
	runtime.ReadMemStats(&end)
	if used := end.TotalAlloc - start.TotalAlloc; !slices.Equal(loaded, []string{"huge", "next"}) || damaged != 0 ||
		used > 2*maxLine {
		t.Errorf("loaded %q with %d damaged, in %d bytes", loaded, damaged, used)
	}
}

func TestAbridgedTextsAreBeginnings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		texts := make([]string, 3)
		for i := range texts {
			text := make([]byte, random.IntN(maxText))
			for j := range text {
				text[j] = "u\\\"\n\x01<a"[random.IntN(7)]
			}
			texts[i] = string(text)
		}
		whole, _ := json.Marshal(texts)
		var short abridger
		for piece := range slices.Chunk(whole, 1+random.IntN(50)) {
			short.add(piece)
		}
		var got []string
		if err := json.Unmarshal(short.kept, &got); err != nil || len(short.kept) > 3*(maxText+20) ||
			!slices.EqualFunc(texts, got, func(text, kept string) bool {
				return strings.HasPrefix(text, kept) && len(kept) >= min(len(text), maxText/6)
			}) {
			t.Fatalf("%v: %s became %s", err, whole, short.kept)
		}
	}
}
