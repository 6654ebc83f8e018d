package rulemap_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

func load(t *testing.T, c cases.Case) *rules.Project {
	t.Helper()
	project, err := rules.Load(rules.Place{Launch: filepath.Join(c.LayOut(t), "p")}, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func TestMapStaysWithinAnyBudget(t *testing.T) {
	c := cases.Case{Files: map[string]string{}}
	for i := range 150 {
		name := fmt.Sprintf("p/.claude/rules/team%d/rule%d.md", i%4, i)
		c.Files[name] = fmt.Sprintf("---\npaths: a%d/**, b/*.ts, c/*.go, d/*.py\n---\n# Topic number %d\n", i, i)
	}
	project := load(t, c)
	for budget := 100; budget < 20_000; budget += budget / 3 {
		built := rulemap.Build(project, budget)
		if built.Text == "" || project.Tokenizer.Count(built.Text) > budget || len(built.Text) >= 10_000 {
			t.Errorf("budget %d: %d tokens in %d bytes", budget, built.Tokens, len(built.Text))
		}
		named := strings.Count(built.Text, ".md")
		if named < 150 && (budget >= 2000 || !strings.Contains(built.Text, fmt.Sprintf("and %d more", 150-named))) {
			t.Errorf("budget %d: only %d rules are named:\n%s", budget, named, built.Text)
		}
	}
}

func TestCostOverTheSharedProjects(t *testing.T) {
	tokens, count := 0, 0
	for _, c := range cases.Load(t, cases.Shared(t, "host", "projects.jsonl.gz")) {
		c.Tree = nil
		project := load(t, c)
		built := rulemap.Build(project, 2000)
		t.Logf("%s: %d tokens for %d of %d rules", c.Name, built.Tokens, len(built.Rules), len(project.Scoped))
		tokens, count = tokens+built.Tokens, count+len(built.Rules)
	}
	if t.Logf("%d tokens for %d rules", tokens, count); count < 100 || tokens > 50*count {
		t.Error("the target is 50 tokens a rule")
	}
}
