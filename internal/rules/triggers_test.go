package rules

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/trigger"
)

func namesOf(found []Triggered) string {
	var names []string
	for _, one := range found {
		if one.File != nil {
			names = append(names, filepath.Base(one.File.Path))
		} else {
			names = append(names, one.Skill.Name+":"+strings.TrimSpace(one.Skill.Body()))
		}
	}
	return strings.Join(names, " ")
}

const commitSkill = "---\ndescription: D\nmetadata:\n  before: Bash(git commit *)\n---\nsteps\n"

func TestTriggersOfRulesAndSkills(t *testing.T) {
	project := loadCase(t, cases.Case{Files: map[string]string{
		"p/.claude/rules/git.md":         "---\npaths: .claude/rules/git.md\nbefore: Bash(git commit *)\n---\nText.\n",
		"p/.claude/rules/start.md":       "---\nbefore: Bash(git commit *)\nkeywords: release\n---\nText.\n",
		"home/.claude/rules/release.md":  "---\npaths: .claude/rules/release.md\nkeywords: release\n---\nText.\n",
		"p/.claude/skills/save/SKILL.md": commitSkill,
		"p/.claude/skills/off/SKILL.md":  commitSkill,
		"p/.claude/settings.json":        `{"skillOverrides": {"off": "off"}}`,
	}})
	call, _ := trigger.ParseCall("Bash(git commit -m x)", project.Launch, project.Home)
	if got := namesOf(project.LoadsForCall(call)); got != "git.md save:steps" {
		t.Errorf("a commit loads %q", got)
	}
	if got := namesOf(project.LoadsForPrompt("Prepare the Release.")); got != "release.md" {
		t.Errorf("the prompt loads %q", got)
	}
}

func TestRememberedSkillsFollowEveryChange(t *testing.T) {
	place := loadCase(t, cases.Case{Files: map[string]string{
		"p/.claude/skills/a/SKILL.md": "No triggers.\n",
		"p/.claude/skills/b/notes.md": "No skill yet.\n",
	}}).Place
	memo := &cache.Memo{}
	for _, step := range []struct{ name, text, want string }{
		{name: "unrelated", text: "x", want: ""},
		{name: "skills/a/SKILL.md", text: commitSkill, want: "a:steps"},
		{name: "skills/b/SKILL.md", text: commitSkill, want: "a:steps b:steps"},
		{name: "commands/c.md", text: commitSkill, want: "a:steps b:steps c:steps"},
		{name: "settings.json", text: `{"skillOverrides": {"b": "off"}}`, want: "a:steps c:steps"},
	} {
		cases.WriteFiles(t, place.Abs(".claude"), map[string]string{step.name: step.text})
		time.Sleep(30 * time.Millisecond) // Nothing is remembered of a file that has only just changed.
		for range 2 {
			project, _ := Load(place, Options{Memo: memo})
			if got := namesOf(project.WithTriggers()); got != step.want {
				t.Errorf("after writing %s: got %q, want %q", step.name, got, step.want)
			}
		}
	}
}

func TestNamesOnlyItself(t *testing.T) {
	for paths, want := range map[string]bool{
		".claude/rules/git/readme.md":         true,
		"/.claude/rules/git/README.md":        true,
		"**/git/readme.md":                    true,
		"**/readme.md":                        false,
		"readme.md":                           false,
		".claude/rules/git/*.md":              false,
		".claude/rules/git/readme.md, src/**": false,
		"docs/git/readme.md":                  false,
	} {
		files := map[string]string{"p/.claude/rules/git/readme.md": "---\npaths: '" + paths + "'\n---\nText.\n"}
		if got := loadCase(t, cases.Case{Files: files}).Scoped[0].OnRequest(); got != want {
			t.Errorf("%s: got %v", paths, got)
		}
	}
}
