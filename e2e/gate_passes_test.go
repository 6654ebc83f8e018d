package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
)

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
			return hosttest.Script{
				Turns: each(hosttest.Read(box.Path(rule)).With("limit", 2), hosttest.Read(box.Path(rule)).With("offset", 3)),
			}
		},
		"read below the header": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Read(box.Path(rule)).With("offset", 5))}
		},
		"print below the header": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Turns: each(hosttest.Bash("tail -n +5 " + rule))}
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
			return hosttest.Script{Prompts: []string{"see @src/old.ts"}, Pause: thinking}
		},
		"mention the rule": func(*hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{Prompts: []string{"see @" + rule}, Pause: thinking}
		},
		"before a resume": func(box *hosttest.Sandbox) hosttest.Script {
			return hosttest.Script{
				Prompts: []string{"one", "two"}, Resume: true,
				Turns: append(each(hosttest.Read(box.Path("src/old.ts"))), hosttest.Turn{}),
			}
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
			wantSilentWrite(t, hosttest.Current,
				func(*hosttest.Sandbox) hosttest.Script { return hosttest.Script{Turns: each(call)} })
		})
	}
}

func wantSilentWrite(t *testing.T, version string, before func(*hosttest.Sandbox) hosttest.Script) {
	t.Helper()
	box := hooked(t, nil)
	script := before(box)
	script.Turns = append(script.Turns, hosttest.Do(hosttest.Write(box.Path("src/a.ts"), "x")))
	result := box.Run(version, script)
	wantCount(t, result.Main[len(result.Main)-1].New, "rulekeeper", 0)
	if !box.Exists("src/a.ts") {
		t.Error("the file was not written")
	}
}

func TestRepeatingGetsThrough(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for _, lines := range []int{1, 400} {
			for _, batches := range []bool{true, false} {
				t.Run(fmt.Sprintf("%d lines, PostToolBatch %v", lines, batches), func(t *testing.T) {
					box := hooked(t, map[string]string{
						".claude/rules/src.md": scopedRule("src/**", strings.Repeat(srcRule+"\n", lines)),
					})
					holds := min(lines, 2)
					notices := 0 // A long rule that it never reads comes with the second hold.
					if !batches {
						holds = 0
						notices = 1
						keepEvents(t, box, "SessionStart", "PreToolUse", "PostToolUse")
					}
					write := hosttest.Write(box.Path("src/a.ts"), "x")
					result := box.Run(version, hosttest.Script{Turns: each(write, write, write)})
					wantCount(t, told(result.Main), holdMark, holds)
					wantCount(t, told(result.Main), noticeMark, notices)
					if !box.Exists("src/a.ts") {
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
			wantCount(t, told(result.Main), noticeMark, notices)
			if !box.Exists("src/a.ts") {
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
			box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/**", strings.Repeat(srcRule+"\n", 400))})
			write, spoiled := hosttest.Write(box.Path("src/a.ts"), "x"), 0
			box.Run(hosttest.Current, hosttest.Script{Turns: each(write, write, write), Pause: thinking,
				OnRequest: func(hosttest.Request) {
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
