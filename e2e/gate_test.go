package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

// playUntilWritten asserts that the rule's text is in the request that the successful write answers.
// written says whether the write has happened.
func playUntilWritten(t *testing.T, box *hosttest.Sandbox, version string, script hosttest.Script, text string, written func() bool) hosttest.Result {
	t.Helper()
	var last hosttest.Request
	happened := false
	script.OnRequest = func(request hosttest.Request) {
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
				call = hosttest.Call{Tool: tool, Input: map[string]any{"notebook_path": box.Path(file), "new_source": "fresh", "cell_type": "code", "edit_mode": "insert"}}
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
			three := hosttest.Do(hosttest.Write(box.Path("src/a.ts"), "x"), hosttest.Write(box.Path("src/b.ts"), "x"), hosttest.Write(box.Path("src/c.ts"), "x"))
			result := playUntilWritten(t, box, version, hosttest.Script{Turns: []hosttest.Turn{three, three}}, srcRule, func() bool {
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

func TestEveryContextHasItsOwnRules(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("subagent", func(t *testing.T) {
			box := hooked(t, nil)
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			result := playUntilWritten(t, box, version, hosttest.Script{
				Turns:    each(hosttest.Read(box.Path("src/old.ts")), hosttest.Agent("general-purpose"), hosttest.Write(box.Path("src/b.ts"), "x")),
				SubTurns: each(write, write),
			}, srcRule, exists(box, "src/a.ts"))
			wantCount(t, told(result.Sub), holdMark, 1)
			wantCount(t, told(result.Main), holdMark, 0)
		})
		t.Run("worktree subagent", func(t *testing.T) {
			box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/*.ts", srcRule)})
			box.Commit()
			write := hosttest.Write("src/a.ts", "x")
			playUntilWritten(t, box, version, hosttest.Script{
				Turns: each(hosttest.Agent("general-purpose").With("isolation", "worktree")), SubTurns: each(write, write),
			}, srcRule, func() bool {
				found, _ := filepath.Glob(box.Path(".claude/worktrees/*/src/a.ts"))
				return len(found) > 0
			})
		})
		for _, command := range []string{"/compact", "/clear"} {
			t.Run(command, func(t *testing.T) {
				box := hooked(t, nil)
				write := hosttest.Write(box.Path("src/a.ts"), "x")
				turns := []hosttest.Turn{hosttest.Do(hosttest.Read(box.Path("src/old.ts"))), {}}
				if command == "/compact" {
					turns = append(turns, hosttest.Turn{})
				}
				result := playUntilWritten(t, box, version, hosttest.Script{
					Prompts: []string{"one", command, "two"}, Resume: command == "/compact", Turns: append(turns, each(write, write)...),
				}, srcRule, exists(box, "src/a.ts"))
				wantCount(t, result.Main[len(turns)].Text, mapMark, 1)
				if command == "/compact" {
					wantCount(t, result.Main[len(turns)].Text, "a file that it covers: .claude/rules/src.md", 1)
				}
			})
		}
	})
}

// After an automatic compaction the host keeps or attaches some rules. The gate must hold exactly when it does not.
func TestAutomaticCompaction(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for _, inSubagent := range []bool{false, true} {
			if inSubagent && version == hosttest.Older {
				continue // the scripted model cannot tell its requests apart after the summary
			}
			for _, between := range []int{0, 7} {
				t.Run(fmt.Sprintf("subagent %v, %d reads between", inSubagent, between), func(t *testing.T) {
					t.Parallel()
					box := hooked(t, nil)
					turns := each(hosttest.Read(box.Path("src/old.ts")))
					for i := range between {
						name := fmt.Sprintf("notes/%d.txt", i)
						box.WriteFiles(map[string]string{name: "x"})
						turns = append(turns, hosttest.Do(hosttest.Read(box.Path(name))))
					}
					turns[between].FullWindow = true
					write := hosttest.Write(box.Path("src/a.ts"), "x")
					script := hosttest.Script{Turns: append(append(turns, hosttest.Turn{}), each(write, write)...)}
					if inSubagent { // no event tells it of its compaction
						script.Pause, script.SubTurns = thinking, script.Turns
						script.Turns = each(hosttest.Read(box.Path("src/old.ts")), hosttest.Agent("general-purpose"), hosttest.Write(box.Path("src/b.ts"), "x"))
					}
					result := playUntilWritten(t, box, version, script, srcRule, exists(box, "src/a.ts"))
					requests := result.Main
					if inSubagent {
						requests = result.Sub
						wantCount(t, told(result.Main), holdMark, 0)
					}
					kept := strings.Contains(requests[between+2].Text, srcRule)
					if held := strings.Contains(requests[between+3].New, holdMark); held == kept {
						t.Errorf("rule in context: %v; held: %v", kept, held)
					}
					t.Logf("the host kept the rule: %v", kept)
				})
			}
		}
	})
}

