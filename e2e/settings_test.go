package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/rules"
)

// agreeOnStart runs the host in a sandbox, and compares its start files with the model's for a user's folder.
func agreeOnStart(t *testing.T, box *hosttest.Sandbox, configDir string, env ...string) {
	t.Helper()
	env = append(env, "HOME="+box.Home, "CLAUDE_CONFIG_DIR="+configDir)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	place, err := rules.Locate(box.Launch)
	must(t, err)
	place.Managed = ""
	project, err := rules.Load(place, rules.Options{})
	must(t, err)
	root := filepath.Dir(box.Home)
	modelled := []string{}
	for _, file := range project.Start {
		name, _ := fsys.Within(root, file.Path)
		modelled = append(modelled, name)
	}
	slices.Sort(modelled)
	sent := box.Run(hosttest.Current, hosttest.Script{Env: env}).Main[0].Text
	if diff := cmp.Diff(hosttest.Loaded(sent, root), modelled); diff != "" || len(modelled) == 0 {
		t.Errorf("launched in %s (-host +rulekeeper):\n%s", box.Launch, diff)
	}
}

func TestAnotherProfileLoadsAsModelled(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"../home/.claude/CLAUDE.md":                     "The other profile.\n",
		"../home/.claude/AGENTS.md":                     "The other profile's agents.\n",
		"../home/.claude/rules/r.md":                    "The other profile's rule.\n",
		"../home/second/CLAUDE.md":                      "This profile.\n",
		"../home/second/projects/work/memory/MEMORY.md": "Remembered.\n",
		"../home/code/AGENTS.md":                        "The project.\n",
	})
	for _, launch := range []string{filepath.Join(box.Home, "code"), box.Home} {
		box.Launch = launch
		agreeOnStart(t, box, filepath.Join(box.Home, "second"), "CLAUDE_CODE_PROJECT_DIR_NAME=work")
	}
}

func TestAnotherProfileInALinkedHomeFolderLoadsAsModelled(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"../home/.claude/CLAUDE.md": "The other profile.\n",
		"../home/code/CLAUDE.md":    "The project.\n",
	})
	box.Launch = filepath.Join(box.Home, "code")
	must(t, os.Symlink(box.Home, box.Home+"-link"))
	box.Home += "-link"
	agreeOnStart(t, box, filepath.Join(box.Home, "second"))
}

func TestAPermissionRuleHasNoBracesAndNoCommas(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		".claude/settings.json": `{"permissions": {"deny": ["Read({a,b}.md)", "Read(c.md,d.md)", "Read(e/**)"]}}`,
		"CLAUDE.md":             "@a.md @d.md @x/e/f.md\n",
		"a.md":                  "A.\n",
		"d.md":                  "D.\n",
		"x/e/f.md":              "F.\n",
	})
	agreeOnStart(t, box, box.ConfigDir())
}

func TestAWorktreeWithoutSkillsGetsThoseOfTheMainCheckout(t *testing.T) {
	box := hosttest.New(t, map[string]string{".claude/commands/xshared.md": "Committed.\n"})
	box.Commit()
	box.Output(box.Command("git", "worktree", "add", "--quiet", "../tree"))
	box.WriteFiles(map[string]string{
		".claude/commands/xnew.md":      "Not committed.\n",
		".claude/skills/xmain/SKILL.md": "Not committed.\n",
		".claude/agents/agent.md":       withHeader("name: xagent\ndescription: D", "Prompt."),

		"../home/.claude/settings.json": `{"permissions": {"deny": ["Agent"]}}`,
	})
	box.Launch = box.Path("../tree")
	project, skills := loadSkills(t, box)
	modelled := slices.Concat(project.AgentListing(skills).Lines, project.SkillListing(skills, rules.Window1M).Lines)
	sent := box.Run(hosttest.Current, hosttest.Script{}).Main[0].Text
	if diff := cmp.Diff(ownLines(sent), modelled); diff != "" || len(modelled) != 2 {
		t.Errorf("%q, -host +rulekeeper:\n%s", modelled, diff)
	}
}

func TestAWorktreeOfABareRepositoryLoadsAsModelled(t *testing.T) {
	box := hosttest.New(t, map[string]string{"CLAUDE.md": "The worktree's.\n"})
	box.Commit()
	box.Output(box.Command("git", "clone", "--quiet", "--bare", ".", "../bare.git"))
	box.Output(box.Command("git", "-C", "../bare.git", "worktree", "add", "--quiet", "tree"))
	box.WriteFiles(map[string]string{
		"../bare.git/CLAUDE.md":       "Above it.\n",
		"../bare.git/CLAUDE.local.md": "Local.\n",

		"../home/.claude/projects/" + rules.Slug(box.Path("../bare.git")) + "/memory/MEMORY.md": "Remembered.\n",
	})
	box.Launch = box.Path("../bare.git/tree")
	agreeOnStart(t, box, box.ConfigDir())
}

// The hook's map names the scoped rules that the model has, and so shows what it took from the host's command line.
func TestTheHookFollowsTheHostsCommandLine(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		".claude/rules/team.md":         withHeader("paths: src/**", "Team."),
		"../home/.claude/rules/mine.md": withHeader("paths: src/**", "Mine."),
	})
	box.Rulekeeper("install")
	for want, args := range map[string][]string{
		"mine.md team.md": nil,
		"mine.md":         {"--setting-sources", "user,local"},
		"team.md":         {`--settings={"claudeMdExcludes": ["**/mine.md"]}`},
	} {
		sent := box.Run(hosttest.Current, hosttest.Script{Args: args}).Main[0].Text
		named := regexp.MustCompile(`(mine|team)\.md`).FindAllString(sent, -1)
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(named))), " "); got != want {
			t.Errorf("with %q the model is told of %q, want %q", args, got, want)
		}
	}
}

