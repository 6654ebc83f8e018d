package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

const unquotedRule = "---\npaths:\n  - **/*.tsx\n---\nComponents are functions.\n"

// TestMainJob is what a new user gets from install.sh, and what PostToolUse and SessionStart give alone.
func TestMainJob(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for _, registered := range []string{"all events", "two events"} {
			t.Run(registered, func(t *testing.T) {
				box := hosttest.New(t, map[string]string{
					"CLAUDE.md":             "Be brief.\n",
					".claude/rules/src.md":  scopedRule("src/**", srcRule),
					".claude/rules/docs.md": scopedRule("docs/**", "Docs are short."),
				})
				box.Install()
				large := "x"
				if registered == "two events" {
					keepEvents(t, box, "PostToolUse", "SessionStart")
				} else {
					large = strings.Repeat("x", 20_001) // too large to hold
				}
				docs := box.Path(".claude/rules/docs.md")
				result := box.Run(version, hosttest.Script{Turns: each(
					hosttest.Write(box.Path(".claude/rules/ui.md"), unquotedRule),
					hosttest.Read(docs),
					hosttest.Edit(docs, "short", "short and plain"),
					hosttest.Edit(docs, "plain.",
						"plain.\n\n## Wording\n\n"+strings.Repeat("Prefer the everyday word to the rare one.\n", 900)),
					hosttest.Write(box.Path("src/new.ts"), large),
					hosttest.Write(box.Path("docs/new.md"), "x"),
				)})
				wantCount(t, result.Main[0].New, mapMark, 1)
				wantCount(t, result.Main[0].New, "- .claude/rules/src.md: src/**", 1)
				priced := regexp.MustCompile(`\.claude/rules/ui\.md:3: error: .*\d+ tokens.*\[scope-ignored\]`)
				if !priced.MatchString(result.Main[1].New) {
					t.Errorf("no priced warning in:\n%s", result.Main[1].New)
				}
				wantCount(t, told(result.Main[2:4]), "rulekeeper", 0)
				wantCount(t, result.Main[4].New, "[budget-file]", 1)
				wantCount(t, result.Main[5].New, noticeMark, 1)
				wantCount(t, result.Main[5].New, "- .claude/rules/src.md: src/**", 1)
				wantCount(t, result.Main[6].New, "rulekeeper", 0) // the model has read that rule
				if replies := result.HookReplies(); len(replies) != 4 {
					t.Errorf("the hook spoke %d times, want 4: %v", len(replies), replies)
				}
				if messages := strings.Join(result.SystemMessages(), "\n"); !strings.Contains(messages, "ui.md") ||
					!strings.Contains(messages, "docs.md") {
					t.Errorf("the user was told: %s", messages)
				}
			})
		}
	})
}

func TestWatchSeesTheShell(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hooked(t, map[string]string{"break.sh": "printf %s '" + unquotedRule + "' > .claude/rules/$1.md\n"})
		result := box.Run(version, hosttest.Script{Turns: each(
			hosttest.Bash("sh break.sh a"),
			hosttest.Bash("sh break.sh b; exit 1"),
			hosttest.Bash("true"),
		)})
		wantCount(t, result.Main[1].New, "a.md:3: error", 1)
		wantCount(t, result.Main[2].New, "b.md:3: error", 1)
		wantCount(t, told(result.Main), watchMark, 2)
	})
}

func TestWatchSeesThroughLinks(t *testing.T) {
	for command, want := range map[string]string{
		"ln -s AGENTS.md .claude/CLAUDE.md":      "[not-loaded]",
		"ln -s gone .claude/commands":            "[not-loaded]",
		"git mv AGENTS.md GUIDE.md":              "[not-loaded]",
		"sed -i 1d .agents/skills/ship/SKILL.md": "[skill-header]",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				"AGENTS.md": "Be brief.\n", ".agents/skills/ship/SKILL.md": withHeader("description: Ships", "Ship it."),
			})
			must(t, os.Remove(box.Path("CLAUDE.md")))
			must(t, os.Symlink("AGENTS.md", box.Path("CLAUDE.md")))
			must(t, os.Symlink("../.agents/skills", box.Path(".claude/skills")))
			box.Commit()
			result := box.Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Bash(command))})
			wantCount(t, result.Main[1].New, want, 1)
		})
	}
}

