package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/display"
	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/report"
)

func readReport(t *testing.T, box *hosttest.Sandbox, args ...string) report.Report {
	t.Helper()
	var built report.Report
	printed := box.Rulekeeper(append([]string{"report", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(printed), &built); err != nil {
		t.Fatal(err)
	}
	return built
}

func inventory(rows int) string {
	var table strings.Builder
	table.WriteString("| File | Covers |\n| --- | --- |\n")
	for i := range rows {
		fmt.Fprintf(&table, "| `tests/unit/case%d.test.ts` | the parser's handling of input number %d |\n", i, i)
	}
	return table.String() + "\n"
}

func advice(lines int) string {
	return strings.Repeat("Keep each change small, and say in its description what you left out and why.\n", lines) + "\n"
}

func about(folder string) string {
	return strings.Repeat("- In `"+folder+"/`, validate every input before you use it, as `"+
		folder+"/index.ts` does.\n", 12) + "\n"
}

// pasteSteps runs every step in a shell, in the order shown, and holds each to the saving that it promises.
func pasteSteps(t *testing.T, box *hosttest.Sandbox, args ...string) []report.Step {
	t.Helper()
	before := readReport(t, box, args...)
	const mapLine = 35
	const pointer = 60
	promised := before.Start.Tokens
	pointers := 0
	for i, step := range before.Steps {
		script := step.Command
		if strings.HasSuffix(script, " slim") {
			script += " --apply"
		}
		box.Output(box.Command("sh", "-c", `binary=$1; rulekeeper() { "$binary" "$@"; }; `+script, "sh", hosttest.Binary(t)))
		// Each rule that an earlier step has scoped adds a line to the map that slim writes, and a record leaves a pointer.
		if strings.Contains(step.Command, " move ") {
			pointers += pointer
		}
		promised -= step.Tokens
		if after := readReport(t, box, args...).Start.Tokens; after < promised || after > promised+pointers+i*mapLine {
			t.Errorf("%s\nshould leave %d tokens and leaves %d", step.Command, promised, after)
		}
	}
	return before.Steps
}

func TestSlimSavesWhatTheReportSays(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md":        "# P\n\n## Inventory\n\n" + inventory(200) + "## API\n\n" + about("src/api"),
		"src/api/index.ts": "export {};\n",
	})
	box.Commit()
	before := readReport(t, box)
	box.Rulekeeper("slim", "--apply")
	after := readReport(t, box)
	if after.Total >= before.Total || *before.Slimmed != (report.Slimmed{Total: after.Total, Task: after.Task.Tokens}) {
		t.Errorf("slim promises %+v, and the start is now %d and a task %d", before.Slimmed, after.Total, after.Task.Tokens)
	}
}

func TestStepsWorkWhenPasted(t *testing.T) {
	const ignored = "---\npaths:\n  - **/*.ts\n---\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  []string // a part of each step's command
	}{
		"a record and scoped sections in one file": {map[string]string{
			"CLAUDE.md": "# P\n\n" + advice(9) + "## Inventory\n\n" + inventory(200) + "## API\n\n" + about("src/api") +
				"## Jobs\n\n" + about("src/jobs") + "## Mail\n\n" + about("src/mail"),
		}, []string{" move CLAUDE.md", " slim"}},
		"ignored scopes with awkward names, beside a record": {map[string]string{
			".claude/rules/it's $mine 日本.md": ignored + advice(9),
			".claude/rules/b.md":             ignored + advice(5), "CLAUDE.md": "# P\n\n## Inventory\n\n" + inventory(200),
		}, []string{" move CLAUDE.md", "mine", " fix .claude/rules/b.md", " slim"}},
		"a source outside the repository": {map[string]string{
			"../home/.claude/CLAUDE.md": "# P\n\n## Inventory\n\n" + inventory(60),
		}, nil},
		"an ignored scope that an import defeats anyway": {map[string]string{
			"CLAUDE.md": "@.claude/rules/a.md\n", ".claude/rules/a.md": ignored + advice(9),
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, folder := range []string{"src/api", "src/jobs", "src/mail", "src/ui", "lib"} {
				c.files[folder+"/index.ts"] = "export {};\n"
			}
			box := hosttest.New(t, c.files)
			box.Launch = box.Home // so that the steps must name the folder
			steps := pasteSteps(t, box, box.Project)
			if len(steps) != len(c.want) {
				t.Fatalf("got the steps %v, want %q", steps, c.want)
			}
			for i, want := range c.want {
				if !strings.Contains(steps[i].Command, want) {
					t.Errorf("step %d is %s, want %q in it", i+1, steps[i].Command, want)
				}
			}
		})
	}
}

