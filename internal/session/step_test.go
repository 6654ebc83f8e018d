package session

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/cache/cachetest"
	"rulekeeper/internal/events"
)

// table maps a conversation to what the replies do in it. A bar is the end of a turn, and a word with a plus is a
// line of the transcript.
type table map[string]string

func (cases table) run(t *testing.T) {
	t.Helper()
	for script, want := range cases {
		if got := play(t, script); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", script, got, want)
		}
	}
}

func TestGate(t *testing.T) {
	table{
		"create | create":                  "hold text",
		"create:a create:b | create:a":     "hold text hold coming",
		"create same-call":                 "hold text",
		"read create | create":             "hold coming",
		"long create | open:1-10 | create": "hold name",
		"long create | create | create":    "hold name hold name",
		"untrusted create":                 "hold name",
		"create | other-rule create":       "hold text hold text",
		"long create | create | create:b":  "hold name hold name hold name",
		"create new-prompt create:b":       "hold text",

		"no-batch create changed":                       "text late",
		"no-batch | create":                             "hold text",
		"unseen-settings create":                        "hold text",
		"create +answer:1 +result:1 +answer:2 create:b": "hold text",
		"+answer:x +result:x +answer:1 create":          "hold text",

		"change":                   "",
		"create-large":             "",
		"gate:strict change":       "hold text",
		"gate:strict create-large": "hold text",
		"gate:notify create":       "",
		"gate:off create":          "",

		"damaged create":                     "",
		"long create | +hold removed create": "hold name",
	}.run(t)
}

func TestAHeldTurn(t *testing.T) {
	table{
		"create remove list | create remove":                 "hold text hold too",
		"remove create":                                      "hold text",
		"create in:other remove":                             "hold text",
		"create say remove":                                  "hold text",
		"commit commit commit | commit":                      "hold text hold coming hold coming",
		"long commit commit | commit remove | commit remove": "hold name hold coming hold name hold too",
		"planning create commit":                             "hold text",

		// No turn is held for ever, though its end is never reported.
		"unseen-settings commit commit commit remove":      "hold text hold coming",
		"| create +answer:1 +result:1 +answer:2 remove":    "hold text",
		"create" + strings.Repeat(" remove", maxHeldCalls): "hold text" + strings.Repeat(" hold too", maxHeldCalls-1),
	}.run(t)
}

func TestHowARuleTravels(t *testing.T) {
	table{
		"chars:9850 create | create":                       "hold text",
		"chars:10000 create":                               "hold name",
		"chars:6000 create-two":                            "hold text name",
		"chars:6000 create-two:by-tool":                    "hold name",
		"chars:20000 cannot-read create | create":          "hold text-in-reason",
		"chars:20000 cannot-read create |:replaced create": "hold text-in-reason hold text-in-reason",
		"create |:replaced create":                         "hold text",
		"print |:replaced create":                          "hold text",
		"open:1-4 |:replaced open:5-10 | create":           "hold text",
		"read | print |:replaced create":                   "",
		"+sent create":                                     "",
		"skill commit | use-skill | commit":                "hold skill",
		"skill commit | commit | commit":                   "hold skill hold text",
		"chars:20000 commit | commit | commit":             "hold name hold text-in-reason",
	}.run(t)
}

func TestTriggers(t *testing.T) {
	table{
		"commit | commit committed":                    "hold text",
		"commit | start:compact commit":                "hold text map dropped hold text",
		"commit | subagent commit":                     "hold text map hold text",
		"gate:notify commit committed committed":       "text",
		"no-batch commit committed committed":          "text",
		"long gate:notify committed committed":         "name",
		"gate:off commit committed say:release search": "",
		"search | commit":                              "text",
		"long search":                                  "",

		"say say:release say:release commit":                     "text",
		"+prompt say:release same-prompt:release":                "text",
		"skill say:release say:release":                          "skill",
		"+prompt say:release +sent say:release":                  "text",
		"+prompt say:release ~ +sent ~ say:release":              "text waited",
		"+prompt say:release later say:release":                  "text text", // another hook refused the first
		"chars:9990 say:release +prompt:release result":          "name",
		"say:release +sent | start:compact +boundary result":     "text map dropped text",
		"say:release +sent | start:compact +boundary say result": "text map dropped",
		"say:release +sent say | start:compact +boundary result": "text map dropped text",
		"no-batch +prompt:release result result":                 "text",
		"+answer:1 say:release later say:release":                "text", // both wait for a call
		"+answer:1 say:release result | later +answer:2 commit":  "text hold text",
		"+prompt say:release list | later say:release commit":    "text", // the transcript does not grow
		"say:release later +prompt commit":                       "text hold text",
		"say:release later +prompt +sent +answer commit":         "text",
		"say:release +prompt:release +sent result":               "text",

		"brief:writer subagent:writer commit":                  "text map",
		"brief:bare subagent:bare":                             "text",
		"subagent:writer in: brief:writer subagent:writer":     "map",
		"brief:writer subagent:other":                          "map",
		"brief:writer | subagent:writer":                       "map",
		"brief:workflow-subagent | subagent:workflow-subagent": "text map",
	}.run(t)
}