func TestLongAndPartlyReadRules(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("30,000 characters", func(t *testing.T) {
			box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/**", strings.Repeat("Name things for what they do.\n", 1000)+srcRule)})
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			result := playUntilWritten(t, box, version, hosttest.Script{Turns: each(write, hosttest.Read(box.Path(".claude/rules/src.md")), write)}, srcRule, exists(box, "src/a.ts"))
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
				playUntilWritten(t, box, version, hosttest.Script{Turns: each(first, hosttest.Read(box.Path("src/old.ts")), write, write)}, srcRule, exists(box, "src/a.ts"))
			})
		}
	})
}

func TestNoHoldWithTheRuleInContext(t *testing.T) {
	rule := ".claude/rules/src.md"
	for name, route := range map[string]func(*hosttest.Sandbox) hosttest.Script{
		"read a covered file": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Read(box.Path("src/old.ts")))}
		},
		"read the rule": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Read(box.Path(rule)))}
		},
		"read the rule in pieces": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Read(box.Path(rule)).With("limit", 2), hosttest.Read(box.Path(rule)).With("offset", 3))}
		},
		"cat the rule": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("cat " + rule))}
		},
		"cat by a glob": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("cat .claude/rules/*.md"))}
		},
		"cat with numbers": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("cat -n .claude/rules/*.md"))}
		},
		"cat, then a failure": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("cat " + rule + " && ls nope"))}
		},
		"scoped since the start": func(box *hosttest.Sandbox) hosttest.Script {
			box.WriteFiles(map[string]string{rule: srcRule, "scoped.txt": scopedRule("src/**", srcRule)})
			return hosttest.Script{Turns: each(hosttest.Bash("cp scoped.txt " + rule))}
		},
		"head of enough lines": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("head -50 " + rule))}
		},
		"mention a covered file": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Prompts: []string{"see @src/old.ts"}}
		},
		"mention the rule": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Prompts: []string{"see @" + rule}, Pause: thinking}
		},
		"before a resume": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Prompts: []string{"one", "two"}, Resume: true, Turns: append(each(hosttest.Read(box.Path("src/old.ts"))), hosttest.Turn{})}
		},
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.EachHost(t, func(t *testing.T, version string) { wantSilentWrite(t, version, route) })
		})
	}
	for name, files := range map[string]map[string]string{
		"imported at start": {"CLAUDE.md": "@" + rule},
		"excluded":          {".claude/settings.local.json": `{"claudeMdExcludes": ["**/src.md"]}`},
		"no rule matches":   {rule: scopedRule("src/*.py", srcRule)},
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.EachHost(t, func(t *testing.T, version string) {
				wantSilentWrite(t, version, func(box *hosttest.Sandbox) hosttest.Script {
					box.WriteFiles(files)
					return hosttest.Script{Prompts: []string{name}}
				})
			})
		})
	}
	// Only the current host loads a rule for these.
	for name, call := range map[string]hosttest.Call{
		"cat a covered file":  hosttest.Bash("cat src/old.ts"),
		"read a missing file": hosttest.Read("src/none.ts"),
		"edit a covered file": hosttest.Edit("src/old.ts", "old", "new"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantSilentWrite(t, hosttest.Current, func(*hosttest.Sandbox) hosttest.Script { return hosttest.Script{Turns: each(call)} })
		})
	}
}

func wantSilentWrite(t *testing.T, version string, before func(*hosttest.Sandbox) hosttest.Script) {
	t.Helper()
	box := hooked(t, nil)
	script := before(box)
	script.Turns = append(script.Turns, hosttest.Do(hosttest.Write(box.Path("src/a.ts"), "x")))
	result := box.Run(version, script)
	if wantCount(t, result.Main[len(result.Main)-1].New, "rulekeeper", 0); !box.Exists("src/a.ts") {
		t.Error("the file was not written")
	}
}

