package rules_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/rulestest"
)

// These tests hold answers of the host that do not fit in a recording: bytes that are not UTF-8, large files,
// a folder named after the project's path, and the environment.

func TestEncodingsAndSizes(t *testing.T) {
	const scoped = "---\npaths: src\n---\nText.\n"
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	sized := func(size int) string { return strings.Repeat(" ", size-1) + "x" }
	c := cases.Case{
		Launch: "p",
		Files: map[string]string{
			"p/.claude/rules/latin1.md":     "---\nd: caf\xe9\npaths: src\n---\n\xff",
			"p/.claude/rules/utf16.md":      utf16(scoped),
			"p/.claude/rules/excluded.md":   "Text.\n",
			"p/.claude/settings.json":       utf16(`{"claudeMdExcludes": ["**/excluded.md"]}`),
			"p/.claude/rules/at-limit.md":   sized(rules.MaxFileSize),
			"p/.claude/rules/over-limit.md": sized(rules.MaxFileSize + 1),
		},
		Start: []string{"p/.claude/rules/at-limit.md", "p/.claude/rules/utf16.md"},
		Touch: map[string][]string{"p/src/a.ts": {"p/.claude/rules/latin1.md"}},
	}
	rulestest.Agree(t, c, c.LayOut(t))
}

func TestSettingsOfAnyDepthAreOnlyDropped(t *testing.T) {
	root := t.TempDir()
	cases.WriteFiles(t, root, map[string]string{".claude/settings.json": `{"a":` + strings.Repeat("[", 30<<20)})
	project, err := rules.Load(rules.Place{Launch: root}, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if files := project.Settings.Files; len(files) != 1 || files[0].Fault == "" {
		t.Errorf("got %+v", files)
	}
}

func TestWhatClaudeCodeIgnoresInTheUsersFolder(t *testing.T) {
	root := t.TempDir()
	copyFor := func(project string) string {
		return `[{"installPath": "` + root + `/copy", "projectPath": "` + root + project + `"}]`
	}
	cases.WriteFiles(t, root, map[string]string{
		"MEMORY.md":             "Not the auto-memory.\n",
		".claude/settings.json": `{"autoMemoryDirectory": "~/", "enabledPlugins": {"here@m": true, "other@m": true}}`,
		".claude/plugins/installed_plugins.json": `{"plugins": {"here@m": ` + copyFor("/p") + `, "other@m": ` +
			copyFor("/q") + `}}`,
	})
	place := rules.Place{Launch: filepath.Join(root, "p"), Home: root, ConfigDir: filepath.Join(root, ".claude")}
	project, _ := rules.Load(place, rules.Options{})
	if plugins := project.Settings.Plugins(); len(plugins) != 1 || plugins[0].Name != "here" {
		t.Errorf("the plugins are %+v", plugins)
	}
	if len(project.Start) > 0 {
		t.Errorf("%s loads", project.Start[0].Path)
	}
}

func TestAutoMemory(t *testing.T) {
	for _, test := range []struct {
		name, settings, disable string
		loads                   bool
	}{
		{"by default", `{}`, "", true},
		{"off in the settings", `{"autoMemoryEnabled": false}`, "", false},
		{"off in the environment", `{}`, "Yes", false},
		{"on in the environment", `{"autoMemoryEnabled": false}`, "0", true},
		{"off in the settings' environment", `{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}`, "0", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", test.disable)
			c := cases.Case{Launch: "p", Files: map[string]string{"p/.claude/settings.json": test.settings}}
			root := c.LayOut(t)
			dir := "home/.claude/projects/" + rules.Slug(filepath.Join(root, "p")) + "/memory/"
			cases.WriteFiles(t, root, map[string]string{
				dir + "MEMORY.md": "---\npaths: src\n---\nNeither scoped nor importing: @topic.md\n", dir + "topic.md": "Text.\n",
			})
			if test.loads {
				c.Start = []string{dir + "MEMORY.md"}
			}
			rulestest.Agree(t, c, root)
		})
	}
}

func TestExcludeWithManyBraces(t *testing.T) {
	globs := slices.Repeat([]string{"{*,*}"}, 200)
	c := cases.Case{Launch: "p", Start: []string{"p/CLAUDE.md"}, Files: map[string]string{
		"p/CLAUDE.md":             "Text.\n",
		"p/.claude/settings.json": `{"claudeMdExcludes": ["**/` + strings.Join(globs, "") + `x"]}`,
	}}
	rulestest.Agree(t, c, c.LayOut(t))
}
