package history_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/history"
	"rulekeeper/internal/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// commit sets files. An empty text deletes a file or folder, and "-> TARGET" makes a link.
type commit struct {
	date  time.Time
	files map[string]string
}

func importCommits(t testing.TB, box *hosttest.Sandbox, commits []commit) {
	t.Helper()
	var stream strings.Builder
	for i, c := range commits {
		subject := fmt.Sprintf("Change %d", i)
		fmt.Fprintf(&stream, "commit refs/heads/imported\ncommitter test <test@example.invalid> %d +0000\ndata %d\n%s\n",
			c.date.Unix(), len(subject), subject)
		for _, path := range slices.Sorted(maps.Keys(c.files)) {
			mode := "100644"
			text, isLink := strings.CutPrefix(c.files[path], "-> ")
			if isLink {
				mode = "120000"
			}
			if text == "" {
				fmt.Fprintf(&stream, "D %s\n", path)
			} else {
				fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode, path, len(text), text)
			}
		}
	}
	command := box.Command("git", "fast-import", "--quiet")
	command.Stdin = strings.NewReader(stream.String())
	box.Output(command)
	box.Output(box.Command("git", "checkout", "-q", "imported"))
}

func readHistory(t *testing.T, box *hosttest.Sandbox, dir string) history.History {
	t.Helper()
	var past history.History
	if err := json.Unmarshal([]byte(box.Rulekeeper("-C", dir, "history", "--format", "json")), &past); err != nil {
		t.Fatal(err)
	}
	return past
}

func randomCommits(random *rand.Rand, count int) []commit {
	choices := map[string][]string{
		"CLAUDE.md": {
			"Top.", "See @docs/a.md", "See @app/docs/c.md", "@.claude/rules/plain.md", "-> docs/a.md",
		},
		"AGENTS.md":               {"For any agent."},
		"app/CLAUDE.md":           {"App.", "See @docs/c.md and @../docs/b.md"},
		"app/docs/c.md":           {"C."},
		"app/.claude/rules/r.md":  {"App rule."},
		"docs":                    {"A file in place of the folder."},
		"docs/a.md":               {"A.", "See @b.md"},
		"docs/b.md":               {"B."},
		".claude/rules":           {"-> ../docs"},
		".claude/rules/link.md":   {"-> ../../docs/b.md", "-> link.md"},
		".claude/rules/a b/日本.md": {"Global.", "---\npaths: [\"src/**\"]\n---\nScoped. @../../../docs/b.md"},
		".claude/settings.json":   {`{"claudeMdExcludes": ["**/docs/a.md", "**/a b/**", "**/plain.md"]}`, "{}"},
		".claude/rules/plain.md":  {"Plain.", "---\npaths: [\"src/**\"]\n---\nScoped."},
		"src/main.ts":             {"export {};"},
	}
	paths := slices.Sorted(maps.Keys(choices))
	commits := make([]commit, count)
	for i := range commits {
		path := paths[random.IntN(len(paths))]
		text := choices[path][random.IntN(len(choices[path]))]
		if random.IntN(5) == 0 {
			text = ""
		} else if !strings.HasPrefix(text, "->") && strings.HasSuffix(path, ".md") {
			text += strings.Repeat(" more", i)
		}
		commits[i] = commit{time.Date(2025, 1, 1+3*i, 0, 0, 0, 0, time.UTC), map[string]string{path: text, "app/keep": "x"}}
	}
	return commits
}

// rewordings edits the same few files over and over, in the ways that do and do not change what loads.
func rewordings(random *rand.Rand, count int) []commit {
	const scope = "---\npaths: src/**\n---\n"
	paths := []string{"AGENTS.md", ".claude/rules/a.md", ".claude/rules/b.md", ".claude/rules/sub/CLAUDE.md"}
	texts := []string{
		"Same.", "Same.", "Rather longer.", "<!-- nothing -->", "See @/x.md", "@.claude/rules/a.md", "@a.md",
		scope + "One.", scope + "And two.", scope, scope + "@../../AGENTS.md", scope + "@../../doc.md",
	}
	commits := make([]commit, count)
	for i := range commits {
		commits[i] = commit{time.Date(2025, 1, 1+i, 0, 0, 0, 0, time.UTC), map[string]string{"doc.md": "Imported."}}
		for range 1 + i%2 {
			commits[i].files[paths[random.IntN(len(paths))]] = texts[random.IntN(len(texts))]
		}
	}
	return commits
}

// repeats lets AGENTS.md and a rule have the same text, in which case the host leaves out the former.
func repeats(random *rand.Rand, count int) []commit {
	commits := make([]commit, count)
	for i := range commits {
		path := []string{"AGENTS.md", ".claude/rules/a.md"}[random.IntN(2)]
		text := strings.Repeat("Same. ", 1+random.IntN(3))
		commits[i] = commit{time.Date(2025, 1, 1+i, 0, 0, 0, 0, time.UTC), map[string]string{path: text}}
	}
	return commits
}

func TestEveryCommitAgreesWithReport(t *testing.T) {
	for seed, c := range []struct {
		dir      string
		generate func(*rand.Rand, int) []commit
	}{
		{".", randomCommits}, {".", randomCommits}, {"app", randomCommits},
		{".", rewordings}, {".", rewordings}, {".", repeats},
	} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			box := hosttest.New(t, nil)
			importCommits(t, box, c.generate(rand.New(rand.NewPCG(uint64(seed), 1)), 60))
			points, tokens := readHistory(t, box, c.dir).Points, 0
			if len(points) < 10 {
				t.Fatalf("only %d points", len(points))
			}
			for id := range strings.FieldsSeq(box.Output(box.Command("git", "rev-list", "--reverse", "HEAD"))) {
				if len(points) > 0 && points[0].Commit == id {
					tokens, points = points[0].Tokens, points[1:]
				}
				box.Output(box.Command("git", "checkout", "-q", id))
				report := box.Rulekeeper("-C", c.dir, "report", "--format", "json")
				if want := int(gjson.Get(report, "start.tokens").Int()); tokens != want {
					t.Fatalf("history says %d and report %d after\n%s", tokens, want, box.Output(box.Command("git", "show", "--stat")))
				}
			}
		})
	}
}

func TestMonthsBridgeGapsAndSurviveWrongClocks(t *testing.T) {
	box := hosttest.New(t, nil)
	var commits []commit
	for i, date := range []string{"2025-10-31", "2099-01-01", "1980-01-01", "2026-01-05"} {
		day, _ := time.Parse(time.DateOnly, date)
		commits = append(commits, commit{day, map[string]string{"CLAUDE.md": strings.Repeat("Use tabs. ", i+1)}})
	}
	importCommits(t, box, commits)
	past := readHistory(t, box, ".")
	first := past.Points[0].Tokens
	want := []history.Month{
		{Month: "2025-10", Tokens: first}, {Month: "2025-11", Tokens: first}, {Month: "2025-12", Tokens: first},
		{Month: "2026-01", Tokens: past.Tokens},
	}
	if !slices.Equal(past.Months, want) || past.Tokens <= first {
		t.Errorf("got %v, want %v", past.Months, want)
	}
}
