package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// letters returns a project whose main file has a section on src/mail/ with some more text.
func letters(text string, code files) files {
	all := files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n\n" + text + " KEY\n" + story(30)}
	for name, content := range code {
		all[name] = content
	}
	return all
}

func TestAnOrderReachesWhereItHolds(t *testing.T) {
	const rule = ".claude/rules/letters.md"
	many := files{}
	for i := range 120 {
		many[fmt.Sprintf("src/money/part%d.ts", i)] = "roundMinorUnits postEntry openLedger LedgerEntry"
	}
	many["sdk/client.ts"] = "x"
	for i := range 5 {
		many[fmt.Sprintf("gateway/part%d.erl", i)] = "x"
	}
	many[".claude/rules/money.md"] = "# Rules\n\nKEY Always use " + money + "Never skip " + money + "Never mock " + money
	common := files{"tools/keep/copy.py": "def keepCopy(): pass", "run.uat.yml": "x"}
	common[".env.example"] = "MAIL_HOST=x"
	for i := range 120 {
		common[fmt.Sprintf("src/money/part%d.ts", i)] = "keepCopy()"
	}
	busy := files{}
	for i := range 20 {
		busy[fmt.Sprintf("sdk/part%d.ts", i)] = "x"
	}
	workspace := files{
		".claude/rules/money.md": strings.Repeat("KEY Never call `payOut`, `payBack`, `payTwice` or `payLate`.\n", 9),
		"apps/till/a.rb":         "payOut payBack payTwice payLate",
		"apps/kiosk/a.rb":        "x",
	}
	checkPlaces(t, map[string]placing{
		"a top folder that is called by its name": {
			files: letters("Never send one from scripts.", files{"scripts/send.ts": "x"}),
			want:  want{to: rule, loads: "scripts/new.sh", skips: "src/web/a.ts"},
		},
		"the files of a language": {
			files: letters("Never put an address in Python files.", nil),
			want:  want{to: rule, loads: "tools/new.py", skips: "src/web/a.ts"},
		},
		"all code": {
			files: letters("All code must sign what it sends.", nil),
			want:  want{to: rule, loads: "src/web/new.ts other/a.ts", skips: "roles/lead.md"},
		},
		"what follows every change": {
			files: files{"CLAUDE.md": top + "## Releases\n\nAlways rebuild after making changes. KEY\n" + story(30)},
			want:  want{to: ".claude/rules/releases.md", loads: "src/web/a.ts", before: "Bash(git tag *)"},
		},
		"what the user sees": {
			files: letters("No user-facing text may hold an address; never print one.", files{"src/ui/page.ts": "x"}),
			want:  want{to: rule, loads: "src/ui/new.ts", skips: "src/money/a.ts"},
		},
		"the files that are called after its folder": {
			files: files{
				"CLAUDE.md":              top + "## Mail (`src/mail/`)\n\nNever sign twice. KEY\n" + story(30),
				"src/web/mail_routes.ts": "x",
			},
			want: want{to: ".claude/rules/mail.md", loads: "src/web/mail_forms.ts", skips: "src/web/a.ts"},
		},
		"every file of a name": {
			files: letters("Never edit `a.ts` by hand.", nil),
			want:  want{to: rule, loads: "src/web/a.ts src/new/a.ts", skips: "src/web/b.ts"},
		},
		"a document at the top": {
			files: letters("They are signed. Never reword PLEDGE.md.", files{"PLEDGE.md": "x"}),
			want:  want{to: rule, loads: "PLEDGE.md"},
		},
		"even if a folder has its namesake": {
			files: letters("They are signed. Never reword PLEDGE.md.", files{"PLEDGE.md": "x", "sdk/PLEDGE.md": "x"}),
			want:  want{to: rule, loads: "PLEDGE.md"},
		},
		"a script whose path is wrapped": {
			files: letters("Always take a copy before running `scripts/\n  send.sh`.", nil),
			want:  want{to: rule, before: "Bash(send.sh *)", notBefore: "Bash(*scripts/*)"},
		},
		"but not one that is to be read": {
			files: letters("Always read PLEDGE.md.", files{"PLEDGE.md": "x"}),
			want:  want{to: rule, skips: "PLEDGE.md"},
		},
		"the users of what every new file must use": {
			files: letters("Any new sender must call `openLedger`.", nil),
			want:  want{to: rule, loads: "src/money/new.ts", skips: "src/web/a.ts"},
		},
		"the rest of the sources": {
			files: many,
			want:  want{to: ".claude/rules/money.md", loads: "sdk/new.ts gateway/new.erl"},
		},
		"a command that it speaks of": {
			files: letters("Always name the sender in `gh pr create`.", nil),
			want:  want{to: rule, before: "Bash(gh pr create *)"},
		},
		"but not an everyday one that it asks for": {
			files: letters("Always check the sender with `npm test`.", nil),
			want:  want{to: rule, notBefore: "Bash(npm test *)"},
		},
		"but one that it wants in a certain environment": {
			files: letters("Always check them with `env -u COLOR python -m pytest`.", nil),
			want:  want{to: rule, before: "Bash(pytest *)"},
		},
		"or inside a script": {
			files: letters("Always build them with `./box.sh 'cmake --build out'`.", nil),
			want:  want{to: rule, before: "Bash(cmake *)"},
		},
		"a pull request, even beside a name": {
			files: letters("A PR must list each `sendLetter`.", nil),
			want:  want{to: rule, before: prCall},
		},
		"a command in a list of what not to do": {
			files: letters("Hello.\n\n### Never do\n\n- Run `make test`", nil),
			want:  want{to: rule, before: "Bash(make test *)"},
		},
		"or in a numbered one": {
			files: letters("Hello.\n\nNever:\n\n1. Sign twice\n2. Run `make test`\n", nil),
			want:  want{to: rule, before: "Bash(make test *)"},
		},
		"or in a short table": {
			files: letters("Hello.\n\n### Forbidden\n\n| Call | Harm |\n| - | - |\n| `git gc` | a |\n| `git push -f` | b |\n",
				nil),
			want: want{to: rule, before: pushCall},
		},
		"a call of a plain name": {
			files: letters("Never use `alert()`.", nil),
			want:  want{to: rule, before: "Edit(text:alert)"},
		},
		"a removal of what may be a file": {
			files: letters("They lie in `src/mail/a.ts`. Never delete a template; add one to drop a column.", nil),
			want:  want{to: rule, before: "Bash(rm *)"},
		},
		"but not one in a list of what to do and what not": {
			files: letters("Hello.\n\n### Do and do not\n\n- Run `make test`", nil),
			want:  want{to: rule, notBefore: "Bash(make test *)"},
		},
		"programs that are named in words": {
			files: letters("Hello.\n\n**Don't:**\n\n- Run Docker/pytest directly (use make)\n"+
				strings.Repeat("- Sign a letter in a colour that the reader has not seen before\n", 8), nil),
			want: want{to: rule, before: "Bash(pytest *)"},
		},
		"a program that another replaces": {
			files: letters("Use pnpm, not `npm` or yarn.", nil),
			want:  want{to: rule, before: "Bash(yarn *)", notBefore: "Bash(pnpm *)"},
		},
		"but not one that is only spoken of": {
			files: letters("Never use the name of the Docker image.", nil),
			want:  want{to: rule, notBefore: "Bash(docker *)"},
		},
		"a database's shell": {
			files: letters("Never run ALTER TABLE on `letters`.", nil),
			want:  want{to: rule, before: "Bash(psql *)"},
		},
		"a new branch, whose prefix is no folder": {
			files: letters("Hello.\n\n### Branch naming\n\nDo not use `fix/`.", nil),
			want:  want{to: rule, before: "Bash(git checkout -b *)", skips: "fix/a.ts"},
		},
		"the language that heads it": {
			files: letters("Hello.\n\n### Go\n\nAlways wrap an error.", nil),
			want:  want{to: rule, loads: "other/new.go"},
		},
		"a ban on two plain words": {
			files: letters("Never use `export default`, `console.log` or `window.confirm()`.", nil),
			want:  want{to: rule, before: "Edit(text:export default, console.log, window.confirm)"},
		},
		"but not on a word of the language": {
			files: letters("Never use `retry(3)` or `axios`. Never set `sleep`, since it would sleep for hours.", nil),
			want:  want{to: rule, before: "Edit(text:axios)"},
		},
		"the folder of a file that is yet to be named": {
			files: letters("Each job in `inbox/job-{id}.txt` must be signed, and logged in `tools/YYYY/log.md`.", nil),
			want:  want{to: rule, loads: "inbox/job-1.txt tools/2001/log.md", skips: "src/web/a.ts"},
		},
		"a top folder that a code span names": {
			files: letters("Restart the sender, which is mandatory after an edit in `sdk`.", busy),
			want:  want{to: rule, loads: "sdk/new.ts"},
		},
		"but not the one that its scope lies in": {
			files: letters("Always import them from `src`.", nil),
			want:  want{to: rule, skips: "src/web/a.ts"},
		},
		"the scripts that it warns of": {
			files: letters("Always take a copy before running one of `scripts/`.", nil),
			want:  want{to: rule, before: "Bash(*scripts/*)"},
		},
		"publishing with any package manager": {
			files: letters("Never run `npm publish` yourself.", nil),
			want:  want{to: rule, before: "Bash(pnpm publish *)"},
		},
		"no call for the word git": {
			files: letters("A template must be a git address.", nil),
			want:  want{to: rule, notBefore: "Bash(git branch *)"},
		},
		"but for git's commands": {
			files: letters("Git commands must be signed.", nil),
			want:  want{to: rule, before: "Bash(git branch *)"},
		},
		"no removal for what is no file": {
			files: letters("They lie in `src/mail/a.ts`. Do not delete a tag.", nil),
			want:  want{to: rule, notBefore: "Bash(rm *)"},
		},
		"no call for an import that begins like the home folder": {
			files: letters("Always import from `~/money/a`.", nil),
			want:  want{to: rule, notBefore: "Bash(*money/a*)"},
		},
		"a rebase under a heading that forbids": {
			files: letters("Hello.\n\n### Never do these\n\n- Rebasing a letter", nil),
			want:  want{to: rule, before: "Bash(git rebase *)"},
		},
		"a command in its heading": {
			files: letters("Hello.\n\n### shop wipe deletes drafts\n\nIt was `shop wipe --all`. Never trust its count.", nil),
			want:  want{to: rule, before: "Bash(shop wipe *)"},
		},
		"a deployment": {
			files: letters("Hello.\n\n### Deployment\n\nNever overwrite the queue.", nil),
			want:  want{to: rule, before: "Bash(ssh *)", phrase: "deploy"},
		},
		"no commit for a section on another deed": {
			files: files{"CLAUDE.md": top + "## Commits and PRs\n\n### Subjects\n" + story(40) + "### PR body\n\nKEY\n" +
				story(30)},
			want: want{to: ".claude/rules/pr-body.md", before: prCall, notBefore: commitCall},
		},
		"where a name that many files use is defined": {
			files: letters("Never call `keepCopy` twice.", common),
			want:  want{to: rule, loads: "tools/keep/copy.py", skips: "src/money/a.ts"},
		},
		"the next package of a workspace": {
			files: workspace,
			want:  want{to: ".claude/rules/money.md", loads: "apps/new/a.rb", skips: "src/web/a.ts"},
		},
		"the files that braces stand for": {
			files: letters("Never edit `keep.{h,c}` alone.", files{"tools/keep.h": "x", "tools/keep.c": "x"}),
			want:  want{to: rule, loads: "tools/keep.c", skips: "src/web/a.ts"},
		},
		"all code, for what is banned elsewhere": {
			files: letters("Do not import `smtp` elsewhere.", nil),
			want:  want{to: rule, loads: "src/web/new.ts", skips: "roles/lead.md"},
		},
		"the removal of what is to be kept": {
			files: letters("Never delete `src/mail/a.ts`.", nil),
			want:  want{to: rule, before: "Bash(git rm *)"},
		},
		"the commands of a deed beneath it": {
			files: letters("Hello.\n\n### A release\n\n```sh\ngit tag v1\nmake ship\n```\n", nil),
			want:  want{to: rule, before: "Bash(make ship *)"},
		},
		"the manifests, for an order on dependencies": {
			files: letters("Never bring in a new library for them.", nil),
			want:  want{to: rule, loads: "new/package.json", skips: "go.mod", before: "Bash(npm install *)"},
		},
		"a script that runs the deployment beside it": {
			files: letters("Always sign them.\n\n```sh\nwrangler deploy\n```\n",
				files{"package.json": `{"scripts": {"ship": "wrangler deploy"}}`}),
			want: want{to: rule, before: "Bash(* run ship *)"},
		},
		"a plain word that it bans": {
			files: letters("Never search with `ilike`.", nil),
			want:  want{to: rule, before: "Edit(text:ilike)"},
		},
		"a ban in Ukrainian": {
			files: letters("Ніколи не змінюй `tools/b.py`.", nil),
			want:  want{to: rule, loads: "tools/b.py"},
		},
		"the command that runs a compose file": {
			files: letters("Never open a port in the compose file.", nil),
			want:  want{to: rule, before: "Bash(docker compose *)"},
		},
		"the file that it stood in": {
			files: letters("Never renumber this list.", nil),
			want:  want{to: rule, loads: "CLAUDE.md"},
		},
		"a skill that it names": {
			files: letters("Never draft one with the `fancy-design` plugin.", nil),
			want:  want{to: rule, before: "Skill(*fancy-design*)"},
		},
		"the migrations": {
			files: letters("Always list them anew after a migration.", files{"db/migrations/1.sql": "x"}),
			want:  want{to: rule, loads: "db/migrations/2.sql"},
		},
		"a command with dashes that would end the header": {
			files: letters("Never run `npm run a---b`.", nil),
			want:  want{to: rule, before: "Bash(npm run a*b *)"},
		},
		"the README": {
			files: letters("Keep the README in step with them.", files{"README.md": "x"}),
			want:  want{to: rule, loads: "README.md"},
		},
		"the agents in a template": {
			files: letters("Never give one to an agent.", files{"kit/.claude/agents/a.md": "x"}),
			want:  want{to: rule, loads: "kit/.claude/agents/b.md"},
		},
		"what is due at the end stays": {
			files: files{"CLAUDE.md": top + "## Commits\n" + story(30) + "When the work is done, push it. KEY\n"},
			want:  want{stays: staysOrder},
		},
		"but no Docker file for a verb": {
			files: letters("Always compose short ones.", files{"docker-compose.yml": "x"}),
			want:  want{to: rule, skips: "docker-compose.yml"},
		},
		"a script that is run, and never read": {
			files: letters("Never start `scripts/seed.sh` twice.", nil),
			want:  want{to: rule, before: "Bash(seed.sh *)"},
		},
		"a review": {
			files: letters("Do not flag long letters in code review.", nil),
			want:  want{to: rule, before: prCall, phrase: "review"},
		},
		"what comes before a pull request": {
			files: letters("The checklist: before opening a PR, the letters get read aloud.", nil),
			want:  want{to: rule, before: prCall},
		},
		"a ban in tests": {
			files: letters("Never send one in tests.", nil),
			want:  want{to: rule, loads: "src/web/a.test.ts", skips: "src/web/a.ts"},
		},
		"a ban in hooks and Dockerfiles": {
			files: letters("Never send one from a hook or Dockerfile.", files{".claude/hooks/a.sh": "x", "Dockerfile": "x"}),
			want:  want{to: rule, loads: ".claude/hooks/b.sh web/Dockerfile.dev", skips: "src/web/a.ts"},
		},
		"an entry in a list of rules holds where the list does": {
			files: files{"CLAUDE.md": top + "## About\n" + story(25) + "## Rules\n\n" +
				"- KEY " + strings.Repeat(strings.TrimSpace(money)+" ", 12) + "\n" +
				"- " + strings.Repeat("`sendLetter`, `LetterBody`, `queueLetter`. ", 40) + "\n"},
			want: want{to: ".claude/rules/rules.md", loads: "src/money/a.ts src/mail/a.ts"},
		},
		"a banned name, wherever it is written": {
			files: letters("Never keep one in `localStorage`, or in a `draft_cache_*` table.", nil),
			want:  want{to: rule, skips: "src/web/a.ts", before: "Edit(text:localStorage, draft_cache_*)"},
		},
		"a name beside an order that other code uses too": {
			files: letters("`sendLetter` calls `openLedger` in a GraphQL way. It must wait for the answer.", nil),
			want:  want{to: rule, before: "Edit(text:openLedger)"},
		},
		"but not one that is all over the code": {
			files: letters("Never call `keepCopy` twice.", common),
			want:  want{to: rule, notBefore: "Edit(text:keepCopy)"},
		},
		"where a name beside a ban is defined": {
			files: letters("It has one `keepCopy` for each thread. Never share it.", common),
			want:  want{to: rule, loads: "tools/keep/copy.py", skips: "src/money/a.ts"},
		},
		"a prompt with a brand that a ban speaks of": {
			files: letters("We call them Swallow. Never put Swallow in a route.", nil),
			want:  want{to: rule, phrase: "swallow"},
		},
		"a command on a path in the home folder": {
			files: letters("Never count the files in `~/.shop/outbox/*.eml`.", nil),
			want:  want{to: rule, before: "Bash(*.shop/outbox*)"},
		},
		"all code, if most tasks load the text anyway": {
			files: letters("All code must sign. Use `shop serve`, `shop check` or `shop send`.", common),
			want:  want{to: rule, before: "Bash(shop send *)", loads: "scripts/new.sh tools/new.rb", skips: "roles/lead.md"},
		},
		"a route that a table guards": {
			files: letters("Hi.\n\n| URL | Required |\n| --- | --- |\n| `/outbox/*`, `/api/*`, `/tmp/x` | staff |\n\n", nil),
			want:  want{to: rule, before: "Edit(text:/outbox/*)"},
		},
		"a prompt with the abbreviation in its heading": {
			files: letters("Hi.\n\n### UAT stack\n\nUAT is shared. Read the UAT guide.", common),
			want:  want{to: rule, phrase: "uat", loads: "run.uat.yml"},
		},
		"the user interface, for what is on a screen": {
			files: letters("Its button must stay.", files{"src/ui/page.ts": "x"}),
			want:  want{to: rule, loads: "src/ui/new.ts", skips: "src/money/a.ts"},
		},
		"the other way to add a package": {
			files: letters("Always think before `pnpm add mailer`.", nil),
			want:  want{to: rule, before: "Bash(pnpm install *)"},
		},
		"the make targets and scripts that run a banned command": {
			files: letters("Never run `go test ./...` here.", files{"Makefile": "unit:\n\tgo test ./...\nall: unit\n"}),
			want:  want{to: rule, before: "Bash(make all *)"},
		},
		"the make target that runs a banned task": {
			files: letters("Never run `rails db:drop` here.", files{"Makefile": "reset:\n\trails db:drop\n"}),
			want:  want{to: rule, before: "Bash(make reset *)"},
		},
		"a file that is called after its folder": {
			files: files{
				"CLAUDE.md":             top + "## Sums (`src/money/`)\n\nNever round twice. KEY\n" + story(8),
				"src/web/show_money.ts": "x",
			},
			want: want{to: ".claude/rules/sums.md", loads: "src/web/show_money.ts", skips: "tools/a.py"},
		},
		"a file that the opening of its section names": {
			files: files{
				"CLAUDE.md": top + "## About\n" + story(25) + "## Rates\n\nThey are all kept in `rates/all.toml`.\n\n" +
					"- `src/money/`: KEY Always add a row. " + strings.ReplaceAll(story(30), "\n", " ") + "\n" +
					"- `src/mail/`: " + strings.ReplaceAll(story(30), "\n", " ") + "\n",
				"rates/all.toml": "x",
			},
			want: want{to: ".claude/rules/money.md", loads: "rates/all.toml", skips: "src/mail/a.ts"},
		},
		"what must be kept out of a commit stays": {
			files: files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n" + story(30) + "Do not manually commit one. KEY\n"},
			want:  want{stays: staysSmall},
		},
		"a built folder that git does not know": {
			files: letters("Never edit the copies in `dist/`.", nil),
			want:  want{to: rule, loads: "dist/mail.js"},
		},
		"the settings that it names": {
			files: letters("They go to `MAIL_HOST`.", common),
			want:  want{to: rule, loads: ".env", skips: "src/web/a.ts"},
		},
		"a brand in quotes, as a key would spell it": {
			files: letters(`We call them Swallow. Never put "Swallow" in a key.`, nil),
			want:  want{to: rule, before: "Edit(text:swallow)"},
		},
		"a prompt with the folder in its heading": {
			files: letters("Never sign one twice.", nil),
			want:  want{to: rule, phrase: "mail"},
		},
		"a prompt with an abbreviation that opens its row": {
			files: letters("Hi.\n\n| On | Do |\n| --- | --- |\n| SMTP, DKIM | Read the guide |\n\n", nil),
			want:  want{to: rule, phrase: "dkim"},
		},
		"a database client, for a statement that is set as code": {
			files: letters("Never apply `ALTER` without a migration.", nil),
			want:  want{to: rule, before: "Bash(psql *)"},
		},
		"a comment on an issue": {
			files: letters("Write issue comments in English.", nil),
			want:  want{to: rule, before: "Bash(gh issue *)"},
		},
		"an order that ends a sentence": {
			files: letters("They have one shape — add fields in scripts too.", files{"scripts/send.ts": "x"}),
			want:  want{to: rule, loads: "scripts/new.sh"},
		},
		"a Dockerfile that is yet to be written": {
			files: letters("Never send one from a Dockerfile.", nil),
			want:  want{to: rule, loads: "Dockerfile"},
		},
		"what nobody will ask for stays": {
			files: files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n" + story(30) +
				"`sendLetter` is there to be used without being asked. KEY\n"},
			want: want{stays: staysOrder},
		},
	})
}