func TestStepsAreTheCommandsOfCheck(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md":                "# P\n\n## API\n\n" + about("src/api"),
		".claude/rules/ui.md":      "---\nglobs: src/**\n---\n" + advice(9),
		".claude/rules/push.md":    "---\nbefore: Bash(git push *)\n---\n" + advice(5),
		".claude/rules/testing.md": "# Testing\n\n" + advice(3) + "## Inventory\n\n" + inventory(200),
		".claude/rulekeeper.yaml":  "budget: {start: 1000}\n",
		"src/api/index.ts":         "export {};\n",
	})
	box.Launch = box.Home
	printed, _ := box.Command(hosttest.Binary(t), "-C", box.Project, "check").Output() // It fails on its findings.
	var named, steps []string
	for _, match := range regexp.MustCompile(`Run: (.*) \[`).FindAllStringSubmatch(string(printed), -1) {
		named = append(named, match[1])
	}
	for _, step := range pasteSteps(t, box, box.Project) {
		steps = append(steps, step.Command)
	}
	slices.Sort(named)
	slices.Sort(steps)
	if len(steps) != 4 || !slices.Equal(named, steps) {
		t.Errorf("check names %q, and report %q", named, steps)
	}
}

func TestStepsOfTheExampleWorkWhenPasted(t *testing.T) {
	box := hosttest.New(t, nil)
	if err := os.CopyFS(box.Project, os.DirFS(filepath.Join(cases.Checkout(t), "examples", "project"))); err != nil {
		t.Fatal(err)
	}
	if steps := pasteSteps(t, box); len(steps) != 2 {
		t.Errorf("got %v, want fix and slim", steps)
	}
}

func TestAStartThatCannotFitNamesItsTableFirst(t *testing.T) {
	files := map[string]string{
		".claude/rules/testing.md": "# Testing\n\n## How to test\n\n" + advice(1150) +
			"## Test inventory\n\n" + inventory(4400),
	}
	for i := range 6 {
		files[fmt.Sprintf(".claude/rules/area%d.md", i)] = "# Area\n\n## Habits\n\n" + advice(2100)
	}
	box := hosttest.New(t, files)
	built := readReport(t, box)
	share := built.Sections[0].Tokens * 100 / built.Start.Files[0].Tokens
	if built.Start.Tokens/20_000 != 455_000/20_000 || share < 82 || share > 86 {
		t.Fatalf("the fixture has %d tokens, and its table is %d%% of its rule", built.Start.Tokens, share)
	}
	if built.Windows[0].Fits || !built.Windows[1].Fits {
		t.Errorf("got the windows %v", built.Windows)
	}
	text := box.Rulekeeper("report")
	_, sections, _ := strings.Cut(text, "largest sections\n")
	first, _, _ := strings.Cut(sections, "\n")
	if !strings.Contains(text, "cannot fit a 200k window") || !strings.Contains(first, "Test inventory") {
		t.Errorf("got\n%s", text)
	}
	if steps := pasteSteps(t, box); len(steps) != 2 || steps[0].Tokens < built.Sections[0].Tokens*9/10 {
		t.Errorf("got the steps %v", steps)
	}
}

func TestSectionsDivideAFileWithoutOverlap(t *testing.T) {
	box := hosttest.New(t, map[string]string{
		"CLAUDE.md": "# Title\n\n" + advice(2) + "## Whole\n\n" + advice(2) + "### Inner\n\n" + advice(2) +
			"## Opened\n\n" + advice(1) + "### Inventory\n\n" + inventory(40) + "### Rules\n\n" + advice(3),
		".claude/rules/chain.md":  "# Chain\n\n## Only\n\n" + advice(5),
		".claude/rules/single.md": "# Single\n\n" + advice(9),
	})
	var got []string
	for _, section := range readReport(t, box).Sections {
		got = append(got, section.Heading)
	}
	if want := "Inventory Only Whole Rules Title Opened"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestManyRulesWithLongNamesFitOneScreen(t *testing.T) {
	files := map[string]string{}
	for i := range 150 {
		name := fmt.Sprintf(".claude/rules/%s%s%d.md",
			strings.Repeat("a-long-folder/", i%7), strings.Repeat("日本語の規則", i%9), i)
		files[name] = "# T\n\n## " + strings.Repeat("見出し\x1b[31m", 20) + "\n\n" + advice(i+1) + "## More\n\nText.\n"
		if i%2 == 0 {
			files[name] = "---\npaths: [\"" + strings.Repeat("深い/", 30) + "**\"]\n---\n" + files[name]
		}
	}
	box := hosttest.New(t, files)
	lines := strings.Split(box.Rulekeeper("report"), "\n")
	for _, line := range lines {
		if display.Cells(line) > 80 || strings.Contains(line, "\x1b") {
			t.Errorf("too wide, or not plain text: %q", line)
		}
	}
	if len(lines) > 40 {
		t.Errorf("%d lines", len(lines))
	}
	all := box.Rulekeeper("report", "--all")
	for name := range files {
		if !strings.Contains(all, name) {
			t.Errorf("--all leaves out %s", name)
		}
	}
}
