package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
)

// playUntilWritten asserts that the rule's text is in the request that the successful write answers.
// written says whether the write has happened.
func playUntilWritten(t *testing.T, box *hosttest.Sandbox, version string, script hosttest.Script, text string,
	written func() bool) hosttest.Result {
	t.Helper()
	var last hosttest.Request
	happened := false
	script.OnRequest = func(request hosttest.Request) {
		if request.Index == 0 {
			time.Sleep(thinking / 2) // the host has written no transcript at all before its first moments are over
		}
		if happened = happened || written(); !happened {
			last = request
		}
	}
	result := box.Run(version, script)
	if !happened {
		t.Fatalf("the write never happened:\n%s", told(result.Main[1:]))
	}
	if !strings.Contains(last.Text, text) {
		t.Errorf("the write answered request %d, which lacks the rule. It added:\n%.3000s", last.Index, last.New)
	}
	return result
}

func exists(box *hosttest.Sandbox, name string) func() bool {
	return func() bool { return box.Exists(name) }
}

func TestNewFileWaitsForItsRule(t *testing.T) {
	const text = "Keep it under a page."
	write := func(box *hosttest.Sandbox, name string) hosttest.Call { return hosttest.Write(box.Path(name), "x") }
	shell := func(command string) func(*hosttest.Sandbox, string) hosttest.Call {
		return func(*hosttest.Sandbox, string) hosttest.Call { return hosttest.Bash(command) }
	}
	for name, c := range map[string]struct {
		rule, content, file string
		call                func(*hosttest.Sandbox, string) hosttest.Call
	}{
		"new folder":       {".claude/rules/r.md", scopedRule("app/**", text), "app/a/b/c.ts", write},
		"braces":           {".claude/rules/r.md", scopedRule("{app,lib}/*.{ts,tsx}", text), "lib/c.tsx", write},
		"nested CLAUDE.md": {"app/CLAUDE.md", text, "app/deep/c.ts", write},
		"user's rule":      {"../home/.claude/rules/r.md", scopedRule("*.py", text), "c.py", write},
		"heredoc":          {"app/CLAUDE.md", text, "app/a.ts", shell("cat > app/a.ts <<'E'\nx\nE")},
		"tee":              {"app/CLAUDE.md", text, "app/a.ts", shell("echo x | tee app/a.ts")},
		"cd":               {"app/CLAUDE.md", text, "app/a.ts", shell("cd app && echo x > a.ts")},
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.EachHost(t, func(t *testing.T, version string) {
				box := hooked(t, map[string]string{c.rule: c.content})
				call := c.call(box, c.file)
				result := playUntilWritten(t, box, version, hosttest.Script{Turns: each(call, call)}, text, exists(box, c.file))
				wantCount(t, told(result.Main), noticeMark, 0)
			})
		})
	}
}

func TestStrictHoldsChanges(t *testing.T) {
	for _, tool := range []string{"Edit", "sed", "NotebookEdit"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			const notebook = `{"cells":[],"metadata":{},"nbformat":4,"nbformat_minor":5}`
			box := hooked(t, map[string]string{".claude/rulekeeper.yaml": "gate: strict\n", "src/a.ipynb": notebook})
			call, file := hosttest.Edit(box.Path("src/old.ts"), "old", "fresh"), "src/old.ts"
			turns := each(call, call)
			switch tool {
			case "sed":
				call = hosttest.Bash("sed -i s/old/fresh/ src/old.ts")
				turns = each(call, call)
			case "NotebookEdit": // the host wants a notebook read first, which here shares the turn
				file = "src/a.ipynb"
				call = hosttest.Call{
					Tool: tool, Input: map[string]any{
						"notebook_path": box.Path(file), "new_source": "fresh", "cell_type": "code", "edit_mode": "insert",
					},
				}
				turns = []hosttest.Turn{hosttest.Do(hosttest.Read(box.Path(file)), call), hosttest.Do(call)}
			}
			playUntilWritten(t, box, hosttest.Current, hosttest.Script{Turns: turns}, srcRule, func() bool {
				content, _ := os.ReadFile(box.Path(file))
				return strings.Contains(string(content), "fresh")
			})
		})
	}
}

func TestCallsOfOneTurn(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("three new files", func(t *testing.T) {
			box := hooked(t, nil)
			three := hosttest.Do(hosttest.Write(box.Path("src/a.ts"), "x"), hosttest.Write(box.Path("src/b.ts"), "x"),
				hosttest.Write(box.Path("src/c.ts"), "x"))
			result := playUntilWritten(t, box, version, hosttest.Script{Turns: []hosttest.Turn{three, three}}, srcRule,
				func() bool {
					return box.Exists("src/a.ts") || box.Exists("src/b.ts") || box.Exists("src/c.ts")
				})
			wantCount(t, result.Main[1].Text, srcRule, 1)
			wantCount(t, told(result.Main), holdMark, 3)
		})
		t.Run("a Read and a Write", func(t *testing.T) {
			box := hooked(t, nil)
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			turns := []hosttest.Turn{hosttest.Do(hosttest.Read(box.Path("src/old.ts")), write), hosttest.Do(write)}
			result := playUntilWritten(t, box, version, hosttest.Script{Turns: turns}, srcRule, exists(box, "src/a.ts"))
			wantCount(t, told(result.Main), srcRule, 1)
		})
	})
}

func TestLongAndPartlyReadRules(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("30,000 characters", func(t *testing.T) {
			box := hooked(t, map[string]string{
				".claude/rules/src.md": scopedRule("src/**", strings.Repeat("Name things for what they do.\n", 1000)+srcRule),
			})
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			result := playUntilWritten(t, box, version, hosttest.Script{
				Turns: each(write, hosttest.Read(box.Path(".claude/rules/src.md")), write),
			}, srcRule, exists(box, "src/a.ts"))
			wantCount(t, result.Main[1].New, "- .claude/rules/src.md", 1)
			wantCount(t, told(result.Main), srcRule, 1)
		})
		for _, peek := range []string{"Read", "head"} {
			t.Run("first lines by "+peek, func(t *testing.T) {
				box := hooked(t, nil)
				first := hosttest.Read(box.Path(".claude/rules/src.md")).With("limit", 2)
				if peek == "head" {
					first = hosttest.Bash("head -2 .claude/rules/src.md")
				}
				write := hosttest.Write(box.Path("src/a.ts"), "x")
				playUntilWritten(t, box, version, hosttest.Script{
					Turns: each(first, hosttest.Read(box.Path("src/old.ts")), write, write),
				}, srcRule, exists(box, "src/a.ts"))
			})
		}
	})
}

func TestPathThroughALinkToTheProject(t *testing.T) {
	box := hooked(t, nil)
	box.Launch = box.Project + "-link"
	must(t, os.Symlink(box.Project, box.Launch))
	write := hosttest.Write(filepath.Join(box.Launch, "src", "a.ts"), "x")
	playUntilWritten(t, box, hosttest.Current, hosttest.Script{Turns: each(write, write)}, srcRule,
		exists(box, "src/a.ts"))
}
