package rules

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/tokens"
)

func namesOf(found []Triggered) string {
	var names []string
	for _, one := range found {
		if one.Skill == nil {
			names = append(names, filepath.Base(one.Path))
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

func TestTriggersOfNestedRules(t *testing.T) {
	const migrate = "---\nbefore: Bash(migrate *)\n---\nText.\n"
	place := loadCase(t, cases.Case{Files: map[string]string{
		"p/api/.claude/rules/db/plain.md": migrate,
		"p/api/.claude/rules/scoped.md":   "---\npaths: '*.sql'\nbefore: Bash(migrate *)\n---\nText.\n",
		"p/old/.claude/rules/off.md":      migrate,
		"p/web/.claude/rules/late.md":     "Text.\n",
		"p/web/CLAUDE.md":                 migrate,
		"p/.claude/settings.json":         `{"claudeMdExcludes": ["**/old/**"]}`,
	}}).Place
	runGit(t, place.Launch, "add", "--all")
	memo := &cache.Memo{}
	long := "---\ndescription: " + strings.Repeat("word ", usualHeader) + "\nkeywords: 404\n---\nText.\n"
	for _, step := range []struct{ text, want string }{
		{text: "Text.\n", want: "plain.md scoped.md"},
		{text: long, want: "plain.md scoped.md late.md"},
	} {
		cases.WriteFiles(t, place.Launch, map[string]string{"web/.claude/rules/late.md": step.text})
		time.Sleep(30 * time.Millisecond) // Nothing is remembered of a file that has only just changed.
		for _, inHook := range []bool{false, true} {
			place.inHook = inHook
			project, _ := Load(place, Options{Memo: memo})
			call, _ := trigger.ParseCall("Bash(migrate up)", project.Launch, project.Home)
			got := namesOf(append(project.LoadsForCall(call), project.LoadsForPrompt("Fix the 404 page.")...))
			if got != step.want {
				t.Errorf("in the hook %v: got %q, want %q", inHook, got, step.want)
			}
		}
	}
}

func TestAStartFindsTheSameTriggersColdAndWarm(t *testing.T) {
	const commitRule = "---\npaths: '*.sql'\nbefore: Bash(git commit *)\n---\nText.\n"
	place := loadCase(t, cases.Case{Files: map[string]string{
		"p/.claude/rules/top.md":             commitRule,
		"p/api/.claude/rules/nested.md":      commitRule,
		"p/.claude/skills/save/SKILL.md":     commitSkill,
		"p/web/.claude/skills/ship/SKILL.md": commitSkill,
	}}).Place
	place.inHook = true
	memo := &cache.Memo{}
	for _, step := range []struct{ added, want string }{
		{added: ".claude", want: "top.md save:steps"},
		{added: "api", want: "top.md nested.md save:steps"},
		{added: "web", want: "top.md nested.md save:steps ship:steps"},
	} {
		runGit(t, place.Launch, "add", step.added)
		time.Sleep(30 * time.Millisecond) // Nothing is remembered of a file that has only just changed.
		for _, isCold := range []bool{true, false} {
			project, err := Load(place, Options{Memo: memo, Start: t.Context()})
			if got := namesOf(project.WithTriggers()); got != step.want || project.isSlow != isCold || err != nil {
				t.Errorf("cold %v: got %q, want %q; slow %v, error %v", isCold, got, step.want, project.isSlow, err)
			}
		}
		if later, _ := Load(place, Options{Memo: memo}); namesOf(later.WithTriggers()) != step.want {
			t.Errorf("a later event has %q, want %q", namesOf(later.WithTriggers()), step.want)
		}
	}
}

func TestAUsersRuleNamesItselfInAnyFolder(t *testing.T) {
	place := loadCase(t, cases.Case{Files: map[string]string{
		"home/work/rules/git.md": "---\npaths: .claude/rules/git.md\n---\nText.\n",
	}}).Place
	place.ConfigDir = filepath.Join(place.Home, "work")
	if project, _ := Load(place, Options{}); !project.Scoped[0].OnRequest() {
		t.Error("the rule counts as scoped to a file of the project")
	}
}

func TestTopic(t *testing.T) {
	for text, want := range map[string]string{
		"# Style for C#\r\n":                     "Style for C#",
		"## Closed ##\n":                         "Closed",
		"#hashtag\n":                             "",
		"---\ndescription: All of F#\n---\n# No": "All of F#",
	} {
		if got := Parse(text, tokens.New).Topic; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNodeModulesHoldsNoCommandsAndASkillReplacesABundledOne(t *testing.T) {
	project := loadCase(t, cases.Case{Files: map[string]string{
		"p/.claude/commands/a/node_modules/x/README.md": "Text.\n",
		"p/.claude/agents/node_modules/x.md":            "---\nname: x\ndescription: D\n---\n",
		"p/.claude/commands/code-review.md":             "Text.\n",
	}})
	skills := project.Skills()
	if len(skills) != 1 {
		t.Fatalf("found %d skills", len(skills))
	}
	if dropped := project.SkillListing(skills, Window200k).Dropped; len(dropped) > 0 {
		t.Error("the description is dropped, though the host's own code-review makes room for it")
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
