package plan

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/workspace"
)

var filler = strings.Repeat("Keep each function small and give it a name that says what it returns.\n", 6)

func propose(t *testing.T, name, text string) *Plan {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{name: text}
	for file := range strings.FieldsSeq("src/api/users.ts src/api/loans.ts src/web/List.tsx app/[id]/page.tsx db/a.sql src/db/pool.ts jobs/a.py scripts/check.js docs/guide.md .github/workflows/ci.yml") {
		files[file] = ""
	}
	cases.WriteFiles(t, root, files)
	project, err := workspace.Open(rules.Place{Launch: root}, "")
	if err != nil {
		t.Fatal(err)
	}
	source, err := slim.Open(project, slices.Sorted(maps.Keys(files)), name)
	if err != nil {
		t.Fatal(err)
	}
	proposed := Propose(source, NewTree(source.BaseFiles))
	for _, entry := range proposed.Sections {
		if entry.Review && entry.To != keep {
			t.Errorf("%s is a doubtful call, and yet goes to %s", entry.Section, entry.To)
		}
	}
	var written bytes.Buffer
	if err := proposed.Write(&written, "."); err != nil {
		t.Fatal(err)
	}
	read, err := Parse(written.Bytes())
	if diff := cmp.Diff(proposed, read); err != nil || diff != "" {
		t.Fatalf("the plan does not read back: %v\n%s", err, diff)
	}
	moves, err := read.Moves(source)
	if err == nil {
		_, err = source.Prepare(t.Context(), moves)
	}
	if err != nil {
		t.Fatalf("the proposal cannot be applied: %v", err)
	}
	return proposed
}

func describe(entries []Entry) string {
	var all []string
	for _, entry := range entries {
		one := strings.TrimSpace(strings.TrimPrefix(entry.To, ".claude/rules/") + " " + strings.Join(entry.Paths, " "))
		if entry.Review {
			one += " ?"
		}
		all = append(all, one)
	}
	return strings.Join(all, "; ")
}

