package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
)

const (
	deedRule = "Say please before the deed."
	deed     = "mkdir done" // it fails the second time, and its folder shows that it has run
	onDeed   = `before: "Bash(mkdir done*)"`
)

// waiting is a project with a rule that is about no file, and has these further lines in its header.
func waiting(t *testing.T, header string) *hosttest.Sandbox {
	t.Helper()
	const name = ".claude/rules/deed.md"
	return hooked(t, map[string]string{name: "---\npaths: " + name + "\n" + header + "\n---\n# Deeds\n" + deedRule + "\n"})
}

func last(requests []hosttest.Request) string { return requests[len(requests)-1].Text }

func TestARuleComesBeforeItsCommand(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := waiting(t, onDeed)
		call := hosttest.Bash("true && timeout 9 " + deed)
		script := hosttest.Script{Turns: each(hosttest.Bash("echo '"+deed+"'"), call, call, call)}
		result := playUntilWritten(t, box, version, script, deedRule, exists(box, "done"))
		wantCount(t, result.Main[1].Text, deedRule, 0)
		wantCount(t, last(result.Main), deedRule, 1)
		wantCount(t, last(result.Main), holdMark, 1)
		if messages := result.SystemMessages(); len(messages) > 0 {
			t.Errorf("the user was told %q", messages)
		}
	})
}

func TestEveryContextGetsATriggeredRuleOnce(t *testing.T) {
	call := hosttest.Bash(deed)
	twice := each(call, call)
	worktree := hosttest.Agent("general-purpose").With("isolation", "worktree")
	for name, c := range map[string]struct {
		script hosttest.Script
		holds  int
	}{
		"subagent": {holds: 2, script: hosttest.Script{Turns: each(call, hosttest.Agent("Explore")), SubTurns: twice}},
		"worktree": {holds: 2, script: hosttest.Script{Turns: each(call, worktree), SubTurns: twice}},
		"resume": {holds: 1, script: hosttest.Script{
			Prompts: []string{"one", "two"}, Resume: true, Turns: []hosttest.Turn{twice[0], {}, twice[1]},
		}},
		"compaction": {holds: 2, script: hosttest.Script{
			Prompts: []string{"one", "/compact", "two"}, Resume: true,
			Turns: append([]hosttest.Turn{twice[0], {}, {}}, twice...),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := waiting(t, onDeed)
			box.Commit()
			result := box.Run(hosttest.Current, c.script)
			for _, requests := range [][]hosttest.Request{result.Main, result.Sub} {
				if len(requests) > 0 {
					wantCount(t, last(requests), deedRule, 1)
				}
			}
			wantCount(t, fmt.Sprint(result.HookReplies()), holdMark, c.holds)
		})
	}
}

func TestARuleComesBeforeItsNameIsWritten(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := waiting(t, `before: "Edit(text:localStorage, unsafeHTML)"`)
		call := hosttest.Write("done.ts", "window.localStorage.clear()\n")
		script := hosttest.Script{Turns: each(hosttest.Write("localStorage.ts", "sessionStorage.clear()\n"), call, call)}
		result := playUntilWritten(t, box, version, script, deedRule, exists(box, "done.ts"))
		wantCount(t, result.Main[1].Text, deedRule, 0)
		wantCount(t, last(result.Main), deedRule, 1)
	})
}

func TestAShellWriteIsAnEdit(t *testing.T) {
	box := waiting(t, `before: "Edit(db/**)"`)
	call := hosttest.Bash("mkdir -p db && cat > db/a.sql <<'E'\nSELECT 1;\nE")
	result := playUntilWritten(t, box, hosttest.Current, hosttest.Script{Turns: each(call, call)}, deedRule,
		exists(box, "db/a.sql"))
	wantCount(t, last(result.Main), deedRule, 1)
}

func TestACommandStandsForAFileTool(t *testing.T) {
	for tool, command := range map[string]string{"Read": "cat db/a.sql", "Write": "echo 'SELECT 2;' > db/a.sql"} {
		box := waiting(t, "before: "+tool+"(db/**)")
		box.WriteFiles(map[string]string{"db/a.sql": "SELECT 1;\n"})
		call := hosttest.Bash(command + " && touch done")
		result := playUntilWritten(t, box, hosttest.Current, hosttest.Script{Turns: each(call, call)}, deedRule,
			exists(box, "done"))
		wantCount(t, last(result.Main), deedRule, 1)
	}
}

func TestASkillThatIsSentKnowsItsFolder(t *testing.T) {
	s := session{hooked(t, map[string]string{
		".claude/skills/deeds/SKILL.md": "---\ndisable-model-invocation: true\nmetadata:\n  " + onDeed + "\n---\n" +
			"Run ${CLAUDE_SKILL_DIR}/check.sh first.\n",
	}), t}
	reply := s.send(toolEvent("PreToolUse", "Bash", fields{"command": deed}))
	wantCount(t, reply, "/.claude/skills/deeds/check.sh", 1)
}

