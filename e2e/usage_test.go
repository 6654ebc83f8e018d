package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
)

const usageRule = "---\npaths: [\"src/**\"]\n---\nName every export.\n"

// wantFields compares fields of a JSON report, by their gjson paths, with the JSON that they should hold.
func wantFields(t *testing.T, report string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for path := range want {
		got[path] = gjson.Get(report, path+"|@ugly").Raw
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("report (-want +got):\n%s\n%s", diff, report)
	}
}

func TestUsageCountsEachLoadOnce(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{
			"CLAUDE.md": "Use tabs.\n", "src/a.ts": "x\n", "lib/CLAUDE.md": "Keep it small.\n",
			".claude/rules/src.md":  usageRule,
			".claude/rules/read.md": strings.Replace(usageRule, "src", "db", 1),
		})
		box.Commit()
		touch := hosttest.Do(hosttest.Read("src/a.ts"))
		box.Run(version, hosttest.Script{
			Prompts: []string{"A secret plan.", "Go on."}, Resume: true,
			Turns: []hosttest.Turn{
				touch, hosttest.Do(hosttest.Read(box.Path(".claude/rules/read.md"))),
				hosttest.Do(hosttest.Agent("general-purpose").With("isolation", "worktree")),
			},
			SubTurns: []hosttest.Turn{
				hosttest.Do(hosttest.Read(box.Path("src/a.ts")), hosttest.Bash("cat .claude/rules/read.md")),
			},
		})
		want := map[string]string{
			"conversations": "1", "first_turn.measured.count": "1", "first_turn.subagents.count": "1",
			"transcripts.damaged_lines":  "0",
			"transcripts.inferred_loads": map[string]string{hosttest.Current: "0", hosttest.Older: "1"}[version],
			"scoped.#.[path,loads,reads,conversations]": `[[".claude/rules/read.md",0,2,1],` +
				`[".claude/rules/src.md",2,0,1],["lib/CLAUDE.md",0,0,0]]`,
		}
		wantFields(t, box.Rulekeeper("usage", "--format", "json"), want)

		fork := hosttest.Script{Args: []string{"--continue", "--fork-session"}}
		box.Run(version, fork)
		box.Run(version, hosttest.Script{Prompts: []string{"/compact"}, Args: []string{"--continue"}})
		box.Run(version, fork)
		want["transcripts.files"] = "4"
		wantFields(t, box.Rulekeeper("usage", "--format", "json"), want)

		text := box.Rulekeeper("usage")
		_, never, _ := strings.Cut(text, "never loaded")
		if !strings.Contains(never, "lib/CLAUDE.md") || strings.Contains(never, ".claude/rules") ||
			strings.Contains(text, "secret") {
			t.Errorf("usage printed:\n%s", text)
		}
	})
}

func TestUsageCountsWhatTheHookSent(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		const triggers = "before: [\"Bash(git tag *)\", \"Bash(git push *)\"]\nkeywords: release"
		box := hosttest.New(t, map[string]string{
			".claude/rules/src.md":         usageRule,
			".claude/rules/tag.md":         withHeader("paths: .claude/rules/tag.md\n"+triggers, "Sign each tag."),
			".claude/rules/ask.md":         withHeader("paths: .claude/rules/ask.md\nkeywords: invoice", "Round last."),
			".claude/skills/ship/SKILL.md": withHeader("description: Ships\nmetadata:\n  keywords: invoice", "Steps."),
		})
		box.Rulekeeper("install")
		write := hosttest.Do(hosttest.Bash("cat > src/a.ts <<'END'\nx\nEND"))
		box.Run(version, hosttest.Script{
			Prompts: []string{"Fix the invoice."},
			Turns:   []hosttest.Turn{write, hosttest.Do(hosttest.Bash("git tag v1"))},
		})
		wantFields(t, box.Rulekeeper("usage", "--format", "json"), map[string]string{
			"scoped.#.sent":                      "[1,1,1]",
			"triggers.#(fired==1)#.trigger":      `["invoice","Bash(git tag *)","invoice"]`,
			"triggers.#(fired==0)#.trigger":      `["Bash(git push *)","release"]`,
			"blocks.[gate_holds,untied,unnamed]": "[2,0,0]",
		})
		_, idle, _ := strings.Cut(box.Rulekeeper("usage"), "never")
		if !strings.HasPrefix(idle, " fired") || !strings.Contains(idle, "Bash(git push *)") {
			t.Errorf("what never came: %s", idle)
		}
	})
}

