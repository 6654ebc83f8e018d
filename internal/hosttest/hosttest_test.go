package hosttest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/hosttest/cases"
)

// announce is a project's settings with a hook that tells both the model and the user why a context started.
const announce = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sh announce.sh"}]}]}}`

const announceScript = `why=$(sed 's/.*"source":"\([a-z]*\)".*/\1/')
printf '{"systemMessage": "%s", "hookSpecificOutput":
{"hookEventName": "SessionStart", "additionalContext": "began by %s"}}' $why $why`

func TestCallsAndSubagents(t *testing.T) {
	EachHost(t, func(t *testing.T, version string) {
		box := New(t, map[string]string{"CLAUDE.md": "Standing order.\n"})
		var existed []bool
		result := box.Run(version, Script{
			Turns: []Turn{
				Do(Write(box.Path(".claude/rules/a.md"), "x"), Bash("echo main-$((1+1))")),
				Do(Agent("general-purpose")),
			},
			SubTurns:  []Turn{Do(Bash("echo sub-$((1+1))"))},
			OnRequest: func(Request) { existed = append(existed, box.Exists(".claude/rules/a.md")) },
		})
		if diff := cmp.Diff([]bool{false, true, true, true, true}, existed); diff != "" {
			t.Fatalf("the written file at each request:\n%s", diff)
		}
		if after := result.Main[1]; !strings.Contains(after.New, "main-2") ||
			strings.Contains(after.New, "Standing order.") ||
			!strings.Contains(after.Text, "Standing order.") {
			t.Errorf("new in the second request:\n%s", after.New)
		}
		if !strings.Contains(result.Sub[1].New, "sub-2") {
			t.Errorf("new in the subagent's second request:\n%s", result.Sub[1].New)
		}
		if len(result.Transcripts) != 2 {
			t.Errorf("want the conversation's and the subagent's transcript, got %v", result.Transcripts)
		}
	})
}

func TestWaysToStartAContext(t *testing.T) {
	for name, test := range map[string]struct {
		script Script
		source string
	}{
		"resume":      {Script{Prompts: []string{"One.", "Two."}, Resume: true}, "resume"},
		"clear":       {Script{Prompts: []string{"One.", "/clear", "Two."}}, "clear"},
		"compact":     {Script{Prompts: []string{"One.", "/compact", "Two."}}, "compact"},
		"full window": {Script{Turns: []Turn{Do(Bash("true")), {Calls: []Call{Bash("true")}, FullWindow: true}}}, "compact"},
	} {
		t.Run(name, func(t *testing.T) {
			EachHost(t, func(t *testing.T, version string) {
				box := New(t, map[string]string{".claude/settings.json": announce, "announce.sh": announceScript})
				result := box.Run(version, test.script)
				if diff := cmp.Diff([]string{"startup", test.source}, result.SystemMessages()); diff != "" {
					t.Error(diff)
				}
				if last := result.Main[len(result.Main)-1]; !strings.Contains(last.New, "began by "+test.source) {
					t.Errorf("new in the last request:\n%s", last.New)
				}
			})
		})
	}
}

func TestObserveAgreesWithARecording(t *testing.T) {
	recorded := cases.Load(t, cases.Shared(t, "host", "cases.jsonl"))[0]
	start, added := Observe(t, Current, recorded.LayOut(t), recorded.Launch, slices.Collect(maps.Keys(recorded.Touch)))
	if diff := cmp.Diff(recorded.Start, start) + cmp.Diff(recorded.Touch, added); diff != "" {
		t.Error(diff)
	}
}