func TestAnEditThatCouldNotBeForeseenBringsItsRuleAfterwards(t *testing.T) {
	s := session{waiting(t, `before: "Edit(db/**)"`), t}
	s.WriteFiles(map[string]string{"db/a.sql": "SELECT 1;\n"})
	call := fields{"command": "cp a.sql db/a.sql"}
	wantCount(t, s.send(toolEvent("PreToolUse", "Bash", call)), deedRule, 0)
	wantCount(t, s.send(toolEvent("PostToolUse", "Bash", call)), deedRule, 1)
}

func TestPlanModeHoldsACallButNotThePlan(t *testing.T) {
	s := session{waiting(t, `before: ["Edit(text:deed)", ExitPlanMode]`), t}
	for _, tool := range []string{"Write", "ExitPlanMode"} {
		event := toolEvent("PreToolUse", tool, fields{"file_path": s.Path("plan.md"), "content": "Do the deed."})
		event["permission_mode"] = "plan"
		wantCount(t, s.send(event), holdMark, strings.Count(tool, "ExitPlanMode"))
	}
}

func TestASkillThatTheUserTypesIsACall(t *testing.T) {
	s := session{waiting(t, "before: Skill(*deploy)"), t}
	wantCount(t, s.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": "/deployed"}), deedRule, 0)
	wantCount(t, s.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": "/tmp/deploy is full"}), deedRule, 0)
	wantCount(t, s.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": "/deploy now"}), deedRule, 1)
}

func TestAMessageBringsItsRulesToASubagent(t *testing.T) {
	message := hosttest.Call{Tool: "SendMessage", Input: map[string]any{"to": "w", "message": "Release.", "summary": "s"}}
	work := each(hosttest.Bash("sleep 1"), hosttest.Bash("sleep 1"))
	for name, turns := range map[string][]hosttest.Turn{"resumed": {{}, work[0]}, "running": work} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := hosttest.Agent("general-purpose").With("name", "w").With("run_in_background", name == "running")
			script := hosttest.Script{Turns: each(agent, message, hosttest.Bash("sleep 4")), SubTurns: turns}
			result := waiting(t, `keywords: [release, coordinator]`).Run(hosttest.Current, script)
			wantCount(t, result.Sub[0].Text, deedRule, 0)
			wantCount(t, last(result.Sub), "for release:\n# Deeds\n"+deedRule, 1)
			wantCount(t, last(result.Main), deedRule, 0)
		})
	}
}

func TestAnAgentTypeInAnotherSpelling(t *testing.T) {
	call := hosttest.Agent("General Purpose")
	result := waiting(t, "before: Agent(general-purpose)").Run(hosttest.Current, hosttest.Script{Turns: each(call, call)})
	wantCount(t, result.Main[1].New, deedRule, 1)
	if len(result.Sub) != 1 {
		t.Errorf("subagents made %d requests, want 1", len(result.Sub))
	}
}

// withServer adds a local MCP server to a script, and returns the call of its one tool.
func withServer(t *testing.T, script *hosttest.Script, path string) hosttest.Call {
	t.Helper()
	server, err := filepath.Abs(filepath.Join("testdata", "mcp-server.sh"))
	must(t, err)
	config := fmt.Sprintf(`{"mcpServers": {"files": {"command": "sh", "args": [%q]}}}`, server)
	script.Args = append(script.Args, "--mcp-config", config, "--allowedTools", "mcp__files")
	return hosttest.Call{Tool: "mcp__files__create_file", Input: map[string]any{"path": path}}
}

func TestAnMCPTool(t *testing.T) {
	const header = `before: "mcp__files__create_*"`
	t.Run("is held", func(t *testing.T) {
		t.Parallel()
		box := waiting(t, header)
		script := hosttest.Script{Env: []string{"ENABLE_TOOL_SEARCH=false"}}
		call := withServer(t, &script, "done")
		script.Turns = each(call, call)
		wantCount(t, last(playUntilWritten(t, box, hosttest.Current, script, deedRule, exists(box, "done")).Main),
			deedRule, 1)
	})
	t.Run("gets its rule when it is loaded", func(t *testing.T) {
		t.Parallel()
		box := waiting(t, header)
		script := hosttest.Script{Env: []string{"ENABLE_TOOL_SEARCH=true"}}
		call := withServer(t, &script, "done")
		script.Turns = each(hosttest.Call{Tool: "ToolSearch", Input: map[string]any{"query": "select:" + call.Tool}}, call)
		wantCount(t, last(playUntilWritten(t, box, hosttest.Current, script, deedRule, exists(box, "done")).Main),
			holdMark, 0)
	})
	t.Run("gets the late notice for a file", func(t *testing.T) {
		t.Parallel()
		script := hosttest.Script{Env: []string{"ENABLE_TOOL_SEARCH=false"}}
		script.Turns = each(withServer(t, &script, "src/a.ts"))
		wantCount(t, hooked(t, nil).Run(hosttest.Current, script).Main[1].New, "you wrote src/a.ts "+noticeMark, 1)
	})
}