func TestProposalForASection(t *testing.T) {
	for section, want := range map[string]string{
		"## API\nCheck input in `src/api/`.\n":                                                    "src-api.md src/api/**",
		"## Handlers\nThis is for src/api/ alone.\n":                                              "src-api.md src/api/**",
		"## Handlers\nSee `users.ts`, `loans.ts` and `api/users.ts`.\n":                           "src-api.md src/api/**",
		"## DB\nIn `db/`.\n":                                                                      "db.md /db/**",
		"## Pages\nIn `app/[id]/`.\n":                                                             `app-id.md app/\[id\]/**`,
		"## Workflows\nIn `.github/workflows/`.\n":                                                "github-workflows.md .github/workflows/**",
		"## Rationale\n" + filler:                                                                 "docs/claude-background.md",
		"## Why we lock\nNever skip it.\n" + filler:                                               "keep ?",
		"## Python style\n":                                                                       "python.md **/*.py",
		"## Queries\nFor `*.sql` files.\n":                                                        "sql.md **/*.sql",
		"## API\nIn `src/api/`.\n### Errors\n":                                                    "src-api.md src/api/**; src-api.md src/api/**",
		"## Server\n### API\nIn `src/api/`.\n":                                                    "src-api.md src/api/**; src-api.md src/api/**",
		"## API\nIn `src/api/`.\n" + filler + "### Deploying\n":                                   "src-api.md src/api/**; keep",
		"## Layers\n`src/api/` serves `src/web/`.\n":                                              "keep",
		"## Deploy\nBuild `src/api/` first.\n":                                                    "keep",
		"## API\nNever delete a file in `src/api/`.\n":                                            "keep ?",
		"## Style\nBe plain. A good example is `src/api/users.ts`.\n":                             "keep ?",
		"## Rust style\n":                                                                         "keep ?",
		"## Mobile\nIn `src/mobile/app/`.\n":                                                      "keep",
		"## Docs\nRead `docs/guide.md`, then run `scripts/check.js`.\n":                           "keep",
		"## API\nIn `src/api/`, as @docs/guide.md says.\n":                                        "keep ?",
		"## API\nIn `src/api/`.\n" + strings.Repeat(filler, 100):                                  "keep ?",
		"## API\nIn `src/api/`. Run its tests before you commit.\n":                               "src-api.md src/api/**",
		"## API\nIn `src/api/`. Never delete a row; mark it.\n":                                   "src-api.md src/api/**",
		"## API\nKeep `src/api/` out of what `src/web/` imports.\n":                               "src-api-src-web.md src/api/** src/web/**",
		"## API and web\nKeep `src/api/` out of what `src/web/` imports.\n":                       "keep",
		"## API\nIn `src/api/`.\n" + filler + "### Dates\nUse UTC everywhere.\n":                  "src-api.md src/api/**; keep ?",
		"## API\nIn `src/api/`. Deploy with the blue script.\n":                                   "keep ?",
		"## API\n`src/api/` を本番に出す前に確認する。\n":                                                      "keep ?",
		"## Löschen\nIn `src/api/`.\n":                                                            "keep",
		"## Testing\nHelpers live in `src/api/`. Each feature needs a test.\n":                    "keep ?",
		"## Testing\nIn `src/api/`, each handler needs a test.\n":                                 "src-api.md src/api/**",
		"## Helpers\nReuse what exists. Most of it is in `src/api/`.\n":                           "keep ?",
		"## Stop conditions\nStop when `src/api/` breaks a client.\n":                             "keep",
		"## Python tests\nDo not run them all at once.\n":                                         "keep ?",
		"## Tailwind CSS\n":                                                                       "keep",
		"## API copies\nChange them only here:\n```\nsrc/api/\n```\n":                             "keep",
		"## New rules\nLink each from `.github/workflows/`, `.claude/rules/` and `.ai/rules/`.\n": "keep ?",
		"## Jobs\n": "keep ?",
		"## Running the tests\n```sh\ncd jobs\npytest jobs/\n```\n":                                                                             "keep",
		"## Never touch these\n" + strings.Repeat("- `src/api/users.ts`\n- `src/web/List.tsx`\n", 30):                                           "keep ?",
		"## ADR-7: Queues\nJobs must be idempotent.\n":                                                                                          "keep ?",
		"## Log\n" + strings.Repeat("- 2026-01-02: an outage of the queue, for an hour\n", 30) + "- 2026-01-03: Never run terraform destroy.\n": "keep ?",
		"## Log\n" + strings.Repeat("- 2026-01-02: moved `src/api/` to a queue of its own\n", 30):                                               "docs/log.md",
	} {
		if got := describe(propose(t, "CLAUDE.md", "# Project\nCode is in `src/`.\n\n"+section+"\n"+filler).Sections); got != "keep; "+want {
			t.Errorf("%.60q: got %q, want %q", section, got, "keep; "+want)
		}
	}
}

func TestProposalForARule(t *testing.T) {
	body := "# Style\n" + filler + "## API\nIn `src/api/`.\n" + filler
	for _, c := range []struct{ name, text, want string }{
		{"python/style.md", body, "python/style.md **/*.py; python/style.md **/*.py"},
		{"python.md", "<!-- Global: it is about creating files. -->\n# Style\n" + filler, "keep; keep"},
		{"python.md", "---\nglobs: jobs/**\n---\n" + body, "keep; keep"},
		{"src.md", "---\npaths: \"src/**\"\n---\n" + body, "keep; src-src-api.md src/api/**"},
		{"web.md", "---\npaths: \"src/web/**\"\n---\n" + body, "keep; keep"},
	} {
		if got := describe(propose(t, ".claude/rules/"+c.name, c.text).Sections); got != c.want {
			t.Errorf("%s %.30q: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestProposedRulesStayWithinTheBudget(t *testing.T) {
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, "## API %d\nIn `src/api/`.\n%s", i, strings.Repeat(filler, 10))
	}
	tokens := map[string]int{}
	for _, entry := range propose(t, "CLAUDE.md", text.String()).Sections {
		if tokens[entry.To] += entry.Tokens; entry.To == keep || tokens[entry.To] > 8000 {
			t.Fatalf("%s goes to %s, which then has %d tokens", entry.Section, entry.To, tokens[entry.To])
		}
	}
}