func TestANarrowScopeForOrdersIsADoubt(t *testing.T) {
	for text, isDoubt := range map[string]bool{"Never sign a letter twice. ": true, "A letter has a sender. ": false} {
		project := files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n\nKEY " + strings.Repeat(text, 60)}
		move := fate(t, propose(t, open(t, project), 0), project, "KEY")
		if move.To == "" || (move.Doubt != "") != isDoubt {
			t.Errorf("%s: got %+v", text, move)
		}
	}
}

func TestWrappingAnOrderChangesNoPlace(t *testing.T) {
	placeOf := func(text string) string {
		project := files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n" + story(30) + text + " KEY\n"}
		move := fate(t, propose(t, open(t, project), 0), project, "KEY")
		return fmt.Sprint(move.To, move.Paths, move.Before)
	}
	for _, text := range []string{
		"Against a shared base never run the Prisma command `npx prisma migrate reset`.",
		"You must never change the Stripe keys without the approval of the user.",
	} {
		want := placeOf(text)
		for at := range text {
			if text[at] != ' ' {
				continue
			}
			if wrapped := text[:at] + "\n" + text[at+1:]; placeOf(wrapped) != want {
				t.Errorf("%q goes to %s, want %s", wrapped, placeOf(wrapped), want)
			}
		}
	}
}

