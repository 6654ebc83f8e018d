package e2e

import (
	"strings"
	"testing"

	"rulekeeper/internal/hosttest"
)

func TestMovedTextLeavesTheStartAndASkillIsListed(t *testing.T) {
	hosttest.EachHost(t, func(t *testing.T, version string) {
		box := hosttest.New(t, map[string]string{
			"CLAUDE.md": "# Shop\n\nKEPT\n\n## Commits\n\nMOVED\n\n## Releasing: steps\n\nMOVED\n\n## Incidents\n\nMOVED\n",
		})
		for section, to := range map[string][]string{
			"Commits":          {".claude/rules/git.md", "--before", "Bash(git commit *)"},
			"Incidents":        {".claude/rules/incidents.md", "--keywords", "outage, on: call"},
			"Releasing: steps": {".claude/skills/ship/SKILL.md", "--before", "Bash(git tag *)"},
		} {
			box.Rulekeeper(append([]string{"move", "CLAUDE.md", "--section", section, "--to"}, to...)...)
		}
		start := box.Run(version, hosttest.Script{}).Main[0].Text
		for text, wanted := range map[string]bool{"KEPT": true, "MOVED": false, "- ship: Releasing: steps. Use": true} {
			if strings.Contains(start, text) != wanted {
				t.Errorf("%q is in the start: %v", text, !wanted)
			}
		}
	})
}