func TestPluginsAndOverridesAreListedAsModelled(t *testing.T) {
	described := withHeader("description: "+strings.Repeat("word ", 10), "Body.")
	files := map[string]string{
		".claude/settings.json": `{"skillListingMaxDescChars": 30, "permissions": {"deny": ["Agent(xdenied)"]},
			"skillOverrides": {"xoff": "off", "xname": "name-only", "xback": "off", "xk:plain": "off"}}`,
		".claude/settings.local.json": `{"skillOverrides": {"xback": "on"}, "enabledPlugins": {"xnot@m": false}}`,
		"../home/.claude/settings.json": `{"enabledPlugins":
			{"xz@m": true, "xk@m": true, "xo@m": true, "xone@m": true, "xnot@m": true, "xgone@m": true}}`,
		".claude/agents/denied.md": withHeader("name: xdenied\ndescription: D", "Prompt."),

		"../market/.claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "t"}, "plugins": [
			{"name": "xk", "source": "./k"}, {"name": "xz", "source": "./z"}, {"name": "xone", "source": "./one"},
			{"name": "xnot", "source": "./not"},
			{"name": "xo", "source": "./", "strict": false, "skills": ["./skills/named"]}]}`,
		"../market/z/.claude-plugin/plugin.json": `{"name": "xzed", "skills": ["./more", "./single"],
			"commands": ["./some/a.md"], "agents": ["./some/agent.md"]}`,
		"../market/k/skills/alias/SKILL.md": withHeader("name: other\ndescription: D\npaths: src/**", "Body."),
		"../market/k/skills/mute/SKILL.md":  "# No description\n",
		"../market/k/agents/deep/file.md":   withHeader("name: named\ndescription: D\ntools: Read", "Prompt."),
		"../market/k/agents/bare.md":        "Prompt.\n",
	}
	for name := range strings.FieldsSeq(`k/skills/plain/SKILL k/commands/sub/c z/skills/usual/SKILL z/more/m/SKILL
		z/single/SKILL z/some/a z/some/agent z/commands/replaced skills/named/SKILL skills/unnamed/SKILL one/SKILL
		not/skills/n/SKILL ../p/.claude/skills/xoff/SKILL ../p/.claude/skills/xname/SKILL ../p/.claude/commands/xback`) {
		files["../market/"+name+".md"] = described
	}
	box := hosttest.New(t, files)
	market := box.Path("../market")
	box.WriteFiles(map[string]string{"../home/.claude/plugins/known_marketplaces.json": `{"m": {"installLocation": "` +
		market + `", "lastUpdated": "2026-01-01T00:00:00Z", "source": {"source": "directory", "path": "` + market + `"}}}`})

	project, skills := loadSkills(t, box)
	agents := slices.Sorted(slices.Values(project.AgentListing(skills).Lines))
	modelled := slices.Concat(agents, project.SkillListing(skills, rules.Window1M).Lines)
	sent := box.Run(hosttest.Current, hosttest.Script{}).Main[0].Text
	if diff := cmp.Diff(ownLines(sent), modelled); diff != "" || len(modelled) < 12 {
		t.Errorf("-host +rulekeeper:\n%s", diff)
	}
}

func TestFramesAndStylesCostWhatTheHostSends(t *testing.T) {
	box := hosttest.New(t, nil)
	project, _ := loadSkills(t, box)
	cost := func() int { return project.Tokenizer.Count(box.Run(hosttest.Current, hosttest.Script{}).Main[0].Text) }
	bare := cost()
	files := map[string]string{
		"../home/.claude/output-styles/own.md": withHeader("name: Teach", "The user's loses."),
		".claude/output-styles/team.md":        withHeader("name: Teach", strings.Repeat("Explain each choice. ", 60)),

		"../home/.claude/projects/" + rules.Slug(box.Project) + "/memory/MEMORY.md": strings.Repeat("- A fact.\n", 40),
	}
	for name := range strings.FieldsSeq("api billing ui tests deploy style") {
		files[".claude/rules/"+name+".md"] = "Keep " + name + " simple.\n"
	}
	box.WriteFiles(files)
	box.Commit()
	bare += project.Tokenizer.Count("1234567 Add the project")
	for style := range strings.FieldsSeq("Teach Learning") {
		settings := `{"language": "polish", "outputStyle": "` + style + `"}`
		box.WriteFiles(map[string]string{"../home/.claude/settings.json": settings})
		project, _ = loadSkills(t, box)
		modelled := project.StartTokens() + project.Frames() + project.OutputStyle().Tokens
		if sent := cost() - bare; 100*modelled < 97*sent || 100*modelled > 103*sent {
			t.Errorf("with the style %s the host sends %d tokens more, and the model says %d", style, sent, modelled)
		}
	}
}

func TestAgentsHaveTheAbilitiesModelled(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md":                 "START-FILE\n",
		".claude/agents/explore.md": withHeader("name: Explore\ndescription: D\ntools: Write", "Prompt."),
	})
	project, _ := loadSkills(t, box)
	for name := range strings.FieldsSeq("Explore Plan general-purpose") {
		script := hosttest.Script{
			Turns:    []hosttest.Turn{hosttest.Do(hosttest.Agent(name))},
			SubTurns: []hosttest.Turn{hosttest.Do(hosttest.Read(box.Path(".claude/agents/explore.md")))},
		}
		sent := box.Run(hosttest.Current, script).Sub[1].Text
		agent := project.Agent(name)
		hasRead := strings.Contains(sent, "tools: Write")
		if agent.OmitsStart == strings.Contains(sent, "START-FILE") || agent.CanRead != hasRead {
			t.Errorf("the host does not agree that %s has %+v", name, agent)
		}
	}
}
