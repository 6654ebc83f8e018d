package display

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestAPageLetsNoControlCharacterThrough(t *testing.T) {
	const hostile = "a\x1b[2J\u202e\rb"
	page := &Page{Screen: Screen{Width: 80}}
	page.Heading(hostile, hostile)
	page.Prose(hostile, Red, hostile)
	page.Verbatim(hostile, Red, hostile)
	page.Linef("%s", hostile)
	page.Chart(Chart{Title: hostile, Rows: []Row{{Value: 1, Name: hostile, Note: hostile}}})
	table := Table{Title: hostile, Columns: []string{hostile}}
	table.Add(hostile, hostile)
	page.Table(table)
	if text := page.String(); strings.ContainsAny(text, "\x1b\u202e\r") || !strings.Contains(text, `a\x1b[2J\u202e\rb`) {
		t.Errorf("got %q", text)
	}
}

func TestEscapesKeepTheTextAroundThem(t *testing.T) {
	const text = "é\x1b\u2028日\xff\t\x7f\r\nz"
	if got, want := Line(text), `é\x1b\u2028日`+"\ufffd"+`\t\x7f\r\nz`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Lines(text), `é\x1b\u2028日`+"\ufffd\t"+`\x7f`+"\nz"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATableAlignsFiguresAndClipsNames(t *testing.T) {
	table := Table{Title: "Rules", Columns: []string{"tokens", "n", ""}}
	table.Add(".claude/rules/team/backend/handlers.md", "1,200", "13")
	table.Add("日本.md", "7", "1", "gone")
	page := &Page{Screen: Screen{Width: 44}}
	page.Table(table)
	page.Table(Table{Title: "Nothing"})
	want := "Rules                     tokens   n\n" +
		"  .claude/…/handlers.md    1,200  13\n" +
		"  日本.md                      7   1  gone\n"
	if got := page.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestJSONHasNoNullForAList(t *testing.T) {
	type inner struct {
		List    []string
		Omitted []string `json:",omitempty"`
	}
	result := &struct {
		Pointer, Absent *inner
		Rows            []inner
		Fields          map[string]any
		Time            time.Time
	}{Pointer: &inner{}, Rows: []inner{{}}, Fields: map[string]any{"a": []int(nil), "b": inner{}}}
	var written, got bytes.Buffer
	if err := WriteJSON(&written, result); err != nil {
		t.Fatal(err)
	}
	if err := json.Compact(&got, written.Bytes()); err != nil {
		t.Fatal(err)
	}
	want := `{"Pointer":{"List":[]},"Absent":null,"Rows":[{"List":[]}],"Fields":{"a":[],"b":{"List":[]}},` +
		`"Time":"0001-01-01T00:00:00Z"}`
	if got.String() != want || result.Pointer.List != nil {
		t.Errorf("got %s, want %s, and the result unchanged", &got, want)
	}
}
