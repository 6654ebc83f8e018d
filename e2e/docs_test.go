package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/tokens"
)

func eachPage(t *testing.T, test func(t *testing.T, path, page string)) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(cases.Checkout(t), "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(cases.Checkout(t), "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			page, err := os.ReadFile(path)
			must(t, err)
			test(t, path, string(page))
		})
	}
}

// exampleCopy commits a copy of an example. A start counts the path of each file, so that always costs the same.
func exampleCopy(t *testing.T, name string) *hosttest.Sandbox {
	t.Helper()
	const pathTokens = 20
	scratch, err := os.MkdirTemp("/tmp", "") // The name of a test's own folder is too long.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(scratch)) })
	root, err := filepath.EvalSymlinks(scratch)
	must(t, err)
	for root += "/a"; tokens.New.Count(root+"/p") != pathTokens; root += "a" {
		if len(root) > 200 {
			t.Fatalf("no folder in %s has a path of %d tokens", scratch, pathTokens)
		}
	}
	box := hosttest.Open(t, root)
	must(t, os.MkdirAll(box.Home, 0o755))
	must(t, os.CopyFS(box.Project, os.DirFS(filepath.Join(cases.Checkout(t), "examples", name))))
	box.Output(box.Command("git", "init", "-q"))
	box.Commit()
	return box
}

// TestDocExamples runs each page's console blocks, in order, in a copy of examples/project. After a line
// <!-- example: NAME --> they run in a fresh copy of examples/NAME. UPDATE_DOCS=1 rewrites them.
func TestDocExamples(t *testing.T) {
	block := regexp.MustCompile("(?s)```console\n.*?\n```|<!-- example: [a-z-]+ -->")
	eachPage(t, func(t *testing.T, path, page string) {
		box := exampleCopy(t, "project")
		current := block.ReplaceAllStringFunc(page, func(example string) string {
			if name, ok := strings.CutPrefix(example, "<!-- example: "); ok {
				box = exampleCopy(t, strings.TrimSuffix(name, " -->"))
				return example
			}
			ran := "```console\n"
			for line := range strings.Lines(example) {
				if typed, ok := strings.CutPrefix(line, "$ "); ok {
					command := box.Command("sh", "-c", `PATH="$0:$PATH"; `+typed, filepath.Dir(hosttest.Binary(t)))
					output, _ := command.CombinedOutput() // a finding's status is part of the example
					ran += line + string(output)
				}
			}
			return ran + "```"
		})
		if os.Getenv("UPDATE_DOCS") != "" {
			must(t, os.WriteFile(path, []byte(current), 0o644))
		} else if diff := cmp.Diff(page, current); diff != "" {
			t.Errorf("an example is out of date (-page +real):\n%s", diff)
		}
	})
}

func TestDocLinks(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	eachPage(t, func(t *testing.T, path, page string) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), found[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestEveryCommandIsDocumented(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(cases.Checkout(t), "docs", "commands.md"))
	must(t, err)
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).
		FindAllStringSubmatch(hosttest.New(t, nil).Rulekeeper("--help"), -1)
	if len(commands) < 10 {
		t.Fatalf("found only %v in the help", commands)
	}
	for _, command := range commands {
		if !strings.Contains(string(page), "| `"+command[1]) {
			t.Errorf("docs/commands.md has no row for %s", command[1])
		}
	}
}

func TestEveryJSONFieldIsDocumented(t *testing.T) {
	page := fileText(t, cases.Checkout(t), "docs", "json.md")
	box := exampleCopy(t, "project")
	box.Rulekeeper("install")
	for _, line := range []string{
		"report", "report --since HEAD", "explain src .claude/rules/api.md", "history", "usage", "doctor", "check",
		"verify --claude ./none", "baseline --dry-run", "fix --dry-run", "map", "map --write --dry-run",
	} {
		// A finding's status does not matter here.
		output, _ := box.Command(hosttest.Binary(t), strings.Fields(line+" --format json")...).Output()
		fields := regexp.MustCompile(`(?m)^ +"(\w+)": `).FindAllSubmatch(output, -1)
		if len(fields) == 0 {
			t.Errorf("%s printed no JSON: %s", line, output)
		}
		for _, field := range fields {
			if !strings.Contains(page, "`"+string(field[1])+"`") {
				t.Errorf("docs/json.md lacks %s, which %s prints", field[1], line)
			}
		}
	}
}

// The messages in docs/hooks.md are compared with a real conversation, so the README may show only those.
func TestReadmeShowsRealMessages(t *testing.T) {
	readme := fileText(t, cases.Checkout(t), "README.md")
	blocks := regexp.MustCompile("(?s)```text (user|model)\n.*?\n```").FindAllString(readme, -1)
	if len(blocks) < 2 {
		t.Fatal("the README should show a warning and a hold")
	}
	for _, block := range blocks {
		if !strings.Contains(fileText(t, cases.Checkout(t), "docs", "hooks.md"), block) {
			t.Errorf("docs/hooks.md does not show this:\n%s", block)
		}
	}
}