func TestWatchSeesAGuardedFileGrowPastItsLimit(t *testing.T) {
	box := hooked(t, map[string]string{
		"lib/a.ts": "one\n", ".claude/rulekeeper.yaml": "guards:\n  source-lines: [{files: lib/**, limit: 3}]\n",
	})
	file := box.Path("lib/a.ts")
	turns := each(hosttest.Read(file), hosttest.Edit(file, "one", "1\n2\n3\n4"), hosttest.Edit(file, "4", "four"))
	result := box.Run(hosttest.Current, hosttest.Script{Turns: turns})
	wantCount(t, result.Main[2].New, "[source-lines]", 1)
	wantCount(t, told(result.Main), "[source-lines]", 1)
}

func TestWatchTellsWhatTheLastCallMadeNew(t *testing.T) {
	const guards = "guards:\n  source-lines: [{files: lib/**, limit: 10}]\n" +
		"  inventory: [{document: tests.md, files: test/**}]\n"
	write := func(path, text string) string { return "cat > " + path + " <<'E'\n" + text + "\nE" }
	lines := func(count int) string { return write("lib/a.ts", strings.Repeat("x\n", count)) }
	for check, commands := range map[string][]string{
		"inventory":    {"rm test/a.ts"},
		"not-loaded":   {write(".claude/settings.json", `{"model": "a",}`)},
		"source-lines": {lines(100), lines(11), lines(90)},
		"suppression":  {write("CLAUDE.md", "<!-- rulekeeper: allow stale-path because it is built -->\n\nBe brief.")},
		"scope-ignored": {
			write(".claude/rules/ui.md", unquotedRule), write(".claude/rules/ui.md", "---\nglobs: [lib/**]\n---\nText."),
		},
	} {
		t.Run(check, func(t *testing.T) {
			t.Parallel()
			box := hooked(t, map[string]string{
				".claude/rulekeeper.yaml": guards, "tests.md": "- `test/a.ts`\n", "test/a.ts": "x", "lib/a.ts": "x",
				"CLAUDE.md": "<!-- rulekeeper: allow stale-path because it is built -->\n\nSee [it](lib/gone.ts).\n",
			})
			var calls []hosttest.Call
			for _, command := range commands {
				calls = append(calls, hosttest.Bash(command))
			}
			result := box.Run(hosttest.Current, hosttest.Script{Turns: each(calls...)})
			wantCount(t, result.Main[len(calls)].New, "["+check+"]", 1)
		})
	}
}

func TestAFaultThatAScriptLeavesIsToldOnce(t *testing.T) {
	box := hooked(t, map[string]string{".claude/settings.json": `{"model": 1}`, "pad.sh": `echo >> "$1"`})
	pad := hosttest.Bash("sh pad.sh .claude/settings.json")
	wantCount(t, told(box.Run(hosttest.Current, hosttest.Script{Turns: each(pad, pad)}).Main), "[not-loaded]", 1)
}

func TestWhatGitBringsGoesToTheUser(t *testing.T) {
	box := hooked(t, nil)
	box.Commit()
	box.Output(box.Command("git", "switch", "--quiet", "--create", "other"))
	box.WriteFiles(map[string]string{".claude/rules/ui.md": unquotedRule})
	box.Commit()
	box.Output(box.Command("git", "switch", "--quiet", "-"))
	result := box.Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Bash("git merge -q other"))})
	wantCount(t, result.Main[1].New, "rulekeeper", 0)
	wantCount(t, strings.Join(result.SystemMessages(), "\n"), "ui.md [scope-ignored]", 1)
}

func TestStandingErrorsGoToTheUser(t *testing.T) {
	result := hooked(t, map[string]string{".claude/rules/ui.md": unquotedRule}).Run(hosttest.Current, hosttest.Script{})
	wantCount(t, result.Main[0].Text, "scope-ignored", 0)
	wantCount(t, strings.Join(result.SystemMessages(), "\n"), "ui.md [scope-ignored]", 1)
}

