package e2e

import (
	"testing"

	"rulekeeper/internal/hosttest"
)

// Each write here leaves a text that the next start lacks, and the model is told so at once.
func TestAWriteThatStopsSomethingLoadingIsTold(t *testing.T) {
	box := hosttest.New(t, map[string]string{"AGENTS.md": "LOST team text.\n", "web/AGENTS.md": "Pages have titles.\n"})
	box.Install()
	box.Commit()
	const header = "name: x\ndescription: LOST description\n"
	writes := []struct{ path, text, told string }{
		{"CLAUDE.local.md", "Mine.\n", "web/AGENTS.md:1: warning"},
		{"Claude.md", "LOST by its case.\n", "Rename it to CLAUDE.md"},
		{".claude/skills/flat.md", "---\n" + header + "---\n", "Move it to .claude/skills/flat/SKILL.md"},
		{".claude/skills/bare/SKILL.md", header, "[skill-header]"},
		{".claude/agents/late.md", "\n---\n" + header + "---\n", "skips this agent"},
		{".claude/commands/hash.md", "---\ndescription: Closes #1 LOST\n---\n", `drops "#1 LOST"`},
		{".claude/rules/git.md", "---\nbefore: Bsah(git push *)\n---\nSign off.\n", "[trigger-broken]"},
	}
	var script hosttest.Script
	for _, write := range writes {
		script.Turns = append(script.Turns, each(hosttest.Write(box.Path(write.path), write.text))...)
	}
	result := box.Run(hosttest.Current, script)
	wantCount(t, result.Main[0].New, "LOST", 1)
	for i, write := range writes {
		wantCount(t, result.Main[i+1].New, write.told, 1)
	}
	next := box.Run(hosttest.Current, hosttest.Script{})
	wantCount(t, next.Main[0].New, "Sign off.", 1)
	wantCount(t, next.Main[0].New, "LOST", 0)
}
