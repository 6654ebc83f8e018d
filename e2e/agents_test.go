package e2e

import (
	"testing"

	"rulekeeper/internal/hosttest"
)

func TestANewClaudeFileIsToldOfAllThatItTurnsOffAtOnce(t *testing.T) {
	s := session{Sandbox: hosttest.New(t, map[string]string{"api/AGENTS.md": "Version every route.\n"}), t: t}
	s.Commit()
	s.WriteFiles(map[string]string{"web/AGENTS.md": "This one is not tracked yet.\n"})
	s.send(fields{"hook_event_name": "SessionStart"})
	told := toModel(s.write("CLAUDE.md", "Be brief.\n"))
	wantCount(t, told, "[agents-off]", 1)
	wantCount(t, told, "api/AGENTS.md:1", 1)
	wantCount(t, told, "web/AGENTS.md:1", 1)
	wantCount(t, s.write("CLAUDE.md", "Be very brief.\n"), "[agents-off]", 0)
}
