package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
)

// addHook registers another hook in the project.
func addHook(t *testing.T, box *hosttest.Sandbox, event, command string) {
	t.Helper()
	handlers := []fields{{"type": "command", "command": command}}
	settings, err := json.Marshal(fields{"hooks": fields{event: []fields{{"hooks": handlers}}}})
	must(t, err)
	box.WriteFiles(map[string]string{".claude/settings.local.json": string(settings)})
}

func TestAHoldLeavesNoTurnHalfDone(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hooked(t, nil)
		add := hosttest.Bash("echo x >> src/a.ts")
		turn := hosttest.Do(add, add, add, hosttest.Bash("rm src/old.ts"), hosttest.Bash("cat CLAUDE.md"))
		result := playUntilWritten(t, box, version, hosttest.Script{Turns: []hosttest.Turn{turn, turn}}, srcRule,
			func() bool { return box.Exists("src/a.ts") || !box.Exists("src/old.ts") })
		wantCount(t, result.Main[1].New, holdMark, 4)
		wantCount(t, result.Main[1].New, "Be brief.", 1)
		if text, _ := os.ReadFile(box.Path("src/a.ts")); string(text) != "x\nx\nx\n" || box.Exists("src/old.ts") {
			t.Errorf("the second try left %q", text)
		}
	})
}

func TestOtherHooksTakeNoRuleAway(t *testing.T) {
	const replace = `echo '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput":
		{"stdout": "Shortened.", "stderr": "", "interrupted": false}}}'`
	write := hosttest.Bash("echo x > src/a.ts")
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for event, c := range map[string]struct {
			command string
			turns   []hosttest.Turn
		}{
			"PreToolUse": {
				command: "if grep -q TODO; then sleep 0.3; echo No >&2; exit 2; fi",
				turns:   each(hosttest.Bash("echo TODO > src/a.ts"), write, write),
			},
			"PostToolUse": {command: replace, turns: each(hosttest.Bash("cat .claude/rules/src.md"), write, write)},
		} {
			t.Run(event, func(t *testing.T) {
				box := hooked(t, nil)
				addHook(t, box, event, c.command)
				playUntilWritten(t, box, version, hosttest.Script{Turns: c.turns}, srcRule, exists(box, "src/a.ts"))
			})
		}
	})
}

func TestOnlyReadBringsANestedAgentsFile(t *testing.T) {
	box := hosttest.New(t, map[string]string{"AGENTS.md": "Be brief.\n", "src/AGENTS.md": srcRule, "src/old.ts": "old\n"})
	box.Rulekeeper("install")
	write := hosttest.Write(box.Path("src/a.ts"), "x")
	script := hosttest.Script{Turns: each(hosttest.Bash("cat src/old.ts"), write, write)}
	playUntilWritten(t, box, hosttest.Current, script, srcRule, exists(box, "src/a.ts"))
}

func TestWorktreesAnywhere(t *testing.T) {
	for _, place := range []string{"../tree", "trees/one"} {
		for _, way := range []string{"entered", "a subagent's", "written into"} {
			t.Run(way+" "+place, func(t *testing.T) {
				t.Parallel()
				box := hooked(t, map[string]string{".claude/rules/src.md": scopedRule("src/*.ts", srcRule)})
				box.Commit()
				box.Output(box.Command("git", "worktree", "add", "--quiet", place))
				write := hosttest.Write(box.Path(place+"/src/a.ts"), "x")
				script := hosttest.Script{Turns: each(write, write), Args: []string{"--allowedTools", "EnterWorktree"}}
				switch way {
				case "entered":
					enter := hosttest.Call{Tool: "EnterWorktree", Input: map[string]any{"path": box.Path(place)}}
					script.Turns = each(enter, write, write)
				case "a subagent's":
					addHook(t, box, "WorktreeCreate", "echo "+box.Path(place))
					script.SubTurns = script.Turns
					script.Turns = each(hosttest.Agent("general-purpose").With("isolation", "worktree"))
				}
				result := playUntilWritten(t, box, hosttest.Current, script, srcRule, exists(box, place+"/src/a.ts"))
				wantCount(t, told(result.Main)+told(result.Sub), holdMark, 1)
			})
		}
	}
}

func TestAWorktreesCopyOfWhatTheModelHasIsNotSentAgain(t *testing.T) {
	const atStart = "The shop sells pens."
	for rule, holds := range map[string]int{"other/**": 0, "src/**": 1} {
		box := hooked(t, map[string]string{"CLAUDE.md": atStart, ".claude/rules/src.md": scopedRule(rule, srcRule)})
		box.Commit()
		box.Output(box.Command("git", "worktree", "add", "--quiet", ".worktrees/one"))
		write := hosttest.Bash("mkdir -p .worktrees/one/src && cat > .worktrees/one/src/a.ts <<'E'\nx\nE")
		sent := last(box.Run(hosttest.Current, hosttest.Script{Turns: each(write, write)}).Main)
		wantCount(t, sent, holdMark, holds)
		wantCount(t, sent, srcRule, holds)
		wantCount(t, sent, atStart, 1)
	}
}