func TestPowerShellIsGated(t *testing.T) {
	tools := os.Getenv("RULEKEEPER_TOOLS")
	if _, err := os.Stat(filepath.Join(tools, "pwsh")); err != nil {
		t.Skip("pwsh is not in $RULEKEEPER_TOOLS")
	}
	run := func(command string) hosttest.Call {
		return hosttest.Call{Tool: "PowerShell", Input: map[string]any{"command": command}}
	}
	box := waiting(t, `before: "Bash(git tag *)"`)
	box.Commit()
	tag := run("git tag done")
	result := playUntilWritten(t, box, hosttest.Current, hosttest.Script{
		Env:   []string{"CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "PATH=" + tools + ":/usr/bin:/bin"},
		Args:  []string{"--allowedTools", "PowerShell"},
		Turns: each(tag, tag, run(`Copy-Item src\old.ts src\new.ts`)),
	}, deedRule, exists(box, ".git/refs/tags/done"))
	wantCount(t, result.Main[3].New, "you wrote src/new.ts "+noticeMark, 1)
}

func TestKeywords(t *testing.T) {
	const header = `keywords: [release, "pull request"]`
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("in prompts", func(t *testing.T) {
			prompts := []string{"It was released.", "Open a Pull\nRequest.", "Now the release."}
			for i, request := range waiting(t, header).Run(version, hosttest.Script{Prompts: prompts}).Main {
				wantCount(t, request.Text, deedRule, min(i, 1))
			}
		})
		t.Run("in a brief", func(t *testing.T) {
			briefed := hosttest.Agent("Explore")
			if version == hosttest.Current {
				briefed = hosttest.Agent("General Purpose") // The start names the type as the host spells it.
			}
			briefed.With("prompt", fmt.Sprint(briefed.Input["prompt"], " It is for the release."))
			result := waiting(t, header).Run(version, hosttest.Script{Turns: each(briefed, hosttest.Agent("Explore"))})
			wantCount(t, result.Sub[0].Text, deedRule, 1)
			wantCount(t, result.Sub[1].Text, deedRule, 0)
			wantCount(t, last(result.Main), deedRule, 0)
		})
	})
}

func TestAPromptThatNamesAFileSavesTheHold(t *testing.T) {
	for prompt, want := range map[string]int{
		"Add `src/new.ts`, please.": 0, "See src/old.ts:12.": 0, "Use Node.js and/or https://src/a.ts": 1,
	} {
		t.Run(prompt, func(t *testing.T) {
			s := newSession(t, map[string]string{".claude/rules/js.md": scopedRule("**/*.js", "Scripts.")})
			reply := s.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": prompt})
			wantCount(t, reply, srcRule, 1-want)
			wantCount(t, reply, "Scripts.", 0)
			wantCount(t, s.send(s.create("src/new.ts")), holdMark, want)
		})
	}
}

func TestASubfoldersSkillComesBeforeItsCommand(t *testing.T) {
	for name, c := range map[string]struct{ folder, link, target string }{
		"in place":         {folder: "api/.claude/skills/deeds"},
		"a linked skill":   {folder: "shared/deeds", link: "api/.claude/skills/deeds", target: "../../../shared/deeds"},
		"linked skills":    {folder: "api/.agents/skills/deeds", link: "api/.claude/skills", target: "../.agents/skills"},
		"a linked .claude": {folder: "api/.agents/skills/deeds", link: "api/.claude", target: ".agents"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				c.folder + "/SKILL.md": "---\ndescription: Deeds\nmetadata:\n  " + onDeed + "\n---\n" + deedRule,
			})
			if c.link != "" {
				must(t, os.MkdirAll(filepath.Dir(box.Path(c.link)), 0o755))
				must(t, os.Symlink(c.target, box.Path(c.link)))
			}
			box.Commit()
			call := hosttest.Bash(deed)
			script := hosttest.Script{Turns: each(call, call, call)}
			result := playUntilWritten(t, box, hosttest.Current, script, deedRule, exists(box, "done"))
			wantCount(t, last(result.Main), deedRule, 1)
			wantCount(t, last(result.Main), holdMark, 1)
		})
	}
}

