package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

const (
	largest = "modu-ai/moai-adk"

	// Every project gets this rule and this file, for the events to be about.
	rulePath    = ".claude/rules/orders.md"
	coveredPath = "orders/list.ts"
)

// ruleText is about 5 KB of headings, lists, code and a table.
func ruleText(folder string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "---\npaths:\n  - \"%s/**/*.{ts,tsx}\"\n---\n# Working in %s\n", folder, folder)
	for i := range 10 {
		fmt.Fprintf(&text, `
## Topic %d

Keep each handler small, and return a typed **error** rather than throwing one.
Call `+"`validate()`"+` before any write.

- Name a test for the behaviour that it shows, not for the function that it calls.
- Read settings once at start-up and pass them down as plain values.
- Log at the boundary only, with the request's id and without its body.

| Case | Answer |
| --- | --- |
| Missing record | 404 with an empty body |

`+"```ts\nexport const limit = %d;\n```\n", i, i)
	}
	return text.String()
}

func sharedProjects(b *testing.B) []cases.Case {
	b.Helper()
	return cases.Load(b, cases.Shared(b, "host", "projects.jsonl.gz"))
}

// eachProject runs a benchmark on ten rules, on the largest shared project and on ten times its rules and files.
func eachProject(b *testing.B, run func(*testing.B, *hosttest.Sandbox)) {
	b.Helper()
	b.Run("small", func(b *testing.B) {
		small := cases.Case{Files: map[string]string{"p/CLAUDE.md": "# Shop\n\nRun the tests before you commit.\n"}}
		for i := range 9 {
			small.Files[fmt.Sprintf("p/.claude/rules/area%d.md", i)] = ruleText(fmt.Sprint("area", i))
			small.Tree = append(small.Tree, fmt.Sprintf("p/area%d/index.ts", i))
		}
		run(b, prepare(b, small))
	})
	for _, size := range []struct {
		name   string
		copies int
	}{{"large", 1}, {"huge", 10}} {
		b.Run(size.name, func(b *testing.B) {
			projects := sharedProjects(b)
			at := slices.IndexFunc(projects, func(c cases.Case) bool { return c.Name == largest })
			run(b, prepare(b, multiplied(projects[at], size.copies)))
		})
	}
}

func multiplied(project cases.Case, copies int) cases.Case {
	files, tree := maps.Clone(project.Files), project.Tree
	for i := 1; i < copies; i++ {
		for path, text := range files {
			if name, ok := strings.CutPrefix(path, "p/.claude/rules/"); ok {
				project.Files[fmt.Sprintf("p/.claude/rules/copy%d/%s", i, name)] = text
			}
		}
		for _, path := range tree {
			project.Tree = append(project.Tree, fmt.Sprintf("p/copy%d/%s", i, path[len("p/"):]))
		}
	}
	return project
}

func prepare(b *testing.B, project cases.Case) *hosttest.Sandbox {
	b.Helper()
	box := hosttest.Open(b, project.LayOut(b))
	box.WriteFiles(map[string]string{rulePath: ruleText("orders"), coveredPath: "export {};\n"})
	commit(b, box)
	return box
}

// commit tracks every file, as in the project's own repository, whatever its .gitignore says.
func commit(b *testing.B, box *hosttest.Sandbox) {
	b.Helper()
	box.Output(box.Command("git", "config", "gc.auto", "0")) // it would go on in the background
	box.Output(box.Command("git", "add", "--all", "--force"))
	box.Commit()
	hosttest.Binary(b)
	time.Sleep(settle)
}
