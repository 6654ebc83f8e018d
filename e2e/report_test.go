package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/tokens"
)

// TestReportCountsTheFirstRequest compares report's total with what a home and a project add to the real request.
// Both are counted by the same estimator, so this tests what is counted, and not the estimator.
func TestReportCountsTheFirstRequest(t *testing.T) {
	t.Parallel()
	sentence := func(n int) string { return strings.Repeat("Say which tests you ran, and what each one showed. ", n) }
	manyRules := map[string]string{}
	for i := range 40 {
		manyRules[fmt.Sprintf(".claude/rules/team/rule-%d.md", i)] = sentence(1)
		manyRules[fmt.Sprintf(".claude/rules/part-%d.md", i)] = withHeader(fmt.Sprintf("paths: src/%d/**", i), sentence(9))
	}
	home := map[string]string{
		"CLAUDE.md": sentence(20) + "@docs/style.md", "docs/style.md": sentence(5), "CLAUDE.local.md": sentence(2),
		"../home/.claude/CLAUDE.md":              sentence(8),
		"../home/.claude/settings.json":          `{"outputStyle": "teach", "skillOverrides": {"s1": "off"}}`,
		"../home/.claude/output-styles/teach.md": withHeader("name: teach", sentence(30)),
		"../market/k/.claude-plugin/plugin.json": `{"name": "k"}`,
		"../market/.claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "t"}, ` +
			`"plugins": [{"name": "k", "source": "./k"}]}`,
	}
	for i := range 8 {
		for _, folder := range []string{".claude", "../home/.claude", "../market/k"} {
			name := fmt.Sprint("s", len(folder)%3*10+i)
			home[folder+"/skills/"+name+"/SKILL.md"] = withHeader("description: "+sentence(3), sentence(40))
			home[folder+"/commands/c"+name+".md"] = withHeader("description: "+sentence(1), sentence(40))
			home[folder+"/agents/"+name+".md"] = withHeader("name: a"+name+"\ndescription: "+sentence(2), sentence(40))
		}
	}
	for name, files := range map[string]map[string]string{"many small rules": manyRules, "a full home": home} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := hosttest.New(t, map[string]string{"README": "x"})
			box.Commit()
			bare := firstTokens(box)
			box.WriteFiles(files)
			box.Output(box.Command("git", "add", "-Af"))
			box.Output(box.Command("git", "commit", "-q", "--amend", "--no-edit"))
			box.Rulekeeper("install")
			if box.Exists("../market") {
				memory := filepath.Join("../home/.claude/projects", rules.Slug(box.Project), "memory", "MEMORY.md")
				box.WriteFiles(map[string]string{memory: strings.Repeat("- [Tests](tests.md): "+sentence(1)+"\n", 30)})
				host := hosttest.Host(t, hosttest.Current)
				box.Output(box.Command(host, "plugin", "marketplace", "add", box.Path("../market")))
				box.Output(box.Command(host, "plugin", "install", "k@m"))
			}
			real := firstTokens(box) - bare
			total := int(gjson.Get(box.Rulekeeper("report", "--format", "json"), "total").Int())
			t.Logf("report says %d, and the request grew by %d", total, real)
			if real < 2000 || total*100 < real*97 || total*100 > real*103 {
				t.Error("that is more than 3% apart")
			}
		})
	}
}

func TestReportCountsTheSharedProjects(t *testing.T) {
	t.Parallel()
	for _, project := range cases.Load(t, cases.Shared(t, "host", "projects.jsonl.gz")) {
		t.Run(filepath.Base(project.Name), func(t *testing.T) {
			// A project's settings could name programs for Claude Code to run.
			maps.DeleteFunc(project.Files, func(name, _ string) bool { return strings.HasSuffix(name, ".json") })
			project.Tree = nil
			box := hosttest.Open(t, project.LayOut(t))
			box.Output(box.Command("git", "add", "-Af"))
			box.Commit()
			empty := hosttest.New(t, nil)
			empty.Commit()
			bare := firstTokens(empty)
			box.Rulekeeper("install")
			real := firstTokens(box) - bare
			total := int(gjson.Get(box.Rulekeeper("report", "--format", "json"), "total").Int())
			t.Logf("report says %d, and the request grew by %d", total, real)
			if total*100 < real*97 || total*100 > real*103 {
				t.Error("that is more than 3% apart")
			}
		})
	}
}

// firstTokens returns the size of the first request.
func firstTokens(box *hosttest.Sandbox) int {
	return tokens.New.Count(box.Run(hosttest.Current, hosttest.Script{}).Main[0].Text)
}