func TestUsageKnowsASkillThatTheHookSent(t *testing.T) {
	t.Parallel()
	const header = "disable-model-invocation: true\nmetadata:\n  keywords: invoice"
	box := hooked(t, map[string]string{".claude/skills/ship/SKILL.md": withHeader(header, "Steps.")})
	box.Run(hosttest.Current, hosttest.Script{Prompts: []string{"Fix the invoice."}})
	wantFields(t, box.Rulekeeper("usage", "--format", "json"), map[string]string{
		"scoped.#.sent": "[1,0]", "scoped.#.gone": "[]",
	})
}

func TestUsageFindsTheTranscriptsOfItsFolder(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		long := strings.Repeat("a long näme/", 20)
		folders := []string{"a-b", "a/b", long + "one", long + "two"} // each pair shares a slug, or its first 200 characters
		files := map[string]string{".claude/rules/src.md": usageRule, "src/a.ts": "x\n"}
		for _, folder := range folders {
			files[folder+"/x"] = ""
		}
		box := hosttest.New(t, files)
		box.Commit()
		for _, folder := range folders {
			box.Launch = box.Path(folder)
			box.Run(version, hosttest.Script{})
		}
		for _, folder := range folders {
			wantFields(t, box.Rulekeeper("-C", box.Path(folder), "usage", "--format", "json"),
				map[string]string{"conversations": "1"})
		}

		box.Launch = box.Project
		box.Run(version, hosttest.Script{Args: []string{"--worktree", "inner"}})
		box.Output(box.Command("git", "worktree", "add", "../outer"))
		box.Launch = filepath.Join(box.Project, "..", "outer")
		box.Run(version, hosttest.Script{Turns: []hosttest.Turn{hosttest.Do(hosttest.Read("src/a.ts"))}})
		wantFields(t, box.Rulekeeper("-C", box.Project, "usage", "--format", "json"), map[string]string{
			"conversations": "2", "scoped.#.[path,loads]": `[[".claude/rules/src.md",1]]`,
		})
	})
}

func TestUsageMeasuresTheFirstTurn(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{"CLAUDE.md": strings.Repeat("Run the tests before a commit.\n", 50)})
		host := box.Command(hosttest.Host(t, version), "-p", "Hello.")
		withAPI(host, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range []string{
				`{"type":"message_start","message":{"id":"msg_1","role":"assistant","model":"m","content":[],` +
					`"usage":{"input_tokens":3,"cache_creation_input_tokens":12000,"cache_read_input_tokens":30000}}}`,
				`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
				`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Done."}}`,
				`{"type":"content_block_stop","index":0}`,
				`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":9}}`,
				`{"type":"message_stop"}`,
			} {
				fmt.Fprintf(w, "event: %s\ndata: %s\n\n", gjson.Get(event, "type").Str, event)
			}
		})
		before := gjson.Get(box.Rulekeeper("usage", "--format", "json"), "first_turn.estimate.instructions").Int()
		box.WriteFiles(map[string]string{"CLAUDE.md": "Short.\n"})
		turn := gjson.Get(box.Rulekeeper("usage", "--format", "json"), "first_turn")
		wantFields(t, turn.Raw, map[string]string{"latest.tokens": "42003", "measured.median": "42003"})
		then := turn.Get("latest.instructions")
		if version == hosttest.Older && then.Type != gjson.Null ||
			version == hosttest.Current && (then.Int() < before-2 || then.Int() > before+2) {
			t.Errorf("the instructions of that day are %s, and were estimated at %d", then.Raw, before)
		}
	})
}

