//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

// capped runs the binary with limits on memory and processor time, past which the system would end it.
func (s session) capped(args ...string) []string {
	return append([]string{"-c", `ulimit -d 786432 && ulimit -t 10 && exec "$@"`, "sh", hosttest.Binary(s.t)}, args...)
}

func TestOddFilesNeitherHangNorCrash(t *testing.T) {
	const almost4MiB = 4<<20 - 100
	fill := func(unit string) string { return strings.Repeat(unit, almost4MiB/len(unit)) + " @a.md <!-- -->" }
	for name, plant := range map[string]func(session){
		"FIFOs": func(s session) {
			for _, path := range []string{
				".claude/rules/x.md", "src/CLAUDE.md", ".claude/settings.json", ".claude/rulekeeper.baseline.json",
			} {
				must(s.t, syscall.Mkfifo(s.Path(path), 0o600))
			}
		},
		"link loops": func(s session) {
			for link, target := range map[string]string{
				"a.md": "b.md", "b.md": "a.md", "up": "..", "root": "/", "zero.md": "/dev/zero",
			} {
				must(s.t, os.Symlink(target, s.Path(".claude/rules/"+link)))
			}
		},
		"invalid UTF-8": text("---\npaths: \"\xff\xfe/**\"\n---\n# \xc3\x28\n@\xff.md <!-- \xff -->\n"),
		"over 4 MiB":    text(strings.Repeat("x", 5<<20)),
		"quotes":        text(fill(">")),
		"lists":         text(fill("- ")),
		"brackets":      text(fill("[")),
		"emphasis":      text(fill("*a _b ")),
		"comments":      text(fill("<!-- a -->\n")),
		"open comments": text(fill("a <!-- ")),
		"at signs":      text(fill("@a")),
		"imports":       text(strings.Repeat("@x.md\n", 10_000)),
		"braces":        text(scopedRule(strings.Repeat("{a,b}", 5000), "Rule.")),
		"nested header": text("---\npaths: " + strings.Repeat("[", 200_000) + "\n---\nRule.\n"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := session{hooked(t, nil), t}
			plant(s)
			send := func(event fields) string {
				return s.feed(s.Command("sh", s.capped("hook")...), s.encode(event)).Raw
			}
			wantCount(t, send(fields{"hook_event_name": "SessionStart"}), "- .claude/rules/src.md", 1)
			wantCount(t, send(s.create("src/a.ts")), holdMark, 1)
			send(toolEvent("PostToolUse", "Write", fields{"file_path": s.Path(".claude/rules/x.md")}))
			for _, args := range [][]string{
				{"report"}, {"check", "--advice"}, {"explain", "src/a.ts"}, {"map"}, {"fix", "--dry-run"},
			} {
				command := s.Command("sh", s.capped(args...)...)
				output, _ := command.CombinedOutput()
				if status := command.ProcessState.ExitCode(); status < 0 || status > 2 ||
					strings.Contains(string(output), "goroutine ") {
					t.Errorf("%s: %s: %.500s", args, command.ProcessState, output)
				}
			}
		})
	}
}

func text(content string) func(session) {
	return func(s session) { s.WriteFiles(map[string]string{".claude/rules/x.md": content}) }
}

func TestTooManyFilesAreRefused(t *testing.T) {
	s := session{hooked(t, nil), t}
	var imports strings.Builder
	for i := range 20_001 {
		imports.WriteString("@" + strconv.Itoa(i) + ".md\n")
	}
	s.WriteFiles(map[string]string{"CLAUDE.md": imports.String()})
	wantCount(t, s.send(fields{"hook_event_name": "SessionStart"}), "more than 20", 1)
	wantCount(t, s.send(s.create("src/a.ts")), holdMark, 0)
}

func TestUnreadableRuleAndReadOnlyCache(t *testing.T) {
	s := session{
		hooked(t, map[string]string{
			".claude/rules/secret.md": scopedRule("src/**", "Unreadable."), "../home/.cache/rulekeeper/x": "",
		}), t,
	}
	binary, err := os.ReadFile(hosttest.Binary(t))
	must(t, err)
	program := filepath.Join(s.Home, "rulekeeper")
	must(t, os.WriteFile(program, binary, 0o755))
	must(t, os.Chmod(s.Path(".claude/rules/secret.md"), 0))
	cache := filepath.Join(s.Home, ".cache", "rulekeeper")
	must(t, os.Chmod(cache, 0o555))
	defer func() { must(t, os.Chmod(cache, 0o755)) }()
	send := func(event fields) string {
		command := s.Command(program, "hook")
		if os.Geteuid() == 0 { // whom no mode stops
			must(t, os.Chmod(filepath.Dir(filepath.Dir(s.Home)), 0o755))
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return s.feed(command, s.encode(event)).Raw
	}
	start := send(fields{"hook_event_name": "SessionStart"})
	wantCount(t, start, "src.md", 1)
	wantCount(t, start, "secret.md", 0)
	wantCount(t, send(s.create("src/a.ts")), holdMark, 0)
}

func TestClosedOrFullStdout(t *testing.T) {
	s := newSession(t, map[string]string{
		".claude/rules/a.md": "---\npaths: **/*.ts\n---\nA warning, for check to print.\n",
	})
	reader, closed, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	outputs := []*os.File{closed}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		outputs = append(outputs, full)
	}
	for _, output := range outputs {
		hook := s.command("hook")
		hook.Stdin, hook.Stdout = strings.NewReader(s.encode(fields{
			"hook_event_name": "SessionStart", "session_id": output.Name(),
		})), output
		must(t, hook.Run())
		for _, name := range []string{"report", "map", "check", "doctor", "install"} {
			command := s.command(name)
			if command.Stdout = output; command.Run() == nil {
				t.Errorf("%s claims success though it could not write to %s", name, output.Name())
			}
		}
		must(t, output.Close())
	}
}

