package planner

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/workspace"
)

type files = map[string]string

// shop is the code of every project here.
func shop() files {
	all := files{"package.json": "{}", "CHANGELOG.md": "x", "scripts/seed.sh": "x", "roles/lead.md": "x"}
	for _, name := range []string{"a", "b", "c"} {
		all["src/money/"+name+".ts"] = "function roundMinorUnits(e: LedgerEntry) { postEntry(e); openLedger() }\n"
		all["src/mail/"+name+".ts"] = "function sendLetter(b: LetterBody) { queueLetter(b) }\n"
		all["src/web/"+name+".ts"] = "x\n"
		all["tools/"+name+".py"] = "x\n"
	}
	return all
}

// story is about 25 tokens a line, without an order or a name.
func story(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "The case of kind %d goes by the number %d in the books of the shop.\n", i, i*7919)
	}
	return "\n" + text.String() + "\n"
}

const (
	top   = "# Shop\n\nA web shop.\n\n"
	money = "`roundMinorUnits`, `LedgerEntry`, `postEntry`, `openLedger`, `postEntry`, `LedgerEntry`.\n"
)

func open(t *testing.T, instructions files) *slim.Editor {
	t.Helper()
	all := shop()
	maps.Copy(all, instructions)
	root := cases.Dir(t, all)
	project, err := workspace.Open(rules.Place{Launch: root})
	if err != nil {
		t.Fatal(err)
	}
	delete(all, "CLAUDE.local.md")
	return slim.NewEditor(project, slices.Sorted(maps.Keys(all)))
}

func propose(t *testing.T, editor *slim.Editor, shed int) *Plan {
	t.Helper()
	plan, err := makePlan(t.Context(), projectSources(editor, nil), Request{}, shed)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// fate returns the applied move of the line that holds some words, or else a move that says why it stays.
func fate(t *testing.T, plan *Plan, instructions files, words string) Move {
	t.Helper()
	holds := func(piece Piece) bool {
		before, _, found := strings.Cut(instructions[piece.File], words)
		line := strings.Count(before, "\n") + 1
		return found && (piece.Lines == Lines{} || piece.Lines.First <= line && line <= piece.Lines.Last)
	}
	for _, move := range plan.Moves {
		if !move.Off && slices.ContainsFunc(move.Pieces, holds) {
			return move
		}
	}
	for _, stay := range plan.Stays {
		if slices.ContainsFunc(stay.Pieces, holds) {
			return Move{Why: stay.Why}
		}
	}
	return Move{}
}

// want describes the fate of the line that holds KEY.
type want struct {
	to, stays      string
	loads, skips   string // files, with spaces between them
	before, phrase string
	notBefore      string
}

type placing struct {
	files files
	want  want
}

func checkPlaces(t *testing.T, all map[string]placing) {
	t.Helper()
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			plan := propose(t, open(t, c.files), 0)
			got := fate(t, plan, c.files, "KEY")
			scope := pattern.NewScope(got.Paths...)
			isMissed := func(name string) bool { return !scope.Has(name) }
			if got.To != c.want.to || got.To == "" && got.Why != c.want.stays ||
				slices.ContainsFunc(strings.Fields(c.want.loads), isMissed) ||
				slices.ContainsFunc(strings.Fields(c.want.skips), scope.Has) ||
				c.want.before != "" && !slices.Contains(got.Before, c.want.before) ||
				slices.Contains(got.Before, c.want.notBefore) ||
				c.want.phrase != "" && !slices.Contains(got.Keywords, c.want.phrase) {
				t.Errorf("got %+v\nwant %+v", got, c.want)
			}
		})
	}
}

