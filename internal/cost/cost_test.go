package cost_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/rules"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestTasksAreTheLastCommitsThatPeopleMakeByHand(t *testing.T) {
	box := hosttest.New(t, nil)
	replay := func(launch string) ([]cost.Task, cost.Average) {
		t.Helper()
		project, err := rules.Load(rules.Place{Launch: launch}, rules.Options{})
		if err != nil {
			t.Fatal(err)
		}
		tasks, err := cost.RecentTasks(t.Context(), project)
		if err != nil {
			t.Fatal(err)
		}
		return tasks, cost.PerTask(project, tasks)
	}
	if tasks, added := replay(box.Project); len(tasks) > 0 || added.Tokens > 0 {
		t.Errorf("before the first commit: %v, %+v", tasks, added)
	}
	bulk := map[string]string{}
	for i := range 31 {
		bulk[fmt.Sprintf("api/%d.ts", i)] = "x"
	}
	for _, files := range []map[string]string{
		{".claude/rules/api.md": "---\npaths: api/**\n---\n" + strings.Repeat("Validate. ", 90), "ui/CLAUDE.md": "Be kind."},
		bulk,
		{"api/a b.ts": "1", "api/é.ts": "1", "ui/a.ts": "1"},
		{"gone.ts": "1"},
		{"ui/a.ts": "2"},
		{"README": "1"},
	} {
		box.WriteFiles(files)
		box.Commit()
		box.Output(box.Command("git", "commit", "-qm", "Nothing", "--allow-empty"))
	}
	box.Output(box.Command("git", "rm", "-q", "gone.ts"))
	tasks, added := replay(box.Project)
	want := []cost.Task{
		{box.Path("README")}, {box.Path("ui/a.ts")}, {box.Path("api/a b.ts"), box.Path("api/é.ts"), box.Path("ui/a.ts")},
	}
	if !slices.EqualFunc(tasks, want, slices.Equal) || len(added.Rules) != 2 {
		t.Fatalf("got %v and %+v", tasks, added)
	}
	api := added.Rules[0]
	ui := added.Rules[1]
	if api.Tasks != 1 || ui.Tasks != 2 || added.Tokens != (api.Tokens+2*ui.Tokens+1)/3 {
		t.Errorf("got %d tokens, from %+v and %+v", added.Tokens, api, ui)
	}
	if tasks, _ := replay(box.Path("api")); len(tasks) != 1 || len(tasks[0]) != 2 {
		t.Errorf("in a subfolder: %v", tasks)
	}
}
