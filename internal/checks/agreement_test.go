package checks

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

// randomProject returns the files of a repository in which most checks find something now and then.
func randomProject(random *rand.Rand) map[string]string {
	passage := ""
	for i := range 8 {
		passage += fmt.Sprintf("Step %d of a release is to tag the commit and to wait for the build to finish.\n", i)
	}
	heads := []string{
		"", "---\npaths: [\"src/**\"]\n---\n", "---\npaths: [\"src/*.ts\"]\n---\n",
		"---\npaths:\n  - src/**\n  - **/*.ts\n---\n",
		"---\nbefore: [Bsah, Read]\n---\n",
		"---\nglobs: src/**\n---\n", "---\npaths: [\"./src/**\"]\n---\n", "---\npaths: **/*.ts\n---\n",
	}
	blocks := []string{
		"## Use", "Be brief.", "See `src/gone.ts`.", "See `src/a.ts` and [the notes](docs/lost.md).", "See `build/out.js`.",
		"@docs/missing.md", "@docs/guide.md", "@.claude/rules/a.md", "It ends.## Next", "```sh", "Use cents [→ cents].",
		"Use floats [→ floats].", "Deploy with care.", passage, strings.Repeat("Round once, at the end. ", 90),
		"- `.claude/rules/a.md`: src/**\n- `.claude/rules/b.md`: src/**\n- `.claude/rules/old.md`: old/**",
		"<!-- rulekeeper: allow stale-path because it is planned -->", "<!-- rulekeeper: allow budget-file -->",
	}
	files := map[string]string{
		".gitignore": "build/\n", "src/a.ts": "", "docs/decisions.md": "<!-- key: cents -->\n",
		"docs/guide.md": "A guide.\n",
	}
	for _, name := range []string{
		"CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.md", ".claude/rules/c.md", ".claude/rules/d.txt",
		"src/CLAUDE.md", "AGENTS.md", "lib/AGENTS.md", "api/Claude.md", ".claude/skills/s/SKILL.md", ".claude/agents/r.md",
	} {
		text := ""
		if strings.Contains(name, "rules/") {
			text = heads[random.IntN(len(heads))]
		} else if strings.HasPrefix(name, ".claude/") {
			text = strings.Repeat("\n", random.IntN(3)/2) + "---\nname: r\ndescription: It reviews.\nskills: [s]\n---\n"
		}
		for range 1 + random.IntN(4) {
			text += blocks[random.IntN(len(blocks))] + "\n\n"
		}
		files[name] = text
	}
	return files
}

// linesOn returns the findings on one file of the checks that the hook runs. The start's total is left out: it is
// reported on whichever selected file adds most to it.
func linesOn(path string, findings []diag.Finding) []string {
	var lines []string
	for _, finding := range findings {
		check, _ := All().Find(finding.Check)
		if finding.Path == path && check.RunsOnChange() && !check.AboutStart {
			lines = append(lines, finding.Text(filepath.Base))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestTheHookAndCheckAgreeOnAFile(t *testing.T) {
	settings := config.Default()
	settings.Budget.File = 400
	settings.Budget.Skill = 400
	settings.Guards.Topic = []config.Topic{{Rule: ".claude/rules/a.md", Keywords: []string{"deploy"}}}
	met := map[string]bool{}
	for seed := range uint64(30) {
		dir := cases.Dir(t, nil)
		files := randomProject(rand.New(rand.NewPCG(seed, 9)))
		cases.WriteFiles(t, dir, files)
		for _, args := range [][]string{{"-C", dir, "init", "-q"}, {"-C", dir, "add", "."}} {
			if out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
		runner := func(memo *cache.Memo) lint.Runner {
			project, err := rules.Load(rules.Place{Launch: dir}, rules.Options{Memo: memo})
			if err != nil {
				t.Fatal(err)
			}
			return On(project, settings)
		}
		whole, err := runner(nil).Run(t.Context(), lint.Options{Advice: true})
		if err != nil {
			t.Fatal(err)
		}
		memo := &cache.Memo{} // The hook starts from what it remembers of the events before.
		for name := range files {
			path := filepath.Join(dir, name)
			told, err := runner(memo).Changed(t.Context(), []string{path})
			if diff := cmp.Diff(linesOn(path, whole.Findings), linesOn(path, told)); err != nil || diff != "" {
				t.Errorf("seed %d, %s: %v (-check +hook)\n%s", seed, name, err, diff)
			}
			for _, finding := range told {
				met[finding.Check] = true
			}
		}
	}
	for _, id := range []string{
		"scope-ignored", "scope-never", "glob-unquoted", "scope-defeated", "scope-missing", "import-broken", "not-loaded",
		"double-load", "map-drift", "budget-file", "budget-skill", "stale-path", "heading-glued", "heading-duplicate",
		"fence-unclosed", "key-missing", "agent-preload", "topic", "suppression", "agents-off", "skill-header",
		"trigger-broken", "trigger-broad", "trigger-at-start",
	} {
		if !met[id] {
			t.Errorf("no project had a finding of %s", id)
		}
	}
}