// refusingHook refuses when its event mentions the marker that it is given, by exit status or in JSON.
const refusingHook = `grep -q "$1" || exit 0
case $2 in
exit) echo "A secret reason" >&2; exit 2 ;;
deny) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",' \
	'"permissionDecisionReason":"'"$3"' is secret"}}' ;;
block) echo '{"decision":"block","reason":"'"$3"' is secret"}' ;;
esac
`

func TestUsageCountsBlocks(t *testing.T) {
	t.Parallel()
	hosttest.EachHost(t, func(t *testing.T, version string) {
		hooks := map[string]any{}
		for event, commands := range map[string][]string{
			"PreToolUse": {
				"force-push.sh EXIT exit", "other.sh NAMED deny migration-guard",
				"other.sh NAMELESS deny That", "other.sh UNTIED exit",
			},
			"PostToolUse":      {"lint.sh AFTER exit", "lint.sh LATER block That"},
			"UserPromptSubmit": {"lint.sh FORBIDDEN exit", "other.sh REFUSED block stop-guard"},
			"Stop":             {`lint.sh 'active":false' exit`, `other.sh 'active":false' block stop-guard`},
		} {
			var handlers []any
			for _, command := range commands {
				handlers = append(handlers, map[string]string{
					"type": "command", "command": `sh "$CLAUDE_PROJECT_DIR"/hooks/` + command,
				})
			}
			hooks[event] = []any{map[string]any{"hooks": handlers}}
		}
		settings, _ := json.Marshal(map[string]any{"hooks": hooks})
		box := hosttest.New(t, map[string]string{
			"hooks/force-push.sh": refusingHook, "hooks/lint.sh": refusingHook, "hooks/other.sh": refusingHook,
			".claude/settings.json": string(settings), ".claude/rules/src.md": usageRule,
			"git.md": "Never force a push.\n", "db.md": "x\n", "lint.md": "x\n", "stop.md": "x\n", "unused.md": "x\n",
			".claude/rulekeeper.yaml": "enforced-by:\n  git.md: [force-push.sh]\n  db.md: [migration-guard]\n" +
				"  lint.md: [hooks/lint.sh]\n  stop.md: [stop-guard]\n  unused.md: [push.sh]\n",
		})
		box.Rulekeeper("install")
		turns := []hosttest.Turn{hosttest.Do(hosttest.Write(box.Path("src/new.ts"), "x"))}
		for _, command := range []string{
			"echo EXIT", "echo EXIT", "echo NAMED", "echo NAMELESS", "echo UNTIED", "echo AFTER", "echo LATER",
			"cat force-push.sh",
		} {
			turns = append(turns, hosttest.Do(hosttest.Bash(command)))
		}
		box.Run(version, hosttest.Script{
			Prompts: []string{"Go ahead.", "A FORBIDDEN secret.", "A REFUSED secret."}, Turns: turns,
		})

		report := box.Rulekeeper("usage", "--format", "json")
		wantFields(t, report, map[string]string{
			"blocks.rules.#.[path,blocks]": `[["lint.md",4],["git.md",2],["stop.md",2],["db.md",1],["unused.md",0]]`,
			"blocks.gate_holds":            "1",
			"blocks.untied":                "1",
			"blocks.unnamed":               map[string]string{hosttest.Current: "1", hosttest.Older: "0"}[version],
		})
		git := gjson.Get(report, "blocks.rules.1")
		if off := git.Get("per_1000_tokens").Float() - 2000/git.Get("tokens").Float(); off < -0.01 || off > 0.01 {
			t.Errorf("wrong rate: %s", git.Raw)
		}
		if all := report + box.Rulekeeper("usage"); strings.Contains(all, "secret") {
			t.Errorf("usage quotes the conversation:\n%s", all)
		}
	})
}
