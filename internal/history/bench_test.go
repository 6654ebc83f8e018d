package history_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
)

// BenchmarkHistory times the whole command against git log --raw, on commits of three source files each.
func BenchmarkHistory(b *testing.B) {
	for _, c := range []struct {
		name    string
		commits []commit
	}{
		{"instructions-change-every-20", growingProject(5000, 20)},
		{"instructions-change-every-5", growingProject(5000, 5)},
		{"instructions-change-every-1", growingProject(5000, 1)},
		{"500-new-rules", newRules(500)},
		{"5000-new-rules", newRules(5000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			box := hosttest.New(b, nil)
			importCommits(b, box, c.commits)
			binary := hosttest.Binary(b)
			timed := func(command *exec.Cmd) time.Duration {
				start := time.Now()
				box.Output(command)
				return time.Since(start)
			}
			var ours, gits time.Duration
			for b.Loop() {
				ours += timed(box.Command(binary, "history"))
				gits += timed(box.Command("git", "log", "--raw"))
			}
			b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "history-ms")
			b.ReportMetric(float64(ours)/float64(gits), "x-git-log-raw")
		})
	}
}

// growingProject has 1,000 source files, and a CLAUDE.md, its import and ten rules that gain a line in turn.
func growingProject(commits, every int) []commit {
	names := []string{"CLAUDE.md", "docs/style.md"}
	texts := map[string]string{"CLAUDE.md": "# Project\n\nSee @docs/style.md.\n\n"}
	for i := range 10 {
		name := fmt.Sprintf(".claude/rules/rule%d.md", i)
		names = append(names, name)
		if i%2 == 0 {
			texts[name] = fmt.Sprintf("---\npaths:\n  - \"src/part%d/**\"\n---\n", i)
		}
	}
	all := make([]commit, commits)
	for i := range all {
		all[i] = commit{date: time.Date(2023, 1, 1, 5*i, 0, 0, 0, time.UTC), files: map[string]string{}}
		for j := range 3 {
			n := (i*37 + j*331) % 1000
			name := fmt.Sprintf("src/part%d/file%d.ts", n%40, n)
			all[i].files[name] = strings.Repeat(fmt.Sprintf("export const v = %d;\n", i), 5)
		}
		if i%every == 0 {
			name := names[i/every%len(names)]
			texts[name] += fmt.Sprintf("- Check the result of step %d before you write it to `src/part%d`.\n", i, i%40)
			all[i].files[name] = texts[name]
		}
	}
	return all
}

// newRules adds a rule with every commit.
func newRules(commits int) []commit {
	all := growingProject(commits, 20)
	for i := range all {
		all[i].files[fmt.Sprintf(".claude/rules/step%d.md", i)] = fmt.Sprintf("Check the result of step %d.\n", i)
	}
	return all
}