func TestWhatSaysWhenAnOrderIsDueHoldsForAllOfIt(t *testing.T) {
	items := strings.Repeat("- Each `sendLetter` has a `LetterBody` that was signed by the keeper of the shop\n", 12)
	section := func(text string) files {
		return files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n" + story(30) + text}
	}
	checkPlaces(t, map[string]placing{
		"a list for every commit": {
			files: section("Before committing, verify:\n\n" + items + "- The log is current. KEY\n"),
			want:  want{to: ".claude/rules/letters-scripts.md", before: commitCall},
		},
		"a list of what to ask about": {
			files: section("Ask before any of these:\n\n" + items + "- Dropping an address. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"the start of a task, in another language": {
			files: section("Sempre atualize a cópia antes de começar. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"the steps at the end of a task": {
			files: section("1. Never mark work complete without a test.\n2. Then call `sendLetter`. KEY\n"),
			want:  want{stays: staysOrder},
		},
		"subsections after a lead": {
			files: section("When asked for one, go on:\n\n### First\n" + story(20) + "### Second\n\nKEY\n" + story(20)),
			want:  want{stays: staysOrder},
		},
		"the start of a session, in Spanish": {
			files: files{"CLAUDE.md": top + story(30) + "## Git al inicio de cada sesión\n\n`git fetch` KEY\n" + story(30)},
			want:  want{stays: staysOrder},
		},
	})
}

func TestWhatMisleadsApartIsNotTorn(t *testing.T) {
	for name, text := range map[string]string{
		"ticks and crosses": "## Reference\n\n| Year | Rates |\n| --- | --- |\n| 1999 | ✅ FIRST |\n" +
			strings.Repeat("| 2000 | ✅ Complete since the spring |\n", 30) + "| 2001 | ❌ LAST |\n",
		"a short table": "## Commits\n" + story(10) +
			"### Types\n\n| Type | For |\n| --- | --- |\n| feat | A new thing FIRST |\n| fix | A fault LAST |\n",
		"an order and its exception": "## Sums\n\nNever round without asking. FIRST\n\n**Exception:** LAST " + money +
			strings.Repeat("\n"+money, 10),
		"a list and its sample": "## Abilities\n\nMany.\n\nIn `src/money/`:\n" + strings.Repeat("- "+money, 6) +
			"- Example FIRST:\n```text\nLAST\n```\n" + strings.Repeat("\nAlways ring the bell twice.\n", 900),
	} {
		project := files{"CLAUDE.md": top + story(30) + text}
		plan := propose(t, open(t, project), 0)
		if first, last := fate(t, plan, project, "FIRST"), fate(t, plan, project, "LAST"); first.To != last.To {
			t.Errorf("%s: one part goes to %q and another to %q", name, first.To, last.To)
		}
	}
}

func TestNoEverydayWordBecomesAKeyword(t *testing.T) {
	for text, want := range map[string][]string{
		"Never send them through Mailgun. Mailgun is slow.":                                          {"mailgun"},
		"Never call out over HTTP. HTTP is slow.":                                                    nil,
		"| Who | Reads | Signs |\n| - | - | - |\n| a | ❌ Nunca | Quizás |\n| b | ❌ Nunca | Quizás |": nil,
		"Never sign one LAST. LAST is late.":                                                         nil,
		"Hello.\n\n```text\n❌ Reword Existing ones\n❌ Send Existing ones\n```\n":                     nil,
	} {
		project := letters(text, nil)
		got := fate(t, propose(t, open(t, project), 0), project, "KEY").Keywords
		if got = slices.DeleteFunc(got, func(word string) bool { return word == "mail" }); !slices.Equal(got, want) {
			t.Errorf("%q gives the keywords %q, want %q", text, got, want)
		}
	}
}

func TestABanOnRunningSomethingComesBeforeTheRun(t *testing.T) {
	const rule = ".claude/rules/letters.md"
	apart := func(text string) files {
		return files{"CLAUDE.md": top + "## Letters (`src/mail/`)\n" + story(30) + text + " KEY\n"}
	}
	checkPlaces(t, map[string]placing{
		"no command is shown": {files: apart("Do not run migrations."), want: want{stays: staysOrder}},
		"how to run one":      {files: apart("Never use a pipe when running tests."), want: want{stays: staysOrder}},
		"where to begin":      {files: apart("Always use worktrees for a feature."), want: want{stays: staysOrder}},
		"a run of the code":   {files: apart("Never run `sendLetter` twice."), want: want{to: rule}},
		"an option": {
			files: apart("NEVER use `--no-verify`."), want: want{to: rule, before: "Bash(* --no-verify *)"},
		},
		"a variable in a style sheet": {
			files: apart("Never use `--dark-ink` as a color."), want: want{to: rule, notBefore: "Bash(* --dark-ink *)"},
		},
		"an option that is recommended": {
			files: apart("Never pass `--all`; use `--dry-run`."), want: want{to: rule, notBefore: "Bash(* --dry-run *)"},
		},
		"a script with an option": {
			files: apart("Never run `./bin/task --purge`."), want: want{to: rule, before: "Bash(./bin/task *)"},
		},
		"the example of a container": {
			files: apart("Never run `kubectl exec web sh`."), want: want{to: rule, before: "Bash(kubectl exec *)"},
		},
		"a task behind its runner": {
			files: apart("Never run `bundle exec rails db:drop`."), want: want{to: rule, before: "Bash(rails db:drop*)"},
		},
		"text that is not UTF-8": {
			files: apart("F\xfcr gr\xf6\xdfere \xc4nderungen \xfcbrigens: never edit. `a.b` is `c.d`."), want: want{to: rule},
		},
		"a task with a colon": {
			files: apart("Do not run `bin/rails credentials`."), want: want{to: rule, before: "Bash(rails credentials*)"},
		},
		"an option of every commit": {
			files: files{"CLAUDE.md": top + "## Pull requests\n\nUse `gh pr view`.\n" + story(30) +
				"Always sign off with `git commit -s`. KEY\n"},
			want: want{to: ".claude/rules/pull-requests.md", before: commitCall},
		},
		"the project's own program": {
			files: apart("`zq send`, `zq sort` and `zq seal` work. Do not use `zq wipe`."),
			want:  want{to: rule, before: "Bash(zq wipe *)", notBefore: "Bash(zq *)"},
		},
		"the everyday calls of that program": {
			files: apart("`zq dev`, `zq test` and `zq lint` work. Do not use `zq wipe`."), want: want{stays: staysEveryday},
		},
		"a program that only a sample shows": {
			files: apart("```sh\nzq send\nzq sort\n```\n\nAlways back up, then use `zq seal --all`."),
			want:  want{to: rule, before: "Bash(zq seal *)"},
		},
		"the sample beneath an order": {
			files: apart("Always pass the character set: KEY\n\n```sh\nmysql --utf8 shop\ngit add dump\n```\n\n"),
			want:  want{to: rule, before: "Bash(mysql *)", notBefore: "Bash(git add *)"},
		},
		"a look beside an order": {
			files: apart("Never sign one twice. `git blame` tells who did."),
			want:  want{to: rule, notBefore: "Bash(git blame *)"},
		},
		"any call of a program that acts elsewhere": {
			files: apart("Never ship alone:\n\n```sh\nrailway up\nrailway logs\n```\n\nIt is slow."),
			want:  want{to: rule, before: "Bash(railway *)"},
		},
		"a wait for it": {files: apart("Present the mail and wait for explicit approval."), want: want{stays: staysOrder}},
		"an approval":   {files: apart("Such mails need my approval."), want: want{stays: staysOrder}},
		"the sentence beside an order": {
			files: apart("`make seal` signs them. Never sign one twice."), want: want{to: rule, before: "Bash(make seal *)"},
		},
		"a word in code is no dependency": {
			files: apart("Always tag them `deps`."), want: want{to: rule, notBefore: "Bash(npm install *)"},
		},
		"a call that must wait": {
			files: apart("Always build them before `pio run -e a`."), want: want{to: rule, before: "Bash(pio run *)"},
		},
		"a push among other bans": {
			files: apart("Do not call `sendLetter` twice, or push to `main`."), want: want{to: rule, before: pushCall},
		},
		"a program behind its runner": {
			files: apart("Never run `bundle exec annotate`."), want: want{to: rule, before: "Bash(bundle exec annotate *)"},
		},
	})
}

func TestAnOrderReachesTheRestOfItsKind(t *testing.T) {
	const rule = ".claude/rules/letters.md"
	code := func(title string) files {
		project := files{"CLAUDE.md": top + "## About\n" + story(25) + "## " + title + "\n\nKEY\n\n" +
			strings.Repeat("Always use "+money+"\n", 6)}
		for i := range 6 {
			project[fmt.Sprintf("widget/v%d.ts", i)] = "x"
		}
		return project
	}
	users := files{}
	for i := range 150 {
		users[fmt.Sprintf("src/web/v%d.ts", i)] = strings.Repeat("console PostService useEffect\n", max(20-i, 0))
	}
	users["src/mail/post.ts"] = "class PostService {}"
	views := files{"src/web/a.fxml": "x", "src/web/b.fxml": "x", "src/web/c.fxml": "x"}
	checkPlaces(t, map[string]placing{
		"a title on all code": {
			files: code("Coding standards"),
			want:  want{to: ".claude/rules/coding-standards.md", loads: "widget/new.ts src/web/a.ts", skips: "tools/a.py"},
		},
		"a title on some code":  {files: code("Sums"), want: want{to: ".claude/rules/sums.md", skips: "widget/new.ts"}},
		"a title on every task": {files: code("Rules (always apply)"), want: want{stays: staysGlobal}},
		"a title on everything": {files: code("Golden rules"), want: want{stays: staysGlobal}},
		"the folder above an example": {
			files: files{
				"CLAUDE.md":      top + "## Samples (`mods/demo/`)\n\nBase a new mod on it. KEY\n" + story(30),
				"mods/demo/a.ts": "x", "mods/clock/a.ts": "x",
			},
			want: want{to: ".claude/rules/samples.md", loads: "mods/next/a.ts"},
		},
		"a kind of file": {files: letters("Always translate FXML.", views), want: want{to: rule, loads: "ui/d.fxml"}},
		"a file at the top": {
			files: letters("Do not alter `/NOTICE` or `ship-*.yaml`.", files{"NOTICE": "x", "ship-a.yaml": "x"}),
			want:  want{to: rule, loads: "NOTICE ship-b.yaml", skips: "package.json"},
		},
		"a banned member, of which each part is a common word": {
			files: letters("Never use `console.log`.", users),
			want:  want{to: rule, before: "Edit(text:console.log)"},
		},
		"a name that many files hold": {
			files: letters("Always go through `PostService` in `useEffect`.", users),
			want:  want{to: rule, before: "Edit(text:PostService)"},
		},
		"a folder in prose": {
			files: letters("The post-office must sign them.", files{"apps/post-office/a.ts": "x"}),
			want:  want{to: rule, loads: "apps/post-office/b.ts"},
		},
	})
}

func TestTheEverydayLinesOfALongListOfCommandsStay(t *testing.T) {
	list := "## Commands\n\n- `just test` runs the tests. KEY\n"
	for i := range 60 {
		list += fmt.Sprintf("- `just probe%d` looks into part %d of the running shop\n", i%2, i)
	}
	checkPlaces(t, map[string]placing{
		"a test": {files: files{"CLAUDE.md": top + "## About\n" + story(25) + list}, want: want{stays: staysEveryday}},
	})
}

func TestAnOrderForAllOtherFilesStays(t *testing.T) {
	about := func(folder, file, order string) files {
		return files{"CLAUDE.md": top + "## Part (`" + folder + "`)\n" + story(30) + order + " KEY\n", folder + file: "x"}
	}
	stays := want{stays: staysOrder}
	moves := want{to: ".claude/rules/part.md"}
	checkPlaces(t, map[string]placing{
		"no imports":         {files: about("legacy/", "a.ts", "Never import from `legacy/`."), want: stays},
		"its own imports":    {files: about("legacy/", "a.ts", "Never import from `src/web/`."), want: moves},
		"a document":         {files: about("docs/", "a.md", "When you add a call, update `docs/a.md`."), want: stays},
		"translations":       {files: about("locales/", "en.json", "Never hard-code text."), want: stays},
		"a migration":        {files: about("db/migrations/", "a.py", "After you change a model, add one."), want: stays},
		"a duty in its code": {files: about("till/", "a.zig", "When you add a drawer, list it."), want: moves},
		"its use":            {files: about("ui/", "a.ts", "Always use the buttons in `ui/`."), want: stays},
		"kept in step":       {files: about("docs/", "a.md", "Keep `docs/a.md` in sync."), want: stays},
		"the root":           {files: about("scratch/", "a.txt", "Never create files in the repo root."), want: stays},
	})
}

func TestAPlainBanIsAnOrderInOtherLanguages(t *testing.T) {
	for _, ban := range []string{
		"请勿使用 moment。", "No uses moment.", "N'utilisez pas moment.", "Verwende kein moment.", "Não use moment.",
		"Tu DOIS le signaler.",
	} {
		if !isOrder(strings.ToLower("2025: " + ban)) {
			t.Errorf("%s is not taken for an order", ban)
		}
	}
}

func TestADeedAtTheForgeIsAwaitedHoweverTheProjectDoesIt(t *testing.T) {
	const rule = ".claude/rules/merge-requests.md"
	with := func(name, text string) files {
		return files{"CLAUDE.md": top + "## Merge requests\n\nAlways link the ticket. KEY\n" + story(30), name: text}
	}
	checkPlaces(t, map[string]placing{
		"GitLab":  {files: with(".gitlab-ci.yml", "x"), want: want{to: rule, before: "Bash(glab mr *)"}},
		"neither": {files: with("a.yml", "x"), want: want{to: rule, before: prCall, notBefore: "Bash(glab mr *)"}},
		"a server": {
			files: with(".mcp.json", `{"mcpServers": {"github": {}}}`), want: want{to: rule, before: "mcp__github__*_request*"},
		},
	})
}

func TestAnEntryLoadsWithTheFolderAfterItsLabel(t *testing.T) {
	all := map[string]placing{}
	for _, opening := range []string{"**Post** (`src/mail/`):", "**Post** — `src/mail/`.", "Code in `src/mail/`:"} {
		text := strings.ReplaceAll(story(30), "\n", " ")
		all[opening] = placing{
			files: files{"CLAUDE.md": top + "## Parts\n\n- " + opening + " KEY" + text + "\n- **Desk**:" + text + "\n"},
			want:  want{to: ".claude/rules/parts.md", loads: "src/mail/a.ts"},
		}
	}
	all["a helper that an order names"] = placing{
		files: files{"CLAUDE.md": top + "## About\n" + story(25) + "## Conventions\n\n" +
			"- **Dates** (`src/mail/a.ts`): always store UTC. KEY" + strings.ReplaceAll(story(30), "\n", " ")},
		want: want{stays: staysOrder},
	}
	checkPlaces(t, all)
}

func TestATopicOfGitWaitsForItsOwnCommand(t *testing.T) {
	checkPlaces(t, map[string]placing{"the stash": {
		files: files{"CLAUDE.md": top + "## Git stash\n\nAlways name it. KEY\n" + story(30)},
		want:  want{to: ".claude/rules/git-stash.md", before: "Bash(git stash *)"},
	}})
}

func TestNewFilesBesideAMainFileInTheHostsFolder(t *testing.T) {
	text := "## Commits\n\nAlways keep this list short.\n\nNew senders must be small. KEY\n"
	checkPlaces(t, map[string]placing{"a folder without code": {
		files: files{".claude/CLAUDE.md": top + text + story(30)},
		want:  want{to: ".claude/rules/commits.md", before: commitCall, loads: ".claude/CLAUDE.md"},
	}})
}
