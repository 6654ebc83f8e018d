package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestWhatTheLedgerMakesOfEvents plays orders of events and transcript lines that a host run cannot be made to give.
func TestWhatTheLedgerMakesOfEvents(t *testing.T) {
	const rule = ".claude/rules/src.md"
	for _, c := range []struct {
		steps string
		held  bool
	}{
		{"read-rule batch", false},
		{"peek-rule batch read batch", true},
		{"write-rule", false},
		{"loaded", false},
		{"batch read loaded", true},
		{"read batch compact loaded", true},
		{"read batch compact answer", true},
		{"subagent read batch compact answer", false},
		{"compact read batch compact", true},
		{"read batch compact boundary attach image", false},
		{"answer prompt read batch answer prompt", false},
		{"answer prompt read batch answer rewind prompt", true},
		{"answer prompt read batch answer rewind image", true},
		{"answer prompt read batch answer rewind hook-output prompt", true},
	} {
		t.Run(c.steps, func(t *testing.T) {
			s := session{hooked(t, nil), t}
			path := filepath.Join(s.Home, "transcript.jsonl")
			transcript, err := os.Create(path)
			must(t, err)
			defer transcript.Close()
			send := func(event fields) string {
				event["transcript_path"] = path
				return s.send(event)
			}
			lines, parent := 0, 0
			add := func(rest string) {
				time.Sleep(2 * time.Millisecond) // times are in milliseconds
				lines++
				_, err := fmt.Fprintf(transcript, `{"parentUuid":"%d","uuid":"%d","timestamp":%q,%s}`+"\n", parent, lines, time.Now().Format(time.RFC3339Nano), rest)
				must(t, err)
				parent = lines
				time.Sleep(2 * time.Millisecond)
			}
			prompt := func(text string) { add(`"type":"user","message":{"content":"` + text + `"}`) }
			read := func(input fields) { send(toolEvent("PostToolUse", "Read", input)) }
			steps := map[string]func(){
				"read":      func() { read(fields{"file_path": s.Path("src/old.ts")}) },
				"read-rule": func() { read(fields{"file_path": s.Path(rule)}) },
				"peek-rule": func() { read(fields{"file_path": s.Path(rule), "limit": 2}) },
				"write-rule": func() {
					send(toolEvent("PostToolUse", "Write", fields{"file_path": s.Path(rule), "content": scopedRule("src/**", srcRule)}))
				},
				"batch":    func() { send(fields{"hook_event_name": "PostToolBatch"}) },
				"loaded":   func() { send(fields{"hook_event_name": "InstructionsLoaded", "file_path": s.Path(rule)}) },
				"compact":  func() { send(fields{"hook_event_name": "SessionStart", "source": "compact", "tool_use_id": ""}) },
				"subagent": func() { send(fields{"hook_event_name": "SubagentStart", "agent_id": "a"}) },
				"answer":   func() { add(fmt.Sprintf(`"type":"assistant","message":{"id":"m%d"}`, lines)) },
				"boundary": func() { add(`"type":"system","subtype":"compact_boundary"`) },
				"attach": func() {
					add(fmt.Sprintf(`"type":"attachment","attachment":{"type":"nested_memory","path":%q}`, s.Path(rule)))
				},
				"hook-output": func() { add(`"type":"attachment","attachment":{"type":"hook_success"}`) },
				"prompt":      func() { prompt("go") },
				"image":       func() { prompt(strings.Repeat("A", 3<<20)) },
				"rewind":      func() { parent = 1 },
			}
			send(fields{"hook_event_name": "SessionStart", "source": "startup"})
			for step := range strings.FieldsSeq(c.steps) {
				steps[step]()
			}
			if held := strings.Contains(send(s.create("src/a.ts")), holdMark); held != c.held {
				t.Errorf("held: %v, want %v", held, c.held)
			}
		})
	}
}
