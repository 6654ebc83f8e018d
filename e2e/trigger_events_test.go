package e2e

import (
	"strings"
	"testing"
)

func ruleWith(name, header, text string) map[string]string {
	name = ".claude/rules/" + name + ".md"
	return map[string]string{name: "---\npaths: " + name + "\n" + header + "\n---\n" + text + "\n"}
}

func skillWith(trigger string) map[string]string {
	return map[string]string{
		".claude/skills/deeds/SKILL.md": "---\ndescription: Deeds\nmetadata:\n  " + trigger + "\n---\nText.\n",
	}
}

func TestAMentionForWhichTheHostLoadsNothingBringsItsRule(t *testing.T) {
	for mention, want := range map[string]int{"@db/a.sql": 0, "@db/": 1, "@db/large.sql": 1} {
		s := newSession(t, map[string]string{
			".claude/rules/db.md": "---\npaths: [\"db/**\"]\nkeywords: migration\n---\n" + deedRule,
			"db/a.sql":            "x",
			"db/large.sql":        strings.Repeat("x\n", 200_000),
		})
		prompt := fields{"hook_event_name": "UserPromptSubmit", "prompt": "Write a migration in " + mention}
		wantCount(t, s.send(prompt), deedRule, want)
	}
}

func TestTheCallThatFetchesARuleIsNotHeldForIt(t *testing.T) {
	s := newSession(t, ruleWith("docs", `before: "Read(**/*.md)"`, deedRule))
	read := func(name string) fields { return toolEvent("PreToolUse", "Read", fields{"file_path": s.Path(name)}) }
	wantCount(t, s.send(read(".claude/rules/docs.md")), holdMark, 0)
	wantCount(t, s.send(read("README.md")), holdMark, 1)

	s = newSession(t, skillWith(`before: "Skill(dee*)"`))
	wantCount(t, s.send(toolEvent("PreToolUse", "Skill", fields{"skill": "deeds"})), holdMark, 0)
	wantCount(t, s.send(toolEvent("PreToolUse", "Skill", fields{"skill": "deeper"})), holdMark, 1)
}

func TestLoadingAToolBringsOnlyTheRulesThatNameIt(t *testing.T) {
	for header, want := range map[string]int{onDeed: 0, `before: "Monitor(tail *)"`: 1} {
		loaded := toolEvent("PostToolUse", "ToolSearch", fields{"query": "select:Monitor"})
		loaded["tool_response"] = fields{"matches": []string{"Monitor"}}
		wantCount(t, newSession(t, ruleWith("deed", header, deedRule)).send(loaded), deedRule, want)
	}
}

func TestASkillThatGitBringsHasItsTriggers(t *testing.T) {
	s := newSession(t, nil)
	before := toolEvent("PreToolUse", "Bash", fields{"command": deed})
	wantCount(t, s.send(before), holdMark, 0)
	s.WriteFiles(skillWith(onDeed))
	s.send(toolEvent("PostToolUse", "Bash", fields{"command": "git checkout other"}))
	wantCount(t, s.send(before), holdMark, 1)
}

func TestASubagentIsNotAskedForASkillThatItStartsWith(t *testing.T) {
	for preloads, want := range map[string]int{"deeds": 0, "other": 1} {
		files := skillWith("keywords: release")
		files[".claude/agents/doer.md"] = "---\nname: doer\ndescription: Does\nskills: [" + preloads + "]\n---\nDo.\n"
		s := newSession(t, files)
		s.send(toolEvent("PreToolUse", "Agent", fields{"subagent_type": "doer", "prompt": "Make the release."}))
		start := fields{"hook_event_name": "SubagentStart", "agent_id": "a1", "agent_type": "doer"}
		wantCount(t, s.send(start), "use the skill deeds", want)
	}
}

func TestASubfoldersSkillIsNotTakenForAnotherOfItsName(t *testing.T) {
	for used, want := range map[string]int{"deeds": 1, "api:deeds": 0} {
		s := newSession(t, map[string]string{
			".claude/skills/deeds/SKILL.md":     "---\ndescription: Other deeds\n---\nText.\n",
			"api/.claude/skills/deeds/SKILL.md": "---\ndescription: Deeds\nmetadata:\n  " + onDeed + "\n---\n" + deedRule,
		})
		s.Commit()
		s.send(fields{"hook_event_name": "SessionStart", "source": "startup"})
		s.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": "/" + used})
		wantCount(t, s.send(toolEvent("PreToolUse", "Bash", fields{"command": deed})), deedRule, want)
	}
}
