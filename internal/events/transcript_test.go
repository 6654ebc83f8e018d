package events

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func follow(t *testing.T, text string, from Cursor) Tail {
	t.Helper()
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	tail, err := Follow(path, from)
	if err != nil {
		t.Fatal(err)
	}
	return tail
}

func TestRecords(t *testing.T) {
	const whole = `{"filePath":"/r.md","startLine":1,"numLines":3,"totalLines":3}`
	const result = `"type":"user","message":{"content":[{"tool_use_id":"c"}]},"toolUseResult":{"file":`
	for fields, want := range map[string]Record{
		`"type":"system","subtype":"compact_boundary","compactMetadata":{"preservedMessages":{"uuids":["a","b"]}}`: {
			Kind: Compacted, Preserved: []string{"a", "b"},
		},
		`"type":"attachment","attachment":{"type":"nested_memory","path":"/r.md"}`: {Kind: Attached,
			Paths: []string{"/r.md"}},
		`"type":"attachment","attachment":{"type":"file","filename":"/r.md","content":{"file":` + whole + `}}`: {
			Kind: Attached, Paths: []string{"/r.md"},
		},
		`"type":"attachment","attachment":{"type":"hook_additional_context","content":["a"]}`: {Kind: Added, Text: "a"},
		`"type":"attachment","attachment":{"type":"hook_success"}`:                            {Kind: Other},
		`"type":"assistant","message":{"id":"m","content":[{"id":"c"}],"stop_reason":"tool_use"}`: {
			Kind: Answered, Message: "m", Calls: []string{"c"},
		},
		`"type":"user","message":{"content":"go"}`:                         {Kind: Prompted, Text: "go"},
		`"type":"user","isCompactSummary":true,"message":{"content":"go"}`: {Kind: Prompted},
		`"type":"user","isMeta":true,"message":{"content":[{"text":"Base directory for this skill: /s\n"}]}`: {
			Kind: Attached, Paths: []string{filepath.Join("/s", "SKILL.md")},
		},
		`"type":"user","message":{"content":[{"tool_use_id":"c","is_error":true,"content":"No."}]}`: {
			Kind: Returned, Calls: []string{"c"}, Text: "No.",
		},
		result + whole + "}": {Kind: Returned, Calls: []string{"c"}, Paths: []string{"/r.md"}},
		result + strings.Replace(whole, "/r.md", "/.claude/rules/r.txt", 1) + "}": {
			Kind: Returned, Calls: []string{"c"}, Paths: []string{"/.claude/rules/r.txt"},
		},
		result + strings.Replace(whole, "/r.md", "/r.go", 1) + "}": {Kind: Returned, Calls: []string{"c"}},
		result + strings.Replace(whole, "3", "2", 1) + "}":         {Kind: Returned, Calls: []string{"c"}},
	} {
		want.UUID = "2"
		want.Parent = "1"
		want.Time = 1000
		line := `{"parentUuid":"1","uuid":"2","timestamp":"1970-01-01T00:00:01Z",` + fields + "}\n"
		if diff := cmp.Diff([]Record{want}, follow(t, line, Cursor{}).Records); diff != "" {
			t.Errorf("%s:\n%s", fields, diff)
		}
	}
}

func TestHowMuchIsFollowed(t *testing.T) {
	const prompt = `{"type":"user","message":{"content":"go"}}` + "\n"
	image := strings.Replace(prompt, "go", strings.Repeat("A", 3*maxTail), 1)
	for name, c := range map[string]struct {
		text    string
		from    Cursor
		records int
		unread  int
		skipped bool
	}{
		"what is new":            {text: prompt + prompt, from: Cursor{Offset: int64(len(prompt))}, records: 1},
		"a line being written":   {text: prompt + prompt[:9], records: 1, unread: 9},
		"a replaced file":        {text: prompt, from: Cursor{Offset: 999}, records: 1},
		"a pasted image":         {text: prompt + image + prompt, from: Cursor{Followed: true}, records: 3},
		"a long one, never seen": {text: prompt + image + prompt, records: 1, skipped: true},
	} {
		tail := follow(t, c.text, c.from)
		if len(tail.Records) != c.records || tail.Skipped != c.skipped || int(tail.Cursor.Offset) != len(c.text)-c.unread {
			t.Errorf("%s: got %d records, skipped %v, up to %v", name, len(tail.Records), tail.Skipped, tail.Cursor)
		}
	}
}

func TestDeliveriesAreReadBack(t *testing.T) {
	sent := Delivery{Path: "my rules/git.md", Trigger: "Bash(git commit:*)", Quoted: true}
	asked := Delivery{Path: "b.md", Trigger: "pull request"}
	text := "rulekeeper: these.\n" + asked.Ask("") + "\n" + asked.Ask("pr") + "\n\n" +
		sent.Quote("Rule one:\n- a, for b\n")
	if diff := cmp.Diff([]Delivery{asked, asked, sent}, Deliveries(text)); diff != "" {
		t.Error(diff)
	}
	first := HoldLead + " so that a is written.\n\nRule a.md:\nText"
	if diff := cmp.Diff([]Delivery{{Path: "a.md", Quoted: true}}, Deliveries(first)); diff != "" {
		t.Error(diff)
	}
	if found := Deliveries("Another hook.\n" + sent.Quote("x")); found != nil {
		t.Errorf("got %v", found)
	}
}