func TestASkillThatACompactionCutIsAskedForAgain(t *testing.T) {
	for name, c := range map[string]struct{ lines, holds int }{"whole": {lines: 1}, "cut": {lines: 1000, holds: 1}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				".claude/skills/deeds/SKILL.md": "---\ndescription: Deeds\nmetadata:\n  " + onDeed + "\n---\n" +
					strings.Repeat("A deed is done with care, or not at all.\n", c.lines) + deedRule,
			})
			call := hosttest.Bash(deed)
			use := hosttest.Call{Tool: "Skill", Input: map[string]any{"skill": "deeds"}}
			turns := each(use, hosttest.Bash("true"), hosttest.Bash("true"))
			turns[2].FullWindow = true
			turns = append(append(turns, hosttest.Turn{}), each(call, use, call)...)
			script := hosttest.Script{Turns: turns, Pause: thinking}
			result := playUntilWritten(t, box, hosttest.Current, script, deedRule, exists(box, "done"))
			wantCount(t, last(result.Main), holdMark, c.holds)
		})
	}
}

func TestASkillComesBeforeItsCommand(t *testing.T) {
	call := hosttest.Bash(deed)
	use := hosttest.Call{Tool: "Skill", Input: map[string]any{"skill": "deeds"}}
	for name, c := range map[string]struct {
		header, body string
		script       hosttest.Script
		holds        int
	}{
		"asked for":         {script: hosttest.Script{Turns: each(call, use, call)}, holds: 1},
		"typed by the user": {script: hosttest.Script{Prompts: []string{"/deeds now"}, Turns: each(call)}},
		"preloaded": {
			script: hosttest.Script{Turns: each(hosttest.Agent("doer")), SubTurns: each(call), Pause: thinking},
		},
		"in a subagent of its own": {
			header: "context: fork\n", body: fmt.Sprint(hosttest.Agent("").Input["prompt"]),
			script: hosttest.Script{Turns: each(use), SubTurns: each(call), Pause: thinking},
		},
		"not fetched": {script: hosttest.Script{Turns: each(call, call, call)}, holds: 2},
		"only for the user": {
			header: "disable-model-invocation: true\n", script: hosttest.Script{Turns: each(call, call)}, holds: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				".claude/skills/deeds/SKILL.md": "---\ndescription: Deeds\n" + c.header + "metadata:\n  " + onDeed + "\n---\n" +
					deedRule + c.body,
				".claude/agents/doer.md": "---\nname: doer\ndescription: Does\nskills: [deeds]\n---\nDo.\n",
			})
			result := playUntilWritten(t, box, hosttest.Current, c.script, deedRule, exists(box, "done"))
			wantCount(t, told(result.Main)+told(result.Sub), holdMark, c.holds)
		})
	}
}

func TestTriggersWithTwoEvents(t *testing.T) {
	for _, header := range []string{onDeed, "keywords: release"} {
		t.Run(header, func(t *testing.T) {
			t.Parallel()
			box := waiting(t, header)
			keepEvents(t, box, "PostToolUse", "SessionStart")
			call := hosttest.Bash(deed + " -p")
			result := box.Run(hosttest.Current, hosttest.Script{
				Prompts: []string{"The release."}, Turns: each(call, call), Pause: thinking,
			})
			wantCount(t, result.Main[1].New, deedRule, 1)
			wantCount(t, last(result.Main), deedRule, 1)
			wantCount(t, fmt.Sprint(result.SystemMessages()), "rulekeeper install", 1)
		})
	}
}

func TestEntriesInSettingsThatTheHostDropsDoNotCount(t *testing.T) {
	box := waiting(t, onDeed)
	all, err := os.ReadFile(filepath.Join(box.ConfigDir(), "settings.json"))
	must(t, err)
	keepEvents(t, box, "SessionStart")
	box.WriteFiles(map[string]string{".claude/settings.json": `{"permissions": "none",` + string(all[1:])})
	wantCount(t, fmt.Sprint(box.Run(hosttest.Current, hosttest.Script{}).SystemMessages()), "rulekeeper install", 1)
}

func TestATriggerWorksOnceItIsWritten(t *testing.T) {
	before := toolEvent("PreToolUse", "Bash", fields{"command": deed})
	for name, text := range map[string]string{
		"../home/.claude/rules/mine.md": "---\npaths: none\n" + onDeed + "\n---\nText.\n",
		".claude/skills/deeds/SKILL.md": "---\ndescription: Deeds\nmetadata:\n  " + onDeed + "\n---\nText.\n",
	} {
		s := newSession(t, nil)
		wantCount(t, s.send(before), holdMark, 0)
		s.WriteFiles(map[string]string{name: text})
		s.send(toolEvent("PostToolUse", "Edit", fields{"file_path": s.Path(name)}))
		wantCount(t, s.send(before), holdMark, 1)
	}
}
