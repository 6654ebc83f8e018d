package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

type fields = map[string]any

func start(name string) fields { return fields{"hook_event_name": name, "source": "startup"} }

func tool(event, name string, input fields) fields {
	return fields{"hook_event_name": event, "tool_name": name, "tool_input": input, "context_window": fields{}}
}

func prompt(text string) fields { return fields{"hook_event_name": "UserPromptSubmit", "prompt": text} }

// scenario is one timed event. Each run is a session of its own, so nothing is skipped as said.
type scenario struct {
	name   string
	event  fields
	want   string // in the reply; "" for no reply, "*" for any
	before func(run int)
	cold   bool // the session has not started
}

func scenarios(b *testing.B, box *hosttest.Sandbox) []scenario {
	b.Helper()
	covered, rule := fields{"file_path": box.Path(coveredPath)}, fields{"file_path": box.Path(rulePath)}
	rewrite := func(old, replacement string) func(int) {
		return func(run int) {
			box.WriteFiles(map[string]string{
				rulePath: strings.Replace(ruleText("orders"), old, replacement, 1) + fmt.Sprintf("\nRevision %d.\n", run),
			})
		}
	}
	create := tool("PreToolUse", "Write", fields{"file_path": box.Path("orders/new.ts"), "content": ruleText("x")})
	beside50MB := maps.Clone(create)
	beside50MB["transcript_path"] = largeTranscript(b)
	subagent := start("SubagentStart")
	subagent["agent_id"] = "a1"
	return []scenario{
		{name: "irrelevant", event: tool("PostToolUse", "Grep", fields{"pattern": "x"})},
		{name: "start", event: start("SessionStart"), want: "Scoped rules", cold: true},
		{name: "subagent-start", event: subagent, want: "Scoped rules"},
		{name: "prompt", event: prompt("Please tidy up the list of orders.")},
		{name: "turn-end", event: fields{"hook_event_name": "PostToolBatch"}},
		{
			name: "before-shell", event: tool("PreToolUse", "Bash", fields{
				"command": "npm test -- --watch=false 2>&1 | tail -20",
			}),
		},
		{
			name: "after-shell", event: tool("PostToolUse", "Bash", fields{
				"command": "npm test -- --watch=false 2>&1 | tail -20",
			}),
		},
		{name: "after-read", event: tool("PostToolUse", "Read", covered)},
		{name: "before-edit", event: tool("PreToolUse", "Edit", covered)},
		{name: "late-notice", event: tool("PostToolUse", "Edit", covered), want: "you wrote"},
		{name: "hold", event: create, want: "deny"},
		{
			name: "hold-shell", event: tool("PreToolUse", "Bash", fields{
				"command": "cd orders && cat > new.ts <<'E'\n" + ruleText("x") + "E",
			}), want: "deny",
		},
		{name: "hold-50MB-transcript", event: beside50MB, want: "deny"},
		{name: "rule-changed", event: tool("PostToolUse", "Edit", rule), want: "*", before: rewrite("", "")},
		{
			name: "rule-broken", event: tool("PostToolUse", "Edit", rule), want: "scope-ignored",
			before: rewrite(`"orders/**/*.{ts,tsx}"`, "**/*.ts"),
		},
		// Last, because its removals slow the next seconds down.
		{name: "first-start", event: start("SessionStart"), want: "Scoped rules", cold: true, before: func(int) {
			must(b, os.RemoveAll(filepath.Join(box.Home, ".cache")))
		}},
	}
}

// largeTranscript is one that the hook has never seen.
func largeTranscript(b *testing.B) string {
	b.Helper()
	text := strings.Repeat(`const line = \"of a file\";\n`, 70)
	turn := `{"parentUuid":"1","isSidechain":false,"message":{"id":"m","role":"assistant","content":` +
		`[{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"a"}}],"stop_reason":"tool_use"},` +
		`"type":"assistant","uuid":"2","timestamp":"2027-01-01T00:00:00.000Z"}` + "\n" +
		`{"parentUuid":"2","isSidechain":false,"type":"user","message":{"role":"user","content":` +
		`[{"tool_use_id":"t","type":"tool_result","content":"` + text + `"}]},"uuid":"3",` +
		`"timestamp":"2027-01-01T00:00:01.000Z","toolUseResult":{"file":{"content":"` + text + `"}}}` + "\n"
	path := filepath.Join(b.TempDir(), "session.jsonl")
	must(b, os.WriteFile(path, []byte(strings.Repeat(turn, 50<<20/len(turn))), 0o600))
	return path
}

