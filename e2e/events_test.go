package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

// These tests hand events to the binary themselves, for what a host run cannot arrange or would take long to.

type fields = map[string]any

// session sends events as one conversation of the host would.
type session struct {
	*hosttest.Sandbox
	t *testing.T
}

func newSession(t *testing.T, files map[string]string) session {
	t.Helper()
	s := session{hooked(t, files), t}
	s.send(fields{"hook_event_name": "SessionStart", "source": "startup"})
	return s
}

func (s session) command(args ...string) *exec.Cmd {
	command := s.Command(hosttest.Binary(s.t), args...)
	command.Env = append(command.Env, "CLAUDE_PROJECT_DIR="+s.Project)
	return command
}

// feed asserts what holds for any input: status 0, nothing on stderr, and one JSON object or nothing on stdout.
func (s session) feed(command *exec.Cmd, input string) gjson.Result {
	s.t.Helper()
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil || stderr.Len() > 0 || len(output) > 0 && (output[0] != '{' || !json.Valid(output)) {
		s.t.Errorf("error %v, stdout %.500q, stderr %.500q", err, output, stderr.String())
	}
	decision := gjson.GetBytes(output, "hookSpecificOutput.permissionDecision")
	if decision.Exists() && decision.Str != "deny" {
		s.t.Errorf("the hook decided %s", decision)
	}
	return gjson.ParseBytes(output)
}

func (s session) encode(event fields) string {
	whole := fields{"session_id": "s", "cwd": s.Project, "tool_use_id": rand.Text(), "context_window": fields{}}
	maps.Copy(whole, event)
	data, _ := json.Marshal(whole)
	return string(data)
}

// send returns all that the reply says, to the model and to the user.
func (s session) send(event fields) string {
	s.t.Helper()
	return s.feed(s.command("hook"), s.encode(event)).Raw
}

func toModel(reply string) string {
	return gjson.Get(reply, "hookSpecificOutput.additionalContext").Str
}

func toolEvent(name, tool string, input fields) fields {
	return fields{"hook_event_name": name, "tool_name": tool, "tool_input": input}
}

func (s session) create(name string) fields {
	return toolEvent("PreToolUse", "Write", fields{"file_path": s.Path(name), "content": "x"})
}

// write changes a file and sends the event for it.
func (s session) write(name, text string) string {
	s.t.Helper()
	s.WriteFiles(map[string]string{name: text})
	return s.send(toolEvent("PostToolUse", "Write", fields{"file_path": s.Path(name), "content": text}))
}

// afterShell sends the event of a command whose writes cannot be told from its words.
func (s session) afterShell() string {
	s.t.Helper()
	return s.send(toolEvent("PostToolUse", "Bash", fields{"command": "make"}))
}

func words(tokens int) string { return strings.Repeat("Prefer the plain word.\n", tokens/8) }