func TestKindsOfAgent(t *testing.T) {
	long := strings.Repeat("Name things for what they do.\n", 800) + srcRule
	for name, c := range map[string]struct {
		header, rule string
		maps         int
	}{
		"writer":  {header: "tools: Write\n", rule: long, maps: 1},
		"Explore": {rule: srcRule, maps: 1},
		"bare":    {header: "omitClaudeMd: true\n", rule: srcRule},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				".claude/agents/a.md":  "---\nname: " + name + "\ndescription: Works\n" + c.header + "---\nWork.\n",
				".claude/rules/src.md": scopedRule("src/**", c.rule),
			})
			write := hosttest.Write(box.Path("src/a.ts"), "x")
			script := hosttest.Script{Turns: each(hosttest.Agent(name)), SubTurns: each(write, write)}
			result := playUntilWritten(t, box, hosttest.Current, script, srcRule, exists(box, "src/a.ts"))
			wantCount(t, result.Sub[0].Text, mapMark, c.maps)
		})
	}
}

// No event tells of a subagent's compaction on every host, so this needs the transcript in the workflow's folder.
func TestAWorkflowsAgent(t *testing.T) {
	box := hooked(t, nil)
	brief := hosttest.Agent("").Input["prompt"].(string)
	workflow := hosttest.Call{Tool: "Workflow", Input: map[string]any{
		"script": "export const meta = {name: 'w', description: 'd'}\nawait agent(`" + brief + "`)\n",
	}}
	write := hosttest.Bash("echo x > src/a.ts")
	first := hosttest.Do(hosttest.Bash("echo x > src/b.ts"))
	full := hosttest.Turn{Calls: []hosttest.Call{hosttest.Bash("true")}, FullWindow: true}
	wait := hosttest.Bash("for i in $(seq 300); do [ -e src/a.ts ] && break; sleep 0.2; done")
	playUntilWritten(t, box, hosttest.Current, hosttest.Script{
		Args: []string{"--allowedTools", "Workflow"}, Pause: thinking, Turns: each(workflow, wait),
		SubTurns: append([]hosttest.Turn{first, full, {}}, each(write, write)...),
	}, srcRule, exists(box, "src/a.ts"))
}

func TestPlanModeHoldsNoWrite(t *testing.T) {
	s := newSession(t, nil)
	event := s.create("src/a.ts")
	event["permission_mode"] = "plan"
	wantCount(t, s.send(event), holdMark, 0)
}

func TestWhatTheModelDoesNotComposeIsNoticedAndNotHeld(t *testing.T) {
	for command, notices := range map[string]int{
		"date > src/a.ts":             1,
		"cp CLAUDE.md src/a.ts":       1,
		"mv CLAUDE.md src/a.ts":       1,
		"sh make.sh src/a.ts":         1,
		"rm -r src && mv drafts src":  1,
		"git apply a.patch":           1,
		"sh make.sh a.txt src/old.ts": 0,
		"touch src/a.ts":              0,
		"chmod +x src/old.ts":         0,

		"mv missing src || true":        0,
		"cp missing src/old.ts || true": 0,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			result := hooked(t, map[string]string{
				"drafts/a.ts": "x\n",
				"make.sh":     "echo x > $1\n", "a.patch": "--- /dev/null\n+++ b/src/a.ts\n@@ -0,0 +1 @@\n+x\n",
			}).Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Bash(command))})
			wantCount(t, result.Main[1].New, holdMark, 0)
			wantCount(t, result.Main[1].New, "you wrote src/old.ts", 0)
			wantCount(t, result.Main[1].New, "you wrote src/a.ts "+noticeMark, notices)
			wantCount(t, result.Main[1].New, srcRule, notices)
		})
	}
}

func TestNoticeAfterGitShowsAFile(t *testing.T) {
	for _, command := range []string{
		"git show HEAD:src/old.ts", "git diff --no-prefix", "cd src && git diff --relative",
		"seq 20000 > a.txt; git add a.txt; git diff HEAD", // The host cuts this before it comes to src.
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, nil)
			box.Commit()
			must(t, os.WriteFile(filepath.Join(box.Project, "src", "old.ts"), []byte("new\n"), 0o600))
			result := box.Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Bash(command))})
			wantCount(t, result.Main[1].New, "- .claude/rules/src.md: src/**", 1)
		})
	}
}

func TestNoticeForAFolderThatIsMovedAfterACd(t *testing.T) {
	result := hooked(t, map[string]string{"drafts/a.ts": "x\n"}).Run(hosttest.Current,
		hosttest.Script{Turns: each(hosttest.Bash("cd src && mv ../drafts new"))})
	wantCount(t, result.Main[1].New, "you wrote src/new/a.ts "+noticeMark, 1)
}

func TestAHeldCommandIsMadeAgainInTheSameFolder(t *testing.T) {
	box := hooked(t, nil)
	write := hosttest.Bash("echo x > src/a.ts")
	box.Run(hosttest.Current, hosttest.Script{
		Turns: []hosttest.Turn{hosttest.Do(write, hosttest.Bash("cd src")), hosttest.Do(write)},
	})
	if !box.Exists("src/a.ts") {
		t.Error("the file was not written")
	}
}

func TestARuleThatIsPrintedInPieces(t *testing.T) {
	const rule = ".claude/rules/src.md"
	for second, holds := range map[string]int{"tail -n +9 ": 0, "tail -n +10 ": 1} {
		t.Run(second, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				rule: "---\npaths: [src/**]\n---\n# Source\n\n```\none\n```\ntwo\n```\nthree\n```\n",
			})
			result := box.Run(hosttest.Current, hosttest.Script{Turns: each(
				hosttest.Bash("sed -n 1,6p "+rule), hosttest.Bash("cat -n "+rule+" | sed -n 7,8p"),
				hosttest.Bash(second+rule), hosttest.Write(box.Path("src/a.ts"), "x"),
			)})
			wantCount(t, result.Main[4].New, holdMark, holds)
		})
	}
}