func TestRepeatingGetsThrough(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for _, lines := range []int{1, 200} {
			for _, batches := range []bool{true, false} {
				t.Run(fmt.Sprintf("%d lines, PostToolBatch %v", lines, batches), func(t *testing.T) {
					box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/**", strings.Repeat(srcRule+"\n", lines))})
					if !batches {
						keepEvents(t, box, "SessionStart", "PreToolUse", "PostToolUse")
					}
					write := hosttest.Write(box.Path("src/a.ts"), "x")
					result := box.Run(version, hosttest.Script{Turns: each(write, write, write)})
					if wantCount(t, told(result.Main), holdMark, min(lines, 2)); !box.Exists("src/a.ts") {
						t.Error("the file was not written")
					}
				})
			}
		}
	})
}

func TestGentleModes(t *testing.T) {
	for mode, notices := range map[string]int{"gate: notify": 1, "gate: off": 0, "gate: [": 1} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{".claude/rulekeeper.yaml": mode + "\n"})
			result := box.Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Write(box.Path("src/a.ts"), "x"))})
			if wantCount(t, told(result.Main), noticeMark, notices); !box.Exists("src/a.ts") {
				t.Error("the file was not written")
			}
		})
	}
}

func TestBadLedgerNeverBlocks(t *testing.T) {
	for name, spoil := range map[string]func(string) error{
		"lost":    os.Remove,
		"corrupt": func(path string) error { return os.WriteFile(path, []byte("not a ledger, and long enough"), 0o600) },
	} {
		t.Run(name+" before every call", func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/**", strings.Repeat(srcRule+"\n", 200))})
			write, spoiled := hosttest.Write(box.Path("src/a.ts"), "x"), 0
			box.Run(hosttest.Current, hosttest.Script{Turns: each(write, write, write), Pause: thinking, OnRequest: func(hosttest.Request) {
				files, _ := filepath.Glob(filepath.Join(box.Home, ".cache", "rulekeeper", "session-*"))
				for _, file := range files {
					if spoil(file) == nil {
						spoiled++
					}
				}
			}})
			if !box.Exists("src/a.ts") || spoiled == 0 {
				t.Errorf("written: %v; files spoiled: %d", box.Exists("src/a.ts"), spoiled)
			}
		})
	}
}

func TestPathThroughALinkToTheProject(t *testing.T) {
	box := hooked(t, nil)
	box.Launch = box.Project + "-link"
	must(t, os.Symlink(box.Project, box.Launch))
	write := hosttest.Write(filepath.Join(box.Launch, "src", "a.ts"), "x")
	playUntilWritten(t, box, hosttest.Current, hosttest.Script{Turns: each(write, write)}, srcRule, exists(box, "src/a.ts"))
}

func TestRewindTakesRulesAway(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hooked(t, nil)
		first := box.Run(version, hosttest.Script{Prompts: []string{"one", "two"}, Turns: []hosttest.Turn{{}, hosttest.Do(hosttest.Read(box.Path("src/old.ts")))}})
		answer := first.Stream[slices.IndexFunc(first.Stream, func(line gjson.Result) bool { return line.Get("type").Str == "assistant" })]
		write := hosttest.Write(box.Path("src/a.ts"), "x")
		playUntilWritten(t, box, version, hosttest.Script{
			Args:  []string{"--resume", answer.Get("session_id").Str, "--resume-session-at", answer.Get("uuid").Str},
			Turns: each(write, write), Pause: thinking,
		}, srcRule, exists(box, "src/a.ts"))
	})
}

func TestCopiesOfAContextOrARuleAreNotHeldFor(t *testing.T) {
	const rule = ".claude/rules/src.md"
	read, write := hosttest.Read("src/old.ts"), hosttest.Write("src/a.ts", "x")
	enter := hosttest.Call{Tool: "EnterWorktree", Input: map[string]any{"name": "w"}}
	for name, script := range map[string]hosttest.Script{
		"a fork":            {Turns: each(read, hosttest.Agent("fork")), SubTurns: each(write)},
		"a worktree's copy": {Turns: each(hosttest.Agent("general-purpose").With("isolation", "worktree")), SubTurns: each(hosttest.Read(rule), write)},
		"in a worktree":     {Turns: each(read, enter, write), Args: []string{"--allowedTools", "EnterWorktree"}},
		"a renamed rule":    {Turns: each(read, hosttest.Bash("git mv "+rule+" .claude/rules/code.md"), write)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, nil)
			box.Commit()
			result := box.Run(hosttest.Current, script)
			said := told(result.Main) + told(result.Sub)
			wantCount(t, said, holdMark, 0)
			wantCount(t, said, noticeMark, 0)
			if transcripts := readAll(t, result.Transcripts); !strings.Contains(transcripts, "File created successfully") {
				t.Errorf("the file was not written:\n%s", said[max(len(said)-2000, 0):])
			}
		})
	}
	t.Run("a forked session", func(t *testing.T) {
		box := hooked(t, nil)
		box.Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Read(box.Path(rule)))})
		result := box.Run(hosttest.Current, hosttest.Script{Args: []string{"--continue", "--fork-session"}, Turns: each(write), Pause: thinking})
		wantCount(t, result.Main[1].Text, holdMark, 0)
		wantCount(t, result.Main[1].Text, mapMark, 1)
	})
}

func readAll(t *testing.T, paths []string) string {
	t.Helper()
	var all strings.Builder
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		all.Write(data)
	}
	return all.String()
}