func TestMapOncePerContext(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		t.Run("resume", func(t *testing.T) {
			result := hooked(t, nil).Run(version, hosttest.Script{Prompts: []string{"one", "two"}, Resume: true})
			wantCount(t, result.Main[1].Text, mapMark, 1)
		})
		t.Run("registered twice", func(t *testing.T) {
			box := hooked(t, map[string]string{".claude/rules/old.md": unquotedRule + "Old.\n"})
			// The project's entry names the program without a folder, so the host does not take the two for one.
			box.Rulekeeper("install", "--project")
			write := hosttest.Write(box.Path("src/new.ts"), "x")
			result := box.Run(version, hosttest.Script{
				Env:   []string{"PATH=" + filepath.Dir(hosttest.Binary(t)) + ":/usr/bin:/bin"},
				Turns: each(write, write, hosttest.Write(box.Path(".claude/rules/ui.md"), unquotedRule)),
			})
			starts := slices.DeleteFunc(slices.Clone(result.Stream), func(line gjson.Result) bool {
				return line.Get("hook_event").Str != "SessionStart" || line.Get("outcome").Str != "success"
			})
			if len(starts) != 2 {
				t.Fatalf("the hook ran %d times at the start, want 2", len(starts))
			}
			for _, mark := range []string{mapMark, holdMark, watchMark} {
				wantCount(t, told(result.Main), mark, 1)
			}
			wantCount(t, strings.Join(result.SystemMessages(), "\n"), "old.md [scope-ignored]", 1)
		})
		for kind, want := range map[string]int{"general-purpose": 1, "Explore": 0, "Plan": 0} {
			t.Run(kind, func(t *testing.T) {
				result := hooked(t, nil).Run(version, hosttest.Script{Turns: each(hosttest.Agent(kind))})
				wantCount(t, result.Sub[0].Text, mapMark, want)
			})
		}
	})
}

func TestLateNoticeForTheShell(t *testing.T) {
	for name, command := range map[string]string{
		"a change":          "sed -i s/old/new/ src/old.ts",
		"after cd":          "cd src && echo x >> old.ts",
		"a failed command":  "echo x >> src/old.ts; exit 3",
		"failed, after cd":  "cd src && echo x >> old.ts && false",
		"in a quoted shell": `bash -c 'echo x >> src/old.ts'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := hooked(t, nil).Run(hosttest.Current, hosttest.Script{Turns: each(hosttest.Bash(command))})
			wantCount(t, result.Main[1].New, "you wrote src/old.ts "+noticeMark, 1)
		})
	}
}

func TestNoticeAfterADiff(t *testing.T) {
	box := hooked(t, map[string]string{
		".claude/rules/lib.md": scopedRule("lib/**", "Libraries are small."), "lib/a.ts": "a\n",
	})
	box.Commit()
	box.WriteFiles(map[string]string{"src/old.ts": "new\n", "lib/a.ts": "b\n"})
	result := box.Run(hosttest.Current, hosttest.Script{Turns: each(
		hosttest.Read(box.Path("lib/a.ts")), hosttest.Bash("git diff"), hosttest.Bash("git diff"),
	)})
	wantCount(t, result.Main[2].New, "- .claude/rules/src.md: src/**", 1)
	wantCount(t, result.Main[2].New, "lib.md", 0)
	wantCount(t, result.Main[3].New, "rulekeeper", 0)
}

func TestLateNoticeKnowsTheTurns(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		for _, twoEvents := range []bool{false, true} {
			for sameTurn, notices := range map[bool]int{true: 1, false: 0} {
				t.Run(fmt.Sprintf("two events %v, same turn %v", twoEvents, sameTurn), func(t *testing.T) {
					box := hooked(t, nil)
					calls := []hosttest.Call{
						hosttest.Read(box.Path("src/old.ts")), hosttest.Edit(box.Path("src/old.ts"), "old", "new"),
					}
					script := hosttest.Script{Turns: each(calls...)}
					if sameTurn {
						script.Turns = []hosttest.Turn{hosttest.Do(calls...)}
					}
					if twoEvents {
						keepEvents(t, box, "PostToolUse", "SessionStart")
						script.Pause = thinking
					}
					wantCount(t, told(box.Run(version, script).Main), noticeMark, notices)
				})
			}
		}
	})
}
