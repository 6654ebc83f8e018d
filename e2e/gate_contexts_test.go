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

func TestEveryContextHasItsOwnRules(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("subagent", func(t *testing.T) {
			box := hooked(t, nil)
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			result := playUntilWritten(t, box, version, hosttest.Script{
				Turns: each(hosttest.Read(box.Path("src/old.ts")), hosttest.Agent("general-purpose"),
					hosttest.Write(box.Path("src/b.ts"), "x")),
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
					Prompts: []string{"one", command, "two"}, Resume: command == "/compact",
					Turns: append(turns, each(write, write)...),
				}, srcRule, exists(box, "src/a.ts"))
				wantCount(t, result.Main[len(turns)].Text, mapMark, 1)
				if command == "/compact" {
					wantCount(t, result.Main[len(turns)].Text, "with what it covers: .claude/rules/src.md", 1)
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
						script.Turns = each(hosttest.Read(box.Path("src/old.ts")), hosttest.Agent("general-purpose"),
							hosttest.Write(box.Path("src/b.ts"), "x"))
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

func TestRewindTakesRulesAway(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hooked(t, nil)
		first := box.Run(version, hosttest.Script{
			Prompts: []string{"one", "two"}, Turns: []hosttest.Turn{{}, hosttest.Do(hosttest.Read(box.Path("src/old.ts")))},
		})
		isAnswer := func(line gjson.Result) bool { return line.Get("type").Str == "assistant" }
		answer := first.Stream[slices.IndexFunc(first.Stream, isAnswer)]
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
		"a fork": {Turns: each(read, hosttest.Agent("fork")), SubTurns: each(write)},
		"a worktree's copy": {
			Turns:    each(hosttest.Agent("general-purpose").With("isolation", "worktree")),
			SubTurns: each(hosttest.Read(rule), write),
		},
		"in a worktree":  {Turns: each(read, enter, write), Args: []string{"--allowedTools", "EnterWorktree"}},
		"a renamed rule": {Turns: each(read, hosttest.Bash("git mv "+rule+" .claude/rules/code.md"), write)},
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
		result := box.Run(hosttest.Current, hosttest.Script{
			Args: []string{"--continue", "--fork-session"}, Turns: each(write), Pause: thinking,
		})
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
