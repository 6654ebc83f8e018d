package e2e

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
)

func TestFixScopesRulesAsMeant(t *testing.T) {
	for _, test := range []struct {
		recording string
		meant     map[string]string // for each path, the repaired rules that must load with it; no other repaired rule may
		left      string            // the rules with more than one reading
	}{
		{"frontmatter", map[string]string{
			"p/src/a.ts": "applyTo backslash backslash-dq blank-first block-lit comment-first cr desc-quote dots " +
				"flow-brace flow-plain flow-star flow-star2 four globs list-at list-bang-plain list-brace-lead list-brace-mid " +
				"list-bracket-lead list-comment list-mixed-star list-plain list-star list-star1 map nested-meta nospace " +
				"path-singular paths-capital scalar-brace scalar-csv scalar-csv-qq scalar-plain scalar-space scalar-star " +
				"scalar-star-crlf scalar-star-csv smart star-bullets title-first unclosed",
			"p/lib/c.py": "block-lit flow-plain flow-star2 list-brace-lead list-mixed-star scalar-brace scalar-csv " +
				"scalar-csv-qq scalar-space scalar-star-csv",
		}, "dash-in-desc dup empty-list empty-str list-bang-plain list-bang-q null"},
		{"patterns", map[string]string{
			"p/src/a.ts": "g08 g37 g40", "p/src/2.ts": "g08 g37 g41", "p/app/[id]/page.tsx": "g15",
			"p/app/i/page.tsx": "", "p/#x/a.ts": "g31",
		}, "g22 g23 g24 g26 g28 g32 g33 g38"},
	} {
		t.Run(test.recording, func(t *testing.T) {
			t.Parallel()
			recorded := cases.Load(t, filepath.Join(cases.Checkout(t), "internal", "rules", "testdata", "cases.jsonl"))
			c := recorded[slices.IndexFunc(recorded, func(c cases.Case) bool { return c.Name == test.recording })]
			root := c.LayOut(t)
			box := hosttest.Open(t, root)
			box.WriteFiles(map[string]string{"app/[id]/page.tsx": ""})

			first := runFix(t, box)
			fixed := ruleNames(first.Get("fixed.#.path").Array())
			if left := ruleNames(first.Get("findings.#.path").Array()); !slices.Equal(left, strings.Fields(test.left)) {
				t.Errorf("fix left %s", left)
			}
			if diff := runFix(t, box).Get("diff").String(); diff != "" {
				t.Errorf("a second fix changed:\n%s", diff)
			}
			repaired := func(loaded []string) []string {
				return slices.DeleteFunc(slices.Clone(fixed), func(name string) bool {
					return !slices.Contains(loaded, "p/.claude/rules/"+name+".md")
				})
			}
			var paths []string
			for path := range test.meant {
				paths = append(paths, path)
			}
			start, added := hosttest.Observe(t, hosttest.Current, root, c.Launch, paths)
			if still := repaired(start); len(still) > 0 {
				t.Errorf("these still load at start: %s", still)
			}
			for path, want := range test.meant {
				if got := repaired(added[path]); !slices.Equal(got, strings.Fields(want)) {
					t.Errorf("%s loads %s, want %s", path, got, want)
				}
			}
		})
	}
}

func runFix(t *testing.T, box *hosttest.Sandbox) gjson.Result {
	t.Helper()
	out, err := box.Command(hosttest.Binary(t), "fix", "--format", "json").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		t.Fatalf("fix must exit with 1 when it leaves faults: %v\n%s", err, out)
	}
	return gjson.ParseBytes(out)
}

func ruleNames(paths []gjson.Result) []string {
	var names []string
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path.String()), ".md"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
