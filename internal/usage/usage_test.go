package usage

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"rulekeeper/internal/events"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// fixture writes lines in the host's form. The tests in e2e have the host itself write them.
type fixture struct {
	*workspace.Workspace
	store string
}

func newFixture(t testing.TB) fixture {
	root := cases.Case{}.LayOut(t)
	place := rules.Place{Launch: filepath.Join(root, "p"), ConfigDir: filepath.Join(root, "home", ".claude")}
	cases.WriteFiles(t, place.Launch, map[string]string{".claude/rules/a.md": "---\npaths: [\"src/**\"]\n---\nRule.\n"})
	project, err := workspace.Open(place)
	if err != nil {
		t.Fatal(err)
	}
	return fixture{project, filepath.Join(place.ConfigDir, "projects", rules.Slug(place.Launch))}
}

func day(n int) time.Time { return time.Date(2026, 3, n, 12, 0, 0, 0, time.UTC) }

func (f fixture) line(id string, on int, fields string) string {
	return fmt.Sprintf(`{%s,"uuid":%q,"timestamp":%q,"cwd":%q}`+"\n", fields, id, day(on).Format(time.RFC3339), f.Launch)
}

func (f fixture) answer(id string, on, tokens int) string {
	return f.line(id, on, fmt.Sprintf(`"message":{"content":[],"usage":{"input_tokens":%d}},"type":"assistant"`, tokens))
}

func (f fixture) load(id string, on int, rule string) string {
	return f.line(id, on, fmt.Sprintf(`"attachment":{"type":"nested_memory","path":%q},"type":"attachment"`,
		f.Abs(".claude/rules/"+rule)))
}

func (f fixture) measure(t testing.TB, since time.Time) *Report {
	report, err := Measure(t.Context(), f.Workspace, since)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestMeasure(t *testing.T) {
	f := newFixture(t)
	cases.WriteFiles(t, f.store, map[string]string{
		"old.jsonl":    f.answer("1", 1, 100) + f.load("2", 1, "a.md") + f.answer("3", 9, 900) + f.load("4", 9, "a.md"),
		"failed.jsonl": f.answer("5", 6, 0) + f.answer("6", 6, 300) + "{broken\n" + f.load("7", 6, "removed.md"),
		"new.jsonl":    f.answer("8", 7, 200),
		"dir.jsonl/x":  "",
	})
	size := f.Scoped[0].Tokens
	gone := Rule{Path: ".claude/rules/removed.md", Loads: 1, Conversations: 1, Last: day(6), Gone: true}
	for _, want := range []struct {
		Since    time.Time
		Measured Spread
		Loads    int
	}{{time.Time{}, Spread{3, 100, 200, 300}, 2}, {day(5), Spread{2, 200, 250, 300}, 1}} {
		got := f.measure(t, want.Since)
		scoped := []Rule{{Path: ".claude/rules/a.md", Tokens: size, Loads: want.Loads, Conversations: 1, Last: day(9)}, gone}
		if diff := cmp.Diff(want.Measured, got.FirstTurn.Measured) +
			cmp.Diff(scoped, got.Scoped, cmpopts.IgnoreUnexported(Rule{})); diff != "" {
			t.Errorf("since %s (-want +got):\n%s", want.Since, diff)
		}
		read := got.Transcripts
		if got.FirstTurn.Latest.Tokens != 200 || read.DamagedLines != 1 || len(read.Unreadable) != 1 {
			t.Errorf("since %s: latest %+v, read %+v", want.Since, got.FirstTurn.Latest, read)
		}
	}
}

func TestSubagentLoadsCountOnceWhetherRecordedOrNot(t *testing.T) {
	f := newFixture(t)
	read := func(id string) string {
		return f.line(id, 1, `"isSidechain":true,"type":"assistant",`+
			`"message":{"content":[{"type":"tool_use","name":"Read","input":{"file_path":"src/x"}}]}`)
	}
	cases.WriteFiles(t, f.store, map[string]string{
		"s/subagents/silent.jsonl":    read("1") + read("2"),
		"s/subagents/recording.jsonl": read("3") + f.load("4", 1, "a.md"),
		"s/subagents/before.jsonl":    f.line("5", 1, `"type":"attachment","attachment":{"type":"environment"}`) + read("6"),
	})
	if got := f.measure(t, time.Time{}).Scoped[0]; got.Loads != 2 || got.Conversations != 1 {
		t.Errorf("got %+v, want 2 loads in 1 conversation", got)
	}
}

func TestParseSince(t *testing.T) {
	for text, want := range map[string]time.Time{
		"2026-03-02": day(2).Add(-12 * time.Hour), "2026-03-02T13:00:00+01:00": day(2),
		"48h": day(18), "3D": day(17), "2w": day(6),
		"": {}, "30": {}, "-1d": {}, "1dd": {}, "3m": {}, "2026-13-01": {},
	} {
		if got, err := ParseSince(text, day(20)); !got.Equal(want) || (err != nil) != want.IsZero() {
			t.Errorf("%q is %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestWhichHookBlocked(t *testing.T) {
	for block, want := range map[events.Block]bool{
		{Command: `"$CLAUDE_PROJECT_DIR"/hooks/push.sh --strict`}: true,
		{Command: `bash C:\p\hooks\push.sh`}:                      true,
		{Command: "no-push.sh; push.sh"}:                          true,
		{Command: "hooks/no-push.sh"}:                             false,
		{Command: "other.sh", Reason: "push.sh"}:                  false,
		{Reason: "[push.sh] Not to main"}:                         true,
		{Reason: "Exit code 1\npush.sh: not found"}:               false,
	} {
		if got := isBy(block, "push.sh"); got != want {
			t.Errorf("%+v: got %t", block, got)
		}
	}
}

// BenchmarkGigabyte reads 1 GB: 100 conversations of 1,000 turns, and one line of 300 MB.
func BenchmarkGigabyte(b *testing.B) {
	f := newFixture(b)
	result := `"type":"user","message":{"content":[{"type":"tool_result","content":"%s"}]}`
	text := strings.Repeat(`\tconst name = \"value\";\n`, 250)
	cases.WriteFiles(b, f.store, map[string]string{"memory/MEMORY.md": ""})
	for session := range 100 {
		file, err := os.Create(filepath.Join(f.store, fmt.Sprint(session, ".jsonl")))
		if err != nil {
			b.Fatal(err)
		}
		out := bufio.NewWriter(file)
		for turn := range 1000 {
			id := fmt.Sprint(session, "-", turn)
			fmt.Fprint(out, f.answer("a"+id, 1, 50_000), f.line("r"+id, 1, fmt.Sprintf(result, text)), f.load("l"+id, 1, "a.md"))
		}
		if session == 0 {
			before, after, _ := strings.Cut(f.line("huge", 1, result), "%s")
			fmt.Fprint(out, before)
			for range 300_000_000 / len(text) {
				fmt.Fprint(out, text)
			}
			fmt.Fprint(out, after)
		}
		if err := out.Flush(); err != nil || file.Close() != nil {
			b.Fatal("cannot write the transcripts: ", err)
		}
	}
	for b.Loop() {
		report := f.measure(b, time.Time{})
		if report.Scoped[0].Loads != 100_000 || report.Transcripts.Bytes < 1e9 || report.Transcripts.DamagedLines > 0 {
			b.Fatalf("%+v", report)
		}
		b.SetBytes(report.Transcripts.Bytes)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-OS"); memory.Sys > 100e6 {
		b.Error("over 100 MB")
	}
}