func TestRecordedEvents(t *testing.T) {
	s := session{hooked(t, map[string]string{"src/sub/CLAUDE.md": "Sub.\n", "src/n.ts": "x"}), t}
	recorded, err := os.ReadFile(filepath.Join("testdata", "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var spoke []string
	here := strings.NewReplacer(`"/project`, `"`+s.Project, "/home/user", s.Home)
	for line := range strings.Lines(here.Replace(string(recorded))) {
		if reply := s.feed(s.command("hook"), line); reply.Exists() {
			spoke = append(spoke, reply.Get("hookSpecificOutput.hookEventName").Str)
		}
	}
	// The maps at start, for the subagent and after the compaction, and a hold of each new file. The recording
	// goes on as if nothing had been held, which earns each a late notice.
	want := "SessionStart PreToolUse PostToolUse SubagentStart PreToolUse PostToolUse SessionStart"
	if got := strings.Join(spoke, " "); got != want {
		t.Errorf("the hook spoke at %s, want %s", got, want)
	}
}

func TestBadInput(t *testing.T) {
	s := newSession(t, nil)
	for name, input := range map[string]string{
		"empty":         "",
		"garbage":       "\x00\xff not JSON",
		"cut short":     s.encode(s.create("src/a.ts"))[:90],
		"a list":        "[]",
		"wrong types":   `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":[1],"cwd":7}`,
		"unknown event": s.encode(fields{"hook_event_name": "Tomorrow"}),
		"50 MB of junk": strings.Repeat("x", 50<<20),
		"50 MB nested": `{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":` + strings.Repeat("[",
			50<<20) + "}",
		"50 MB to write": s.encode(toolEvent("PreToolUse", "Write",
			fields{"file_path": s.Path("src/a.ts"), "content": strings.Repeat("x", 50<<20)})),
		"past the limit": s.encode(fields{"hook_event_name": "SessionStart", "session_id": strings.Repeat("x", 65<<20)}),
		"deep shell":     s.encode(toolEvent("PreToolUse", "Bash", fields{"command": strings.Repeat("$(", 200_000)})),
		"deep path":      s.encode(s.create("lib/" + strings.Repeat("a/", 200_000) + "a.ts")),
	} {
		if reply := s.feed(s.command("hook"), input); reply.Exists() {
			t.Errorf("%s: got %.300s", name, reply.Raw)
		}
	}
}

func TestWaysToCallTheHook(t *testing.T) {
	s := newSession(t, nil)
	for i, args := range [][]string{
		{}, {"hook", "--from-the-future", "x"}, {"--from-the-future", "hook"}, {"--from-the-future"},
	} {
		event := s.encode(fields{"hook_event_name": "SessionStart", "session_id": fmt.Sprint(i)})
		wantCount(t, s.feed(s.command(args...), event).Raw, mapMark, 1)
	}
}

func TestWithoutACache(t *testing.T) {
	s := session{hooked(t, map[string]string{"../home/.cache": "a file, so nothing can be made beneath it"}), t}
	wantCount(t, s.send(fields{"hook_event_name": "SessionStart"}), mapMark, 1)
	wantCount(t, s.send(s.create("src/a.ts")), holdMark, 0)
	wantCount(t, s.write("src/a.ts", "x"), noticeMark, 1)
	wantCount(t, s.write(".claude/rules/ui.md", unquotedRule), watchMark, 1)
}

func TestParallelHooksLoseNoEntry(t *testing.T) {
	const hooks = 64
	files := map[string]string{}
	for i := range hooks {
		files[fmt.Sprintf(".claude/rules/r%d.md", i)] = scopedRule(fmt.Sprintf("d%d/**", i), "Rule.")
	}
	s := newSession(t, files)
	var group sync.WaitGroup
	for i := range hooks {
		group.Go(func() { s.send(toolEvent("PostToolUse", "Read", fields{"file_path": s.Path(fmt.Sprintf("d%d/a", i))})) })
	}
	group.Wait()
	s.send(fields{"hook_event_name": "PostToolBatch"})
	for i := range hooks {
		wantCount(t, s.send(s.create(fmt.Sprintf("d%d/new", i))), holdMark, 0)
	}
	wantCount(t, s.send(s.create("src/new")), holdMark, 1)
}

func TestFindingsAreSaidOnce(t *testing.T) {
	s := newSession(t, map[string]string{".claude/rulekeeper.yaml": "budget: {file: 1000, start: 1500}\n"})
	const rule = ".claude/rules/src.md"
	for i, step := range []struct {
		text, want string
	}{
		{scopedRule("src/**", words(1200)), "[budget-file]"},
		{scopedRule("src/**", words(1260)), ""},
		{scopedRule("src/**", words(2000)), "[budget-file]"},
		{scopedRule("src/**", words(1900)), ""},
		{"---\npaths:\n  - **/*.ts\n---\n" + words(1800), "[budget-start]"},
		{scopedRule("src/**", "Short."), ""},
		{unquotedRule, "[scope-ignored]"},
		{unquotedRule + "More.\n", ""},
		{scopedRule("src/**", "Short."), ""},
		{unquotedRule, "[scope-ignored]"},
	} {
		if got := s.write(rule, step.text); !strings.Contains(got, step.want) || step.want == "" && got != "" {
			t.Errorf("step %d: want %q, got %s", i, step.want, got)
		}
	}
}

func TestShrinkingIsLeftInPeace(t *testing.T) {
	s := newSession(t, map[string]string{"CLAUDE.md": words(60_000)})
	if got := s.write("CLAUDE.md", words(50_000)); got != "" {
		t.Errorf("got %s", got)
	}
	wantCount(t, toModel(s.write("CLAUDE.md", words(51_000))), "[budget-", 2)
}

func TestAdviceOnlyForANewRule(t *testing.T) {
	s := newSession(t, nil)
	text := "# Style\n\n" + strings.Repeat("Indent TypeScript with two spaces.\n", 60)
	wantCount(t, toModel(s.write(".claude/rules/style.md", text)), "[scope-missing]", 1)
	s.send(fields{"hook_event_name": "SessionStart", "source": "clear"})
	wantCount(t, s.write(".claude/rules/style.md", text+"More.\n"), "[scope-missing]", 0)
}

func TestAtMostFiveFindings(t *testing.T) {
	s := newSession(t, nil)
	s.WriteFiles(map[string]string{".claude/rules/a.md": "---\npaths: **/*.ts\n---\nA warning, which sorts last.\n"})
	for i := range 7 {
		s.WriteFiles(map[string]string{fmt.Sprintf(".claude/rules/r%d.md", i): unquotedRule + fmt.Sprint(i)})
	}
	reply := gjson.Parse(s.afterShell())
	wantCount(t, reply.Get("hookSpecificOutput.additionalContext").Str, "[scope-ignored]", 5)
	wantCount(t, reply.Get("hookSpecificOutput.additionalContext").Str, "[glob-unquoted]", 0)
	wantCount(t, reply.Get("systemMessage").Str, "\n", 0)
}

func TestWatchReachesEveryInstructionFile(t *testing.T) {
	for _, name := range []string{
		"../home/.claude/rules/mine.md", "pkg/.claude/rules/deep.md", ".claude/rules/ignored.md",
		".claude/rules/with space.md",
	} {
		s := newSession(t, map[string]string{".gitignore": "ignored.md\n"})
		wantCount(t, s.write(name, unquotedRule), watchMark, 1)
	}
	t.Run("an import", func(t *testing.T) {
		s := newSession(t, map[string]string{"CLAUDE.md": "@docs/more.md\n", "docs/more.md": "Short.\n"})
		s.WriteFiles(map[string]string{"docs/more.md": words(12_000)})
		wantCount(t, s.afterShell(), watchMark, 1)
	})
	t.Run("a nested file that was come upon", func(t *testing.T) {
		s := newSession(t, map[string]string{"pkg/CLAUDE.md": "Short.\n"})
		s.send(toolEvent("PostToolUse", "Read", fields{"file_path": s.Path("pkg/a")}))
		wantCount(t, s.afterShell(), watchMark, 0)
		s.WriteFiles(map[string]string{"pkg/CLAUDE.md": words(12_000)})
		wantCount(t, s.afterShell(), watchMark, 1)
	})
}

func TestAPullInAnotherTerminalIsNotTheModels(t *testing.T) {
	box := hooked(t, map[string]string{".claude/rules/ui.md": unquotedRule})
	box.Commit()
	box.Output(box.Command("git", "rm", "--quiet", ".claude/rules/ui.md"))
	box.Commit()
	s := session{box, t}
	s.send(fields{"hook_event_name": "SessionStart", "source": "startup"})
	box.Output(box.Command("git", "checkout", "--quiet", "HEAD~1"))
	reply := s.afterShell()
	wantCount(t, reply, "additionalContext", 0)
	wantCount(t, reply, "ui.md [scope-ignored]", 1)
}

// The edits keep the size and the modification time, both at once and after the cache has taken the file in.
func TestCacheIsNeverStale(t *testing.T) {
	s := newSession(t, nil)
	path, moment := s.Path(".claude/rules/src.md"), time.Now().Add(-time.Hour)
	for i := range 12 {
		s.WriteFiles(map[string]string{".claude/rules/src.md": scopedRule(fmt.Sprintf("d%02d/**", i), srcRule)})
		if err := os.Chtimes(path, moment, moment); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(i%2) * 40 * time.Millisecond)
		wantCount(t, s.send(fields{
			"hook_event_name": "SessionStart", "session_id": fmt.Sprint(i),
		}), fmt.Sprintf("d%02d/**", i), 1)
	}
}

func TestConfigurationFaultIsToldOnce(t *testing.T) {
	s := newSession(t, nil)
	s.WriteFiles(map[string]string{".claude/rulekeeper.yaml": "gate: strict\nbudgte: {}\n"})
	wantCount(t, gjson.Get(s.afterShell(), "systemMessage").Str, ".claude/rulekeeper.yaml:2:", 1)
	reply := s.send(toolEvent("PreToolUse", "Edit", fields{"file_path": s.Path("src/old.ts"), "old_string": "old"}))
	wantCount(t, reply, holdMark, 1)
	wantCount(t, reply, "systemMessage", 0)
}

func TestWhatTheDefaultGateLetsThrough(t *testing.T) {
	s := newSession(t, map[string]string{"src/empty.ts": ""})
	for _, command := range []string{
		"echo x > src/old.ts", "echo x > src/$NAME", "sed -i s/a/b/ src/none.ts", "touch src/a.ts", "echo 'x > src/a.ts'",
		"echo x > src/a.ts; )",
	} {
		wantCount(t, s.send(toolEvent("PreToolUse", "Bash", fields{"command": command})), holdMark, 0)
	}
	large := func(chars int) fields {
		return toolEvent("PreToolUse", "Write", fields{
			"file_path": s.Path("src/a.ts"), "content": strings.Repeat("é", chars),
		})
	}
	wantCount(t, s.send(large(20_001)), holdMark, 0)
	wantCount(t, s.send(large(20_000)), holdMark, 1)
	wantCount(t, s.send(s.create("src/empty.ts")), holdMark, 1)
}

func TestIgnoredFilesAreNoStandingErrors(t *testing.T) {
	s := session{hooked(t, map[string]string{
		".claude/rules/ui.md": unquotedRule, "../home/.gitconfig": "[core]\n\texcludesFile = ~/ignored\n",
		"../home/ignored": "",
	}), t}
	for i, ignored := range []string{"", "ui.md\n", "uj.md\n"} {
		s.WriteFiles(map[string]string{"../home/ignored": ignored})
		time.Sleep(40 * time.Millisecond) // so that the answer is remembered
		wantCount(t, s.send(fields{"hook_event_name": "SessionStart", "session_id": fmt.Sprint(i)}), "[scope-ignored]", 1-i%2)
	}
}

func TestWatchFollowsHowFilesLoad(t *testing.T) {
	text := "# Style\n\n" + strings.Repeat("Indent TypeScript with two spaces.\n", 60)
	s := newSession(t, map[string]string{
		"CLAUDE.md": "@docs/more.md\n", "docs/more.md": "More.\n", ".claude/rules/old.md": text + "Old.\n",
		"lib/CLAUDE.md": words(12_000),
	})
	wantCount(t, toModel(s.write(".claude/rules/src.md", text)), "[scope-missing]", 1)
	must(t, os.Rename(s.Path(".claude/rules/old.md"), s.Path(".claude/rules/renamed.md")))
	wantCount(t, s.afterShell(), watchMark, 0)
	wantCount(t, s.send(toolEvent("PostToolUse", "Bash", fields{"command": "sed -i 1,20d lib/CLAUDE.md"})), watchMark, 0)
	must(t, os.Remove(s.Path("docs/more.md")))
	wantCount(t, toModel(s.afterShell()), "[import-broken]", 1)
}

func TestOnlyARulePrintedWholeCounts(t *testing.T) {
	const name = ".claude/rules/src.md"
	rule := scopedRule("src/**", "# Source\nFirst.\nSecond.\nThird.")
	padding := strings.Repeat("Other output.\n", 20)
	for kind, c := range map[string]struct {
		response fields
		holds    int
	}{
		"whole":            {response: fields{"stdout": padding + rule}},
		"with numbers":     {response: fields{"stdout": strings.ReplaceAll(rule, "\n", "\n  7\t")}},
		"without its end":  {response: fields{"stdout": strings.Replace(rule, "Third.\n", padding, 1)}, holds: 1},
		"without a middle": {response: fields{"stdout": strings.Replace(rule, "Second.\n", padding, 1)}, holds: 1},
		"out of order":     {response: fields{"stdout": "Third.\n" + strings.Replace(rule, "Third.", "", 1)}, holds: 1},
		"as a preview":     {response: fields{"stdout": rule, "persistedOutputPath": "/out"}, holds: 1},
	} {
		t.Run(kind, func(t *testing.T) {
			s := newSession(t, map[string]string{name: rule})
			event := toolEvent("PostToolUse", "Bash", fields{"command": "cat " + name + " | some-filter"})
			event["tool_response"] = c.response
			s.send(event)
			s.send(fields{"hook_event_name": "PostToolBatch"})
			wantCount(t, s.send(s.create("src/a.ts")), holdMark, c.holds)
		})
	}
}

func TestOldFaultsAreNoNews(t *testing.T) {
	const old = "# Shop\n\n## Style\nShort.\n\n## Style\nPlain.\n"
	const worse = old + "\n## Tests\nRun.\n\n## Tests\nPass.\n"
	for way, change := range map[string]func(s session, name, text string) string{
		"a script": func(s session, name, text string) string {
			s.send(toolEvent("PostToolUse", "Read", fields{"file_path": s.Path("pkg/a")}))
			s.WriteFiles(map[string]string{name: text})
			return s.afterShell()
		},
		"a command that names the file": func(s session, name, text string) string {
			input := fields{"command": "echo x >> " + name}
			s.send(toolEvent("PreToolUse", "Bash", input))
			s.WriteFiles(map[string]string{name: text})
			return s.send(toolEvent("PostToolUse", "Bash", input))
		},
		"a tool, with PostToolUse alone": func(s session, name, text string) string {
			event := toolEvent("PostToolUse", "Edit", fields{"file_path": s.Path(name)})
			event["tool_response"] = fields{"originalFile": old}
			s.WriteFiles(map[string]string{name: text})
			return s.send(event)
		},
	} {
		for _, name := range []string{"CLAUDE.md", "pkg/CLAUDE.md"} {
			t.Run(way+" in "+name, func(t *testing.T) {
				s := newSession(t, map[string]string{name: old})
				wantCount(t, change(s, name, old+"Be kind.\n"), "rulekeeper", 0)
				news := toModel(change(s, name, worse))
				wantCount(t, news, "[heading-duplicate]", 1)
				wantCount(t, news, "Style", 0)
			})
		}
	}
}

func TestTheContextThatMadeTheEditIsTold(t *testing.T) {
	const name = ".claude/rules/ui.md"
	ofSubagent := func(event fields) fields {
		event["agent_id"] = "a"
		event["duration_ms"] = 90_000
		return event
	}
	breakRule := func(s session, beforeTheTurn bool) {
		s.WriteFiles(map[string]string{name: unquotedRule})
		if beforeTheTurn {
			time.Sleep(40 * time.Millisecond) // longer than a tick of the file system's clock
			s.send(fields{"hook_event_name": "PostToolBatch"})
		}
	}
	for command, beforeTheTurn := range map[string]bool{"echo x > " + name + "; make": false, "make": true} {
		s := newSession(t, nil)
		s.send(ofSubagent(fields{"hook_event_name": "SubagentStart"}))
		s.send(ofSubagent(toolEvent("PreToolUse", "Bash", fields{"command": command})))
		breakRule(s, beforeTheTurn)
		wantCount(t, s.afterShell(), "rulekeeper", 0)
		wantCount(t, s.send(ofSubagent(toolEvent("PostToolUse", "Bash", fields{"command": command}))), watchMark, 1)
	}
	t.Run("the user's own editor", func(t *testing.T) {
		s := newSession(t, nil)
		breakRule(s, true)
		reply := s.afterShell()
		wantCount(t, reply, "additionalContext", 0)
		wantCount(t, reply, "ui.md [scope-ignored]", 1)
	})
}

func TestTheWriteThatTurnsAnotherFileOffIsTold(t *testing.T) {
	s := session{Sandbox: hosttest.New(t, map[string]string{"AGENTS.md": "Be brief.\n"}), t: t}
	s.Commit()
	time.Sleep(40 * time.Millisecond) // so that the file is older than the turn
	s.send(fields{"hook_event_name": "SessionStart"})
	wantCount(t, toModel(s.write("CLAUDE.local.md", "Mine.\n")), "[agents-off]", 1)
}
