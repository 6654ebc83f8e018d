package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/rules"
)

func loadSkills(t *testing.T, box *hosttest.Sandbox) (*rules.Project, []*rules.Skill) {
	t.Helper()
	place := rules.Place{Launch: box.Launch, Home: box.Home, ConfigDir: box.ConfigDir()}
	project, err := rules.Load(place, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return project, project.Skills()
}

// ownLines returns the listed entries whose names start with x, as all in these tests do and none of the host's own.
func ownLines(sent string) []string {
	return slices.DeleteFunc(strings.Split(sent, "\n"), func(line string) bool { return !strings.HasPrefix(line, "- x") })
}

func withHeader(header, body string) string { return "---\n" + header + "\n---\n" + body + "\n" }

func TestSkillsAndAgentsAreListedAsModelled(t *testing.T) {
	files := map[string]string{}
	for name, header := range map[string]string{
		"plain": "description: Plain", "alias": "name: other\ndescription: D", "spaced": "name: Two Words\ndescription: D",
		"taken": "name: xplain\ndescription: D", "bare": "model: inherit",
		"number": "description: 12", "list": "description: [a, b]",
		"when": "description: D\nwhen_to_use: <now>", "lines": "description: |\n  one\n\n  two",
		"long": "description: " + strings.Repeat("長<", 400),
		"off":  "description: D\ndisable-model-invocation: yes", "on": "description: D\ndisable-model-invocation: false",
		"paths": "description: D\npaths: src/**", "everywhere": "description: D\npaths: \"**\"",
		"group/deep": "description: D", "same": "description: Project",
	} {
		files["app/.claude/skills/x"+name+"/SKILL.md"] = withHeader(header, "## "+strings.Repeat("Title ", 30))
	}
	for name, header := range map[string]string{
		"plain": "description: Loses to the skill", "a/b/c": "description: D", "named": "name: ignored\ndescription: D",
		"cpaths": "description: D\npaths: src/**", "folder/SKILL": "description: D",
		"folder/beside": "description: D", "empty": "model: inherit",
	} {
		files["app/.claude/commands/x"+name+".md"] = withHeader(header, "")
	}
	for name, header := range map[string]string{
		"all": "", "star": "tools: Read, *", "some": "tools: Read Grep, Bash(git a, b)",
		"except": "disallowedTools: [Write, Edit]",
		"none":   "tools: Read\ndisallowedTools: Read", "memory": "tools: Grep\nmemory: local", "twin": "", "a:b": "",
	} {
		files["app/.claude/agents/deep/"+strings.ReplaceAll(name, ":",
			"")+".md"] = withHeader("name: x"+name+"\ndescription: A <b>\n"+header, "Prompt.")
	}
	files["app/.claude/agents/mute.md"] = withHeader("name: xmute", "No description.")
	files["app/.claude/skills/xhuge/SKILL.md"] = strings.Repeat("a ", 500_001)
	files[".claude/skills/xabove/SKILL.md"] = "#Not a heading\n"
	files[".claude/skills/xplain/SKILL.md"] = "Loses to the nearer one.\n"
	files["../.claude/skills/xoutside/SKILL.md"] = "Above the repository.\n"
	files["../home/.claude/skills/xsame/SKILL.md"] = "The user's skill wins.\n"
	files["../home/.claude/agents/twin.md"] = withHeader("name: xtwin\ndescription: The user's agent loses", "Prompt.")
	box := hosttest.New(t, files)
	box.Launch = box.Path("app")

	project, skills := loadSkills(t, box)
	modelled := slices.Concat(slices.Sorted(slices.Values(project.AgentListing(skills).Lines)),
		project.SkillListing(skills, rules.Window1M).Lines)
	if diff := cmp.Diff(ownLines(box.Run(hosttest.Current, hosttest.Script{}).Main[0].Text), modelled); diff != "" {
		t.Errorf("-host +rulekeeper:\n%s", diff)
	}
}

func TestTheSkillListIsCappedAsModelled(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf(".claude/skills/x%02d/SKILL.md", i)] = withHeader("description: "+strings.Repeat("a", 1000),
			"Body.")
	}
	box := hosttest.New(t, files)
	project, skills := loadSkills(t, box)
	windows := map[int][]string{rules.Window1M: nil, rules.Window200k: {"CLAUDE_CODE_DISABLE_1M_CONTEXT=1"}}
	for window, env := range windows {
		listing := project.SkillListing(skills, window)
		sent := box.Run(hosttest.Current, hosttest.Script{Env: env}).Main[0].Text
		if diff := cmp.Diff(ownLines(sent), listing.Lines); diff != "" || len(listing.Dropped) == 0 {
			t.Errorf("with a window of %d (-host +rulekeeper):\n%s", window, diff)
		}
	}
}

func TestAnAgentStartsAsModelled(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md":                           "START-FILE\n",
		".claude/agent-memory/full/MEMORY.md": "AGENT-MEMORY\n",

		".claude/skills/xa/SKILL.md":   withHeader("name: alias\ndescription: D", "BODY-xa"),
		".claude/skills/xoff/SKILL.md": withHeader("description: D\ndisable-model-invocation: true", "BODY-xoff"),
		".claude/commands/xc.md":       withHeader("description: D", "BODY-xc"),

		".claude/agents/full.md": withHeader("name: full\ndescription: D\nskills: alias, xoff xc\nmemory: project",
			"BODY-full"),
		".claude/agents/lean.md": withHeader("name: lean\ndescription: D\ntools: Read\nomitClaudeMd: true", "BODY-lean"),
	})
	project, skills := loadSkills(t, box)
	for _, name := range []string{"full", "lean"} {
		agent := skills[slices.IndexFunc(skills, func(skill *rules.Skill) bool { return skill.Name == name })]
		modelled := map[string]bool{"START-FILE": !agent.OmitsStart, "- xc: D": agent.UsesSkills,
			"AGENT-MEMORY": project.AgentMemory(agent) > 0}
		for _, skill := range skills {
			modelled["BODY-"+skill.Name] = skill == agent || slices.Contains(agent.Preloaded(skills), skill)
		}
		turns := []hosttest.Turn{hosttest.Do(hosttest.Agent(name))}
		sent := box.Run(hosttest.Current, hosttest.Script{Turns: turns}).Sub[0].Text
		for text, want := range modelled {
			if strings.Contains(sent, text) != want {
				t.Errorf("%s: the model says %v for %q, and the host the opposite", name, want, text)
			}
		}
	}
}