func TestWhenARuleCounts(t *testing.T) {
	table{
		"read | create":                            "",
		"print | create":                           "",
		"author create":                            "",
		"open:1-10 | create":                       "",
		"open:1-4 open:5-10 | create":              "",
		"open:1-4 open:6-10 | create":              "hold text",
		"piece:1-4 | open:5-10 | create":           "",
		"piece:1-4 piece:6-10 | create":            "hold text",
		"piece:1-4 |:replaced piece:5-10 | create": "hold text",
		"piece:1-2 | read | create":                "",
		"open:1-2 | read | create":                 "hold text",
		"read open:1-2 | create":                   "hold text",
		"read | renamed create":                    "",
		"start:with-the-rule create":               "map",
		"loaded create":                            "",
		"| read loaded create":                     "hold coming",
		"+attach create":                           "",
		"+answer:x +read-rule:x create":            "",
		"read | start:clear create":                "map hold text",
		"read | start:resume create":               "map",

		"read | subagent create":               "map hold text",
		"start read | subagent:fork create":    "map",
		"start:with-the-rule subagent create":  "map map",
		"subagent read | in: create":           "map hold text",
		"subagent in: loaded:somewhere create": "map hold text",
		"loaded:somewhere create":              "",
	}.run(t)
}

func TestCompaction(t *testing.T) {
	table{
		"read | start:compact create":                   "map dropped hold text",
		"read | start:compact loaded create":            "map dropped hold text",
		"start:compact read | start:compact create":     "map map dropped hold text",
		"read | start:compact +boundary +attach create": "map dropped",
		"start:compact read | +boundary create":         "map",
		"+attach +boundary create":                      "hold text",
		"long create | create | start:compact create":   "hold name hold name map hold name",

		// Only the lines that it preserves keep their rules.
		"+other +attach +boundary:2 create":                  "",
		"+other +attach +boundary:1 create":                  "hold text",
		"print +result:1 | start:compact +boundary:1 create": "map dropped",
		"print +result:1 | start:compact +boundary create":   "map dropped hold text",

		// Older hosts do not say whose compaction it was.
		"subagent in: read | start:compact +answer create": "map map dropped",
		"read | start:compact +answer later create":        "map dropped hold text",

		"+attach start:compact ~ +boundary:1 ~ create": "map dropped waited",
		"+attach start:compact ~ +boundary ~ create":   "map dropped waited hold text",
		"+attach start:compact create":                 "map dropped waited-in-vain hold text",
		"+attach start:compact change":                 "map dropped",
	}.run(t)
}

func TestRewind(t *testing.T) {
	table{
		"+answer +prompt read | +answer +prompt create":                 "",
		"+answer +prompt read | +answer rewind:1 +prompt create":        "hold text",
		"+answer +prompt read | +answer rewind:1 +other +prompt create": "hold text",
		"read | +answer +prompt +answer rewind:1 +prompt create":        "",
	}.run(t)
}

func TestNotices(t *testing.T) {
	table{
		"changed:a changed:b":         "text late",
		"read | changed":              "",
		"| read changed":              "late",
		"gate:notify changed":         "text late",
		"gate:off changed diff":       "",
		"diff diff changed":           "unseen text late",
		"read diff":                   "",
		"changed start:clear changed": "text late map text late",

		// Where turns are not reported, it takes proof that the read and the write shared one.
		"read changed":                                          "late",
		"no-batch read changed":                                 "",
		"unseen-settings read changed":                          "",
		"no-batch +prompt read ~ +answer:1,2 ~ changed":         "waited late",
		"no-batch +prompt read ~ +answer:1 +result:1 ~ changed": "waited",
		"no-batch +prompt read changed":                         "waited-in-vain",
	}.run(t)
}

func TestStart(t *testing.T) {
	table{
		"start start:resume":          "map",
		"subagent:bare":               "",
		"+map start:resume":           "",
		"+map +boundary start:resume": "map",

		// A second registration gets the same start again.
		"start:with-errors start:with-errors":       "map errors",
		"start:clear start:clear":                   "map",
		"read | start:compact start:compact":        "map dropped",
		"start:with-errors later start:with-errors": "map errors errors",
		"start:clear read start:clear":              "map map",

		"problem:a problem:a problem:b problem problem:b": "a b b",
	}.run(t)
}

func TestIdleSubagentsAreForgotten(t *testing.T) {
	var state State
	for i := range 3 * maxContexts {
		event := Event{Name: events.PostToolBatch}
		if i > 0 {
			event.Agent = fmt.Sprint(i)
		}
		state, _ = Step(state, event, events.Tail{Cursor: events.Cursor{Offset: 7}}, time.Time{})
	}
	if len(state.contexts) != maxContexts || state.Cursor("").Offset != 7 || state.Cursor("1").Offset != 0 {
		t.Errorf("got %d contexts; the main one is at %v", len(state.contexts), state.Cursor(""))
	}
}

func TestEveryFieldIsStored(t *testing.T) {
	cachetest.RoundTrip(t, (*State).Fields, "lost")
	cachetest.RoundTrip(t, (*context).fields, "Total")
}