func TestFullDiskHoldsNothing(t *testing.T) {
	s := session{hooked(t, nil), t}
	command := s.Command("sh", "-c", `trap '' XFSZ; ulimit -f 0 && exec "$0" hook`, hosttest.Binary(t))
	wantCount(t, s.feed(command, s.encode(s.create("src/a.ts"))).Raw, holdMark, 0)
}

func TestEscapesStayText(t *testing.T) {
	const escape = "\x1b]0;x\x07\x1b[2J"
	s := session{hooked(t, map[string]string{
		".claude/rules/a" + escape + ".md": scopedRule("src/**", "# Title "+escape+"\n"),
		".claude/rules/b" + escape + ".md": unquotedRule + "# Big " + escape + "\n" + words(9000),
	}), t}
	var shown []string
	for _, event := range []fields{{"hook_event_name": "SessionStart"}, s.create("src/a.ts")} {
		reply := gjson.Parse(s.send(event))
		shown = append(shown, reply.Get("systemMessage").Str+reply.Get("hookSpecificOutput.additionalContext").Str+
			reply.Get("hookSpecificOutput.permissionDecisionReason").Str)
	}
	for _, args := range [][]string{{"report"}, {"check"}, {"map"}, {"explain", "src/a.ts"}, {"fix", "--dry-run"}} {
		output, _ := s.command(args...).CombinedOutput()
		shown = append(shown, string(output))
	}
	for _, text := range shown {
		if strings.ContainsAny(text, "\x1b\x07") || !strings.Contains(text, `\x1b`) {
			t.Errorf("want the escapes spelled out in %q", text)
		}
	}
}

func TestCloneReachesNothingOutside(t *testing.T) {
	const secret = "hunter2"
	s := session{hooked(t, map[string]string{
		"../home/secret.md": "---\npaths:\n  - **/" + secret + "\ndescription: " + secret + "\n---\n# " + secret +
			"\n" + words(9000),
		"../home/short.md":    "# " + secret + "\n",
		"../home/secret.yaml": secret + ": " + secret + "\n",
		"../home/secret.json": `{"` + secret + `": "` + secret + `"}`,
		"CLAUDE.md":           "@../home/secret.md @~/short.md\n",
		"lib/CLAUDE.md":       "@../../home/short.md\n",
	}), t}
	for link, target := range map[string]string{
		"CLAUDE.local.md": "secret.md", "src/CLAUDE.md": "short.md", ".claude/rules/linked.md": "secret.md",
		".claude/rulekeeper.yaml": "secret.yaml", ".claude/rulekeeper.baseline.json": "secret.json", ".claude/agents": "",
	} {
		must(t, os.Symlink(filepath.Join(s.Home, target), s.Path(link)))
	}
	before := listing(t, filepath.Dir(s.Home))
	said := s.send(fields{
		"hook_event_name": "SessionStart", "session_id": "../../../escape",
	}) + s.send(s.create("src/a.ts")) + s.send(s.create("lib/a.ts"))
	for _, name := range []string{
		"CLAUDE.md", "CLAUDE.local.md", "src/CLAUDE.md", ".claude/rules/linked.md", ".claude/agents/secret.md",
	} {
		said += s.send(toolEvent("PostToolUse", "Edit", fields{"file_path": s.Path(name)}))
	}
	wantCount(t, said, holdMark, 2)
	wantCount(t, said, secret, 0)
	if after := listing(t, filepath.Dir(s.Home)); after != before {
		t.Errorf("the hook wrote outside its cache. Before:\n%s\nAfter:\n%s", before, after)
	}
}

// listing describes every file outside the cache, and checks that the cache is private.
func listing(t *testing.T, root string) string {
	t.Helper()
	var files strings.Builder
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && strings.Contains(path, ".cache/rulekeeper") && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, info.Mode())
		} else if err == nil && !info.IsDir() && !strings.Contains(path, ".cache/rulekeeper") {
			files.WriteString(path + " " + info.ModTime().String() + "\n")
		}
		return err
	}))
	return files.String()
}