func TestPlaces(t *testing.T) {
	main := func(text string) files { return files{"CLAUDE.md": top + text} }
	rows := func(count int) string {
		text := "| File | Job |\n| --- | --- |\n"
		for i := range count {
			text += fmt.Sprintf("| `src/web/v%d.ts` | Builds view %d and keeps it for later calls |\n", i, i)
		}
		return text
	}
	item := func(folder, words string) string {
		return "- `src/" + folder + "/`: " + words + strings.ReplaceAll(story(25), "\n", " ") + "\n"
	}
	checkPlaces(t, map[string]placing{
		"a heading names the folder": {
			files: main("## Letters (`src/mail/`)\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/new/d.ts", skips: "src/web/a.ts"},
		},
		"a first sentence says which folder": {
			files: main("## Letters\n\nThis applies to `src/mail/`. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/d.ts", skips: "src/web/a.ts"},
		},
		"a short first section on a folder is no overview": {
			files: main("## Letters\n\nIn `src/mail/`, letters are signed. KEY\n" + story(10)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/d.ts"},
		},
		"what comes before a push waits for it too": {
			files: main("## Letters (`src/mail/`)\n\nRun the spell checker before pushing. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: pushCall},
		},
		"an order for new files covers their folder": {
			files: main("## Letters (`src/mail/a.ts`)\n\nA new kind of letter must be signed. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/invoice.ts"},
		},
		"an order about the agent's own files": {
			files: main("## Letters (`src/mail/`)\n\nNever keep drafts in `.claude/drafts/`. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", loads: ".claude/drafts/a.md"},
		},
		"names lead to the code, in any language": {
			files: main("## Zaokrąglanie\n\nKEY " + strings.Repeat("Kwoty są w groszach: "+money, 15)),
			want:  want{to: ".claude/rules/zaokrąglanie.md", loads: "src/money/new.ts", skips: "src/mail/a.ts"},
		},
		"an item goes to its own folder": {
			files: main("## Modules\n\n" + item("money", "") + item("mail", "KEY") + item("web", "")),
			want:  want{to: ".claude/rules/mail.md", loads: "src/mail/a.ts", skips: "src/money/a.ts src/web/a.ts"},
		},
		"a title names the language": {
			files: files{".claude/rules/python/style.md": "# Style\n\nKEY\n" + story(20)},
			want:  want{to: ".claude/rules/python/style.md", loads: "new/x.py", skips: "src/web/a.ts"},
		},
		"a manifest is that of every package": {
			files: main("## TypeScript settings\n\nThey stand in `package.json`. KEY\n" + story(25)),
			want:  want{to: ".claude/rules/typescript-settings.md", loads: "src/web/a.ts new/package.json"},
		},
		"the scope that Cursor has": {
			files: files{
				".claude/rules/look.md":  "# Look\n\nKEY\n" + story(5),
				".cursor/rules/look.mdc": "---\nglobs: src/web/**,tools/**\n---\nx\n",
			},
			want: want{to: ".claude/rules/look.md", loads: "src/web/a.ts tools/a.py", skips: "src/mail/a.ts"},
		},
		"the scope in the header of an import": {
			files: files{
				"CLAUDE.md":     top + "@roles/sums.md\n",
				"roles/sums.md": "---\npaths: [tools/**]\nkeywords: sum\n---\n# Sums\n\nKEY " + strings.Repeat(money, 120),
			},
			want: want{to: ".claude/rules/sums.md", loads: "tools/a.py", skips: "src/money/a.ts", phrase: "sum"},
		},
		"an import lies among its code": {
			files: files{"CLAUDE.md": top + "@src/mail/NOTES.md\n", "src/mail/NOTES.md": "# Letters\n\nKEY\n" + story(20)},
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/a.ts", skips: "src/web/a.ts"},
		},
		"a title names the deed": {
			files: main("## コミット規約\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/コミット規約.md", before: commitCall},
		},
		"a release is there from the first word": {
			files: main("## Releases\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/releases.md", before: "Bash(git tag *)", phrase: "release"},
		},
		"the changelog's rules load for it": {
			files: main("## Changelog style\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/changelog-style.md", loads: "CHANGELOG.md", before: commitCall},
		},
		"a forbidden command becomes a trigger": {
			files: main("## Letters (`src/mail/`)\n\nNever run `npm publish` by hand. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: "Bash(npm publish *)"},
		},
		"an order widens the scope to the path that it names": {
			files: main("## Letters (`src/mail/`)\n\nNever edit `tools/b.py` by hand. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/a.ts tools/b.py"},
		},
		"a record becomes a document": {
			files: main("## Module list\n\n" + rows(100) + "| KEY | x |\n"),
			want:  want{to: "docs/module-list.md"},
		},
		"a record leaves even a global rule, with what it only recalls": {
			files: files{".claude/rules/r.md": "<!-- Global. -->\n# R\n\n## Module list\n\n" + rows(100) +
				"| KEY | It had never been needed |\n"},
			want: want{to: "docs/module-list.md"},
		},
		"a few names suffice where the heading is their folder's name": {
			files: main("## About\n" + story(25) + "## Mail\n\nKEY `sendLetter`, `LetterBody`, `queueLetter`.\n" + story(14)),
			want:  want{to: ".claude/rules/mail.md", loads: "src/mail/new.ts", skips: "src/web/a.ts"},
		},
		"a reference waits for its topic": {
			files: main("## Troubleshooting printers\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/troubleshooting-printers.md", phrase: "troubleshooting printers"},
		},
		"a heading's number and remark are no name": {
			files: main("## [HARD] §G.1 — Paper letters (`src/mail/`)\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/paper-letters.md"},
		},
		"a taken name gains a word": {
			files: files{
				"CLAUDE.md":                top + "## Letters (`src/mail/`)\n\nKEY\n" + story(30),
				".claude/rules/letters.md": "---\npaths: tools/**\n---\nx\n",
			},
			want: want{to: ".claude/rules/letters-mail.md"},
		},
		"private text stays private": {
			files: files{"CLAUDE.local.md": top + "## Letters (`src/mail/`)\n\nKEY\n" + story(30)},
			want:  want{to: ".claude/rules/letters.local.md"},
		},
		"a large scoped rule is divided": {
			files: files{".claude/rules/all.md": "---\npaths: src/**\n---\n# All\n\n## Letters (`src/mail/`)\n\nKEY\n" +
				story(100) + "## Rest\n" + story(400)},
			want: want{to: ".claude/rules/all-letters.md", loads: "src/mail/a.ts", skips: "src/web/a.ts"},
		},
		"a file that an order's text names without its extension": {
			files: files{
				"CLAUDE.md":          top + "## Letters (`src/mail/`)\n\nSee `sign_key`. Never sign twice. KEY\n" + story(30),
				"tools/sign_key.cpp": "x",
			},
			want: want{to: ".claude/rules/letters.md", loads: "tools/sign_key.hpp", skips: "src/web/a.ts"},
		},
		"an order names a part by its abbreviation, and the secrets' file": {
			files: files{
				"CLAUDE.md":    top + "## Letters (`src/mail/`)\n\nThe CLI must not read `.env`. KEY\n" + story(30),
				"src/cli/a.ts": "x",
			},
			want: want{to: ".claude/rules/letters.md", loads: "src/cli/new.ts .env.local", skips: "src/web/a.ts"},
		},
		"a ban on merging waits for the merge too": {
			files: main("## Letters (`src/mail/`)\n\nWhile one is lost, no merge to main. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: "Bash(git merge *)"},
		},
		"a brief waits for the agent": {
			files: main("## Letters (`src/mail/`)\n\nWhen spawning an agent, name the sender. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: "Agent"},
		},
		"orders beside a deployment wait for its command": {
			files: main("## Letters (`src/mail/`)\n\nKeep drafts out. KEY\n\n```sh\nrsync -a . to:\n```\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: "Bash(rsync *)"},
		},
		"a rule on tests is for the tests": {
			files: files{".claude/rules/testing.md": "# Testing\n\nKEY " + strings.Repeat(money, 9)},
			want:  want{to: ".claude/rules/testing.md", loads: "src/web/a.test.ts My.Tests/a.cs", skips: "src/money/a.ts"},
		},
		"a rule that asks for tests is for the code": {
			files: files{".claude/rules/testing.md": "# Testing\n\nWe do TDD. KEY " + strings.Repeat(money, 9)},
			want:  want{to: ".claude/rules/testing.md", loads: "src/money/a.ts web/a.test.ts"},
		},
		"a ban on the project's own program": {
			files: main("## Letters (`src/mail/`)\n\nNever run `shop wipe`. KEY\n\n```sh\nshop send\n```\n" + story(30)),
			want:  want{to: ".claude/rules/letters.md", before: "Bash(shop wipe *)"},
		},
		"a rule on components is for those that use them": {
			files: files{".claude/rules/components.md": "KEY " + strings.Repeat(money, 9), "src/web/page.tsx": "x"},
			want:  want{to: ".claude/rules/components.md", loads: "src/money/a.ts src/web/page.tsx"},
		},
		"a reference on most of the code waits for its topic": {
			files: main("## Data flow\n\n| Step | KEY |\n| --- | --- |\n" + strings.Repeat(
				"| `postEntry`, `openLedger`, `tools/` | `sendLetter`, `queueLetter`, `src/web/` |\n", 30)),
			want: want{to: ".claude/rules/data-flow.md", phrase: "data flow", skips: "src/money/a.ts"},
		},
		"the long steps of a procedure share their place": {
			files: main("## Adding a shop\n\n1." + item("money", money+"   ")[1:] + "2." + item("mail", "KEY")[1:] +
				"3." + item("web", strings.Repeat("`postEntry` ", 25))[1:]),
			want: want{to: ".claude/rules/adding-shop.md", loads: "src/mail/a.ts src/money/a.ts"},
		},
		"code has its own branches": {
			files: main("## About\n" + story(25) + "## Branch of the ledger\n\nKEY " + strings.Repeat(money, 10)),
			want:  want{to: ".claude/rules/branch-ledger.md", loads: "src/money/a.ts", notBefore: commitCall},
		},
		"one order on commits does not load its section for every task": {
			files: main("## Letters (`src/mail/`)\n\nKEY\n" + story(30) + "Never commit a letter.\n"),
			want:  want{to: ".claude/rules/letters.md", notBefore: commitCall},
		},
		"a broken header has its authors' scope": {
			files: files{".claude/rules/money.md": "---\npaths:\n  - **/*.py\n---\nKEY " + strings.Repeat(money, 9)},
			want:  want{to: ".claude/rules/money.md", loads: "tools/a.py", skips: "src/money/a.ts"},
		},
		"the sections of a very long rule have their own places": {
			files: files{".claude/rules/notes.md": "# Notes\n\n## Sums\n\n" + strings.Repeat(money, 450) +
				"\n## Post\n\nKEY " + strings.Repeat("`sendLetter`, `LetterBody`, `queueLetter`.\n", 3) + story(14)},
			want: want{to: ".claude/rules/notes-post.md", loads: "src/mail/a.ts", skips: "src/money/a.ts"},
		},
		"two long topics on one folder keep their names": {
			files: main("## Letters (`src/mail/`)\n" + story(40) + "## Stamps (`src/mail/`)\n\nKEY\n" + story(30)),
			want:  want{to: ".claude/rules/stamps.md"},
		},
		"a rule that is called after the interface": {
			files: files{".claude/rules/accessibility.md": "KEY\n" + story(20), "src/web/page.tsx": "x"},
			want:  want{to: ".claude/rules/accessibility.md", loads: "new/a.tsx a.css", skips: "src/mail/a.ts"},
		},
		"one paragraph over the budget, which the host sends whole": {
			files: main("## Letters (`src/mail/`)\n\nKEY" + story(420)),
			want:  want{to: ".claude/rules/letters.md", loads: "src/mail/a.ts"},
		},
		"a commit that is named in passing is no trigger": {
			files: main("## Releases\n\nAlways tag the last commit. KEY\n" + story(30)),
			want:  want{to: ".claude/rules/releases.md", notBefore: commitCall},
		},

		"an order takes no deed from the heading above its own": {
			files: main("## Commits\n" + story(30) + "### Scope\n\nDo what the brief says. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"an order for every task, in bold": {
			files: main("## Letters (`src/mail/`)\n" + story(30) + "KEY\n**Every change must have a letter.**\n"),
			want:  want{stays: staysOrder},
		},
		"a pitfall in a record, by its error code": {
			files: main("## Module list\n\n" + rows(100) + "| KEY | Importing a view here gives TS6142 |\n"),
			want:  want{stays: staysOrder},
		},
		"an order in a record": {
			files: main("## Module list\n\nNEVER delete one of these. KEY\n\n" + rows(100)),
			want:  want{stays: staysOrder},
		},
		"an order in a reference, in German": {
			files: main("## Troubleshooting\n" + story(40) + "Den Drucker niemals ausschalten. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"a header that fix repairs": {
			files: files{".claude/rules/money.md": "Paths: tools/**\n\nKEY " + strings.Repeat(money, 9)},
			want:  want{stays: staysBroken},
		},
		"a broken header that names no file": {
			files: files{".claude/rules/money.md": "---\npaths:\n  - **/*.rs\n---\nKEY " + strings.Repeat(money, 9)},
			want:  want{stays: staysBroken},
		},
		"a long introduction is not copied to two places": {
			files: main("## Letters (`src/mail/`)\n" + story(30) + strings.Repeat("Letters come in kinds. ", 20) +
				"These:\n\n- Ask first.\n- KEY " + strings.Repeat("paper ", 90) + "\n"),
			want: want{stays: staysOrder},
		},
		"a label makes an order": {
			files: main("## Troubleshooting\n" + story(40) + "**Retention policy.** Old folders are kept. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"an order for every task": {
			files: main("## Letters (`src/mail/`)\n" + story(30) + "Every change must come with a letter. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"a ban on all that is outside a folder": {
			files: main("## Letters (`src/mail/`)\n" + story(30) + "Never keep a draft outside `src/mail/`. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"an order about the conversation": {
			files: main("## Letters (`src/mail/`)\n" + story(30) + "Ask before you mail a customer. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"a path that is only mentioned": {
			files: main("## Tickets\n\nA write outside `tools/` has no ticket. KEY\n" + story(25)),
			want:  want{stays: staysUnknown},
		},
		"scripts and documents are named to be used": {
			files: main("## Teams\n\nKEY " + strings.Repeat("Leads are in `roles/`, and `scripts/seed.sh` lists them.\n", 30)),
			want:  want{stays: staysUnknown},
		},
		"prose whose imperatives are not known": {
			files: main("## Styl\n\nKEY " + strings.Repeat("Pisz krótko i jasno, bez zbędnych słów.\n", 90)),
			want:  want{stays: staysUnknown},
		},
		"the everyday commands": {
			files: main("## About\n" + story(25) + "## Work\n\n```sh\nnpm test src/mail/a.ts # KEY\nnpm run lint\n```\n"),
			want:  want{stays: staysEveryday},
		},
		"the everyday commands, with words beneath them": {
			files: main("## About\n" + story(25) + "## Work\n\n```sh\nnpm test # KEY\nnpm run lint\n```\n" + story(5) +
				strings.Repeat(money, 30)),
			want: want{stays: staysEveryday},
		},
		"the overview": {
			files: main("## Money\n\nKEY " + strings.Repeat(money, 8)),
			want:  want{stays: staysOverview},
		},
		"a longer one that is called so": {
			files: main("## Overview\n\nKEY " + strings.Repeat(money, 14)),
			want:  want{stays: staysOverview},
		},
		"the opening of one that is too long to stay": {
			files: main("## Overview\n\nKEY " + money + strings.Repeat("\n"+strings.Repeat(money, 8), 6)),
			want:  want{stays: staysOverview},
		},
		"a generator's block": {
			files: main("<!-- BEGIN kit -->\n## Letters (`src/mail/`)\n\nKEY\n" + story(30) + "<!-- END kit -->\n"),
			want:  want{stays: staysGenerated},
		},
		"tags in two samples are no generator's": {
			files: main("## About\n" + story(25) + "## Letters (`src/mail/`)\n\n```\n<my-card>\n```\n\nKEY\n" + story(30) +
				"```\n</my-card>\n```\n"),
			want: want{to: ".claude/rules/letters.md", loads: "src/mail/a.ts", skips: "src/web/a.ts"},
		},
		"a rule that a tool writes anew": {
			files: files{".claude/rules/money.md": "<!-- Edits will be reverted. -->\nKEY " + strings.Repeat(money, 9)},
			want:  want{stays: staysGenerated},
		},
		"a title names the language with its version": {
			files: files{".claude/rules/locks.md": "# C++17 locks\n\nKEY\n" + story(20)},
			want:  want{to: ".claude/rules/locks.md", loads: "new/x.cpp", skips: "src/web/a.ts"},
		},
		"a rule that is global on purpose": {
			files: files{".claude/rules/money.md": "<!-- Global: it applies to plans too. -->\nKEY " + strings.Repeat(money, 9)},
			want:  want{stays: staysGlobal},
		},
		"one paragraph that the host would cut": {
			files: main("## Letters (`src/mail/`)\n\nKEY" + story(600)),
			want:  want{stays: staysLarge},
		},
		"an imported README": {
			files: files{"CLAUDE.md": "@README.md\n", "README.md": "KEY " + strings.Repeat(money, 20)},
			want:  want{stays: staysForPeople},
		},
		"a section takes no place from the one above it for a brand's name": {
			files: main("# Backend\n\n## Ledger\n\n" + strings.Repeat(money, 40) +
				"\n## Manners\n\nOn GitHub we are kind. KEY\n" + story(12)),
			want: want{stays: staysUnknown},
		},
		"generated code is no evidence": {
			files: files{
				".claude/rules/money.md": "KEY " + strings.Repeat(money, 9),
				"client/types.ts":        "// Code generated by a tool. DO NOT EDIT.\n" + money,
			},
			want: want{to: ".claude/rules/money.md", loads: "src/money/a.ts", skips: "client/types.ts"},
		},
		"the files of a folder are not those of its subfolders": {
			files: files{
				"CLAUDE.md":   top + "## Start (`src/main.ts`)\n\nKEY\n" + story(30),
				"src/main.ts": "x",
			},
			want: want{to: ".claude/rules/start.md", loads: "src/main.ts src/new.ts", skips: "src/web/a.ts"},
		},
		"a numbered list that is too long for steps": {
			files: main("## About\n" + story(25) + "## Notes (`src/mail/`)\n\n1. KEY\n" +
				strings.Repeat("1. The case of this kind goes by the number 7919 in the books of the shop.\n", 400)),
			want: want{to: ".claude/rules/notes.md", loads: "src/mail/a.ts"},
		},
		"a step among others": {
			files: main("## Features\n\nDo all steps.\n\n### Step 1\n\nPlan.\n\n### Step 2: `src/mail/`\n\nKEY\n" + story(25)),
			want:  want{stays: staysUnknown},
		},
	})
}

func TestAlternativesAreSwitchedOnWithTheFewestOrdersFirst(t *testing.T) {
	manners := strings.Repeat("Always greet a customer by name. RULE\n", 60)
	instructions := files{"CLAUDE.md": top + "## Manners\n\n" + manners + "\n## Origins\n\nTALE\n" + story(20)}
	editor := open(t, instructions)
	if plan := propose(t, editor, 0); len(plan.Moves) != 2 || !plan.Moves[0].Off || plan.Moves[1].Doubt == "" {
		t.Errorf("want two alternatives, got %+v", plan.Moves)
	}
	edited := propose(t, editor, 0)
	edited.Moves[0].Off = false
	always := func(string) bool { return true }
	if left := edited.Staying(always); len(left) != len(edited.Stays)-1 {
		t.Errorf("want a reason less once %s moves, got %+v", edited.Moves[0].To, left)
	}
	edited = propose(t, editor, 100)
	edited.Moves[0].Off = true
	if left := edited.Staying(always); len(left) != len(edited.Stays)+1 {
		t.Errorf("want a reason more once %s is off, got %+v", edited.Moves[0].To, left)
	}
	plan := propose(t, editor, 100)
	if fate(t, plan, instructions, "TALE").To != ".claude/rules/origins.md" ||
		fate(t, plan, instructions, "RULE").To != "" {
		t.Errorf("want the tale alone to move, got %+v", plan.Moves)
	}
}

func TestASmallGapIsClosedByTheAlternativeThatGivesUpLeast(t *testing.T) {
	const order = "Always greet a customer by name. "
	instructions := files{"CLAUDE.md": top + "## About\n" + story(25) +
		"## Manners\n\nLARGE\n\n" + strings.Repeat(order+story(2), 60) + "## Tone\n\nSMALL\n\n" + strings.Repeat(order, 40)}
	for shed, moving := range map[int]string{100: "SMALL", 2000: "LARGE"} {
		plan := propose(t, open(t, instructions), shed)
		if fate(t, plan, instructions, moving).To == "" {
			t.Errorf("for %d tokens want %s to move, got %+v", shed, moving, plan.Moves)
		}
	}
}

func TestAScopeThatTakesSeveralRulesKeepsEachSectionInOne(t *testing.T) {
	const sections = 6
	text := top
	for i := range sections {
		text += fmt.Sprintf("## Letters of kind %d (`src/mail/`)\n", i) + story(40) + story(8) + story(25) + story(5)
	}
	plan := propose(t, open(t, files{"CLAUDE.md": text}), 0)
	pieces := 0
	for _, move := range plan.Moves {
		pieces += len(move.Pieces)
	}
	if len(plan.Moves) < 2 || pieces != sections {
		t.Errorf("want %d pieces in several rules, got %+v", sections, plan.Moves)
	}
}

func TestUnreached(t *testing.T) {
	editor := open(t, files{"CLAUDE.md": "Never run `git push` alone.\n\nNever edit `src/mail/`.\n\n" +
		"Ask before you spend.\n\nThe shop sells pens.\n\nNever merge a PR alone.\n\n1. Count.\n2. Never guess.\n",
		".claude/rules/start.md": "x\n"})
	const rule = ".claude/rules/r.md"
	for _, c := range []struct {
		line int
		move Move
		want string
	}{
		{line: 1, move: Move{To: "docs/x.md"}, want: "only when someone asks"},
		{line: 1, move: Move{To: rule, Paths: []string{rule}, Keywords: []string{"push"}}, want: "only when someone asks"},
		{line: 1, move: Move{To: rule, Paths: []string{"src/**"}}, want: "before Bash(git push *)"},
		{line: 1, move: Move{To: rule, Before: []string{"Bash(git commit *)"}}, want: "before Bash(git push *)"},
		{line: 1, move: Move{To: rule, Before: []string{"Bash(git:*)"}}},
		{line: 1, move: Move{To: ".claude/rules/start.md"}},
		{line: 1, move: Move{To: "docs/x.md", Off: true}},
		{line: 3, move: Move{To: rule, Paths: []string{"src/web/**"}}, want: "for src/mail/"},
		{line: 3, move: Move{To: rule, Paths: []string{"src/**"}}},
		{line: 5, move: Move{To: rule, Paths: []string{"src/**"}}, want: "the conversation"},
		{line: 7, move: Move{To: "docs/x.md"}},
		{line: 11, move: Move{To: "docs/x.md"}},
		{line: 12, move: Move{To: "docs/x.md"}, want: "only when someone asks"},
		{line: 9, move: Move{To: rule, Paths: []string{"src/**"}}, want: "before Bash(git merge *), Bash(gh pr *)"},
		{line: 9, move: Move{To: rule, Before: []string{"Bash(git merge *)", "Bash(gh pr merge *)"}}},
	} {
		c.move.Pieces = []Piece{{File: "CLAUDE.md", Lines: Lines{First: c.line, Last: c.line}}}
		got, err := (&Plan{Moves: []Move{c.move}}).Unreached(editor, editor.Project)
		if err != nil || c.want == "" && len(got) > 0 ||
			c.want != "" && (len(got) != 1 || got[0].Line != c.line || !strings.Contains(got[0].Why, c.want)) {
			t.Errorf("%+v: got %+v, %v; want %q", c.move, got, err, c.want)
		}
	}
}

func TestAnyProposalKeepsOrdersInReachAndGivesALineOnePlace(t *testing.T) {
	parts := []string{
		"## Letters (`src/mail/`)\n", "## Commits\n", "## Troubleshooting\n", "### Step 1\n", "### Step 2\n", "## Rules\n",
		"# Title\n", "## ???\n", "#### Python\n", story(12), strings.Repeat(money, 6), "Never run `git push`.\n",
		"Ask first.\n", "Never edit `tools/`.\n", "Mind these:\n", "```sh\nnpm test\nnpm run lint\n```\n", "<!-- x -->\n",
		"- `src/web/a.ts`: " + strings.Repeat("draws a page, ", 40) + "\n  - nested\n", "1. one\n2. two\n", "@docs/no.md\n",
		"| When | Do |\n| - | - |\n| late | call |\n", "> quoted `sendLetter`\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var text string
		for range random.IntN(40) {
			text += parts[random.IntN(len(parts))] + "\n"
		}
		name := []string{"CLAUDE.md", ".claude/rules/r.md"}[random.IntN(2)]
		editor := open(t, files{name: text})
		plan := propose(t, editor, 0)
		outcome, err := plan.prepareWhatWorks(t.Context(), editor)
		if err != nil {
			t.Fatal(err)
		}
		if unreached, err := (&Plan{Moves: plan.Moves}).Unreached(editor, outcome.After); err != nil || len(unreached) > 0 {
			t.Fatalf("%+v, %v in\n%s", unreached, err, text)
		}
		placed := map[int]bool{}
		for _, move := range plan.Moves {
			for _, piece := range move.Pieces {
				for line := piece.Lines.First; line <= piece.Lines.Last; line++ {
					if placed[line] {
						t.Fatalf("line %d has two places in %+v for\n%s", line, plan.Moves, text)
					}
					placed[line] = true
				}
			}
		}
		if diff := cmp.Diff(plan, propose(t, editor, 0), cmpopts.IgnoreUnexported(Plan{})); diff != "" {
			t.Fatalf("the same project has another plan:\n%s", diff)
		}
	}
}

func TestLineEndingsAndAByteOrderMarkChangeNoPlace(t *testing.T) {
	text := top + "## Letters (`src/mail/`)\n" + story(30) + "Ask first.\n\n## Commits\n" + story(30)
	places := func(text string) []string {
		var all []string
		for _, move := range propose(t, open(t, files{"CLAUDE.md": text}), 0).Moves {
			all = append(all, fmt.Sprint(move.To, move.Paths, move.Before, move.Pieces[0].Lines))
		}
		slices.Sort(all)
		return all
	}
	if diff := cmp.Diff(places(text), places("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))); diff != "" {
		t.Error(diff)
	}
}