func BenchmarkHook(b *testing.B) {
	empty := buildEmpty(b)
	eachProject(b, func(b *testing.B, box *hosttest.Sandbox) { timeEvents(b, box, empty, scenarios(b, box)) })
}

// BenchmarkHookWithTriggers times projects in which every rule, or every skill, waits for a command and a word.
func BenchmarkHookWithTriggers(b *testing.B) {
	empty := buildEmpty(b)
	shell := func(event, command string) fields { return tool(event, "Bash", fields{"command": command}) }
	for _, size := range []struct {
		count int
		kind  string
	}{
		{count: 10, kind: "rules"}, {count: 100, kind: "rules"}, {count: 1000, kind: "rules"}, {count: 200, kind: "skills"},
	} {
		b.Run(fmt.Sprintf("%d-%s", size.count, size.kind), func(b *testing.B) {
			project := cases.Case{Files: map[string]string{"p/CLAUDE.md": "# Shop\n"}}
			for i := range size.count {
				name := fmt.Sprintf(".claude/rules/r%d.md", i)
				triggers := fmt.Sprintf("before: [\"Bash(tool%d deploy *)\"], keywords: [topic%d]", i, i)
				header := "paths: [" + name + "]\n" + strings.Replace(triggers, "], ", "]\n", 1)
				if size.kind == "skills" {
					name = fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)
					header = "description: Deploys\nmetadata: {" + triggers + "}"
				}
				_, body, _ := strings.Cut(ruleText(fmt.Sprint("topic", i)), "\n---\n")
				project.Files["p/"+name] = "---\n" + header + "\n---\n" + body
			}
			timeEvents(b, prepare(b, project), empty, []scenario{
				{name: "prompt", event: prompt("Please tidy up the list of orders.")},
				{name: "prompt-with-keyword", event: prompt("Please see to topic7."), want: "for topic7"},
				{name: "before-shell", event: shell("PreToolUse", "npm test 2>&1 | tail -20")},
				{name: "after-shell", event: shell("PostToolUse", "npm test 2>&1 | tail -20")},
				{name: "hold", event: shell("PreToolUse", "cd orders && tool7 deploy now"), want: "deny"},
				{name: "irrelevant", event: tool("PreToolUse", "Grep", fields{"pattern": "x"})},
			})
		})
	}
}

func timeEvents(b *testing.B, box *hosttest.Sandbox, empty string, all []scenario) {
	b.Helper()
	binary := installed(b, hosttest.Binary(b))
	sessions := 0
	send := func(b *testing.B, scratch streams, event fields) (time.Duration, string) {
		event = maps.Clone(event)
		event["session_id"] = fmt.Sprint(sessions)
		event["tool_use_id"] = "call"
		event["cwd"] = box.Project
		input, err := json.Marshal(event)
		must(b, err)
		command := box.Command(binary, "hook")
		command.Env = append(command.Env, "CLAUDE_PROJECT_DIR="+box.Project)
		return timed(b, command, scratch, string(input))
	}
	box.Rulekeeper("install")
	for _, s := range all {
		b.Run(s.name, func(b *testing.B) {
			box.WriteFiles(map[string]string{rulePath: ruleText("orders")})
			time.Sleep(settle)
			beside(b, box, empty, func(scratch streams) time.Duration {
				sessions++
				if !s.cold {
					if s.before != nil { // a fault that is there at the start is no news
						box.WriteFiles(map[string]string{rulePath: ruleText("orders")})
						time.Sleep(settle)
					}
					send(b, scratch, start("SessionStart"))
				}
				if s.before != nil {
					s.before(sessions)
				}
				took, reply := send(b, scratch, s.event)
				if s.want != "*" && (!strings.Contains(reply, s.want) || s.want == "" && reply != "") {
					b.Fatalf("want %q, got %q", s.want, reply)
				}
				return took
			})
		})
	}
}
