package trigger

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"rulekeeper/internal/cache/cachetest"
	"rulekeeper/internal/shell"
)

func TestCalls(t *testing.T) {
	for _, c := range []struct {
		trigger      string
		fires, stays []string
	}{
		{
			"Bash(git commit *)",
			[]string{
				"Bash(git commit)", "Bash(git add . && git  commit -m x)", "Bash(git -C x commit)",
				"Bash(timeout 5 /usr/bin/git commit)", "PowerShell(git commit -m x)", "Monitor(git commit)",
			},
			[]string{"Bash", "Bash(git commit-tree x)", "Bash(echo git commit)", "Bash(git log --grep 'git commit')"},
		},
		{"Bash(npm run test:*)", []string{"Bash(npm run test)", "Bash(npm run test:unit)"}, []string{"Bash(npm run tests)"}},
		{"Bash(git push * --force*)", []string{"Bash(git push a b --force)"}, []string{"Bash(git push a b)"}},
		{
			"Bash(gh pr create *)",
			[]string{"Bash(gh -R a/b pr create)", "Bash(gh pr --repo=a/b create -f)", "Bash(gh $FLAGS pr -R $REPO create)"},
			[]string{"Bash(gh pr view create)", "Bash(gh pr --repo=a/b view create)", "Bash(gh pr -R a/b)"},
		},
		{"Bash(make deploy *)", []string{"Bash(make -j 4 A=b deploy)", "Bash(make -j deploy)"}, []string{"Bash(make -j a)"}},
		{"Bash(make test*)", []string{"Bash(make -C tests test)"}, []string{"Bash(make -C tests a)"}},
		{"Bash(make V=* ship)", []string{"Bash(make -C a V=1 ship)"}, []string{"Bash(make -C a ship)"}},
		{"Bash(*kubectl delete*)", []string{"Bash(kubectl -n a delete b)"}, []string{"Bash(kubectl -n a get delete)"}},
		{"Bash(eslint *)", []string{"Bash(pnpm exec -w eslint)", "Bash(op run --env-file a eslint -- b)"}, nil},
		{"Bash(uv run pytest *)", []string{"Bash(uv run --frozen pytest)"}, []string{"Bash(uv run --with pytest a)"}},
		{"Bash(python a.py *)", []string{`PowerShell(python .\a.py)`}, []string{"Bash(python -m black a.py)"}},
		{"Bash(npm test *)", []string{"Bash(direnv exec . npm test -- -u)", "Bash(dotenv -e a npm test -- -u)"}, nil},
		{`PowerShell(.\bin\a.ps1 *)`, []string{`PowerShell(.\bin\a.ps1)`, `PowerShell(pwsh -File .\bin\a.ps1 b)`}, nil},
		{"Bash(./gradlew test *)", []string{`PowerShell(.\gradlew.bat test)`}, nil},
		{"Bash(git branch -D *)", []string{"PowerShell(Git branch -D a)"}, []string{"PowerShell(git branch -d a)"}},
		{"mcp__a__b(labels:bug)", []string{`mcp__a__b(labels:["a","bug"])`}, []string{`mcp__a__b(labels:["debug"])`}},
		{"Bash(npx prisma:*)", []string{"Bash(npx -y prisma migrate)"}, []string{"Bash(npx -y -- a prisma)"}},
		{"Bash(docker compose up -d)", []string{"Bash(docker compose -f a -p b up -d)"}, []string{"Bash(docker compose up)"}},
		{"Bash(npx prisma db *)", []string{"Bash(pnpm exec prisma db push)", "Bash(prisma db)"}, []string{"Bash(prisma)"}},
		{"Bash(npm install *)", []string{"Bash(npm i a)"}, []string{"Bash(npm init)"}},
		{"Bash(npm run test:*)", []string{"Bash(npm test)", "Bash(npm t)"}, []string{"Bash(npm run lint)"}},
		{"Bash(pnpm build *)", []string{"Bash(pnpm run build)"}, []string{"Bash(pnpm run lint)"}},
		{"Bash(pnpm run build *)", []string{"Bash(pnpm build)"}, nil},
		{"Bash(pnpm run *)", []string{"Bash(pnpm run a)"}, []string{"Bash(pnpm install)"}},
		{"Bash(mvn deploy *)", []string{"Bash(./mvnw clean -q deploy)"}, []string{"Bash(mvn clean install)"}},
		{"Bash(./gradlew publish *)", []string{"Bash(gradle clean publish)", "Bash(./gradlew :app:publish)"}, nil},
		{"Bash(pnpm exec prisma *)", []string{"Bash(npx prisma db)"}, []string{"Bash(pnpm exec jest)"}},
		{"Bash(gradle test *)", nil, []string{"Bash(./gradlew build -x test)", "Bash(gradle build -x :app:test)"}},
		{"Bash(pdm run alembic *)", []string{"Bash(alembic upgrade head)"}, []string{"Bash(pdm run pytest)"}},
		{"Bash(pdm run test *)", []string{"Bash(pdm run test -x)"}, []string{"Bash(test -f a)"}},
		{"Bash(sudo reboot *)", []string{"Bash(sudo reboot)"}, []string{"Bash(reboot)"}},
		{"Bash(docker-compose*)", []string{"Bash(docker compose up)"}, []string{"Bash(docker run a)"}},
		{"Bash(uv run *)", []string{"Bash(uv run a)"}, []string{"Bash(a)"}},
		{"Bash(make deploy *)", []string{"Bash(make build deploy)"}, []string{"Bash(make -C deploy build)"}},
		{"Bash(docker-compose up *)", []string{"Bash(docker compose up)", "Bash(docker-compose up)"}, nil},
		{"Bash(cargo fmt *)", []string{"Bash(cargo +nightly fmt)"}, []string{"Bash(cargo +nightly help fmt)"}},
		{"Bash(git push origin *)", []string{"Bash(git -C a push -f origin)"}, []string{"Bash(git -p log push origin)"}},
		{"Bash(python manage.py *)", []string{"Bash(python3.12 -u manage.py)"}, []string{"Bash(pythonic manage.py)"}},
		{
			"Bash(prisma migrate *)",
			[]string{
				"Bash(yarn workspace db prisma migrate)", "Bash(bun run prisma migrate)", "Bash(npm exec -w db -- prisma migrate)",
				"Bash(doppler run -p a -c dev -- prisma migrate)", "Bash(nix develop .#dev -c prisma migrate)",
			},
			[]string{"Bash(yarn add prisma migrate)", "Bash(npm exec jest -- prisma migrate)"},
		},
		{
			"Bash(pytest *)",
			[]string{"Bash(op run --account my -- pytest)", "Bash(dotenvx run -f .env .env.local -- pytest -x)"},
			[]string{"Bash(op run -- npm test -- pytest)"},
		},
		{
			"Bash(python3 scripts/ship.py *)",
			[]string{
				"Bash(python3 ./scripts/ship.py)", "Bash(python -u /p/scripts/ship.py a)", "Bash(cd scripts && python3 ship.py)",
				`Bash(python "$ROOT/scripts/ship.py")`, "Bash(./scripts/ship.py a)", "Bash(uv run scripts/ship.py)",
			},
			[]string{"Bash(python scripts/a.py scripts/ship.py)", "Bash(python -m black scripts/ship.py)"},
		},
		{
			"Bash(rm -rf *)", []string{"Bash(rm -r -f a)", "Bash(rm -f a -r)", "Bash(rm -rvf a)"},
			[]string{"Bash(rm -r a)", "Bash(rm -f -- -r)"},
		},
		{"Bash(bash bin/ship-*.sh *)", []string{"Bash(./bin/ship-prod.sh)"}, []string{"Bash(cat bin/ship-prod.sh)"}},
		{"Bash(python *.py)", []string{"Bash(python a.py)"}, []string{"Bash(cat a.py)"}},
		{
			"Bash(scripts/ship.js *)", []string{"Bash(node ./scripts/ship.js a)"},
			[]string{"Bash(node --check scripts/ship.js)", "Bash(node -pe scripts/ship.js)", "Bash(bash -n scripts/ship.js)"},
		},
		{
			"Bash(node bin/a.js *)",
			[]string{
				`PowerShell(node .\bin\a.js)`, "Bash(node -r dotenv/config ./bin/a.js)", "Bash(node --env-file .env /p/bin/a.js)",
			},
			[]string{"Bash(node b.js bin/a.js)"},
		},
		{"Bash(bash bin/a.sh *)", []string{"Bash(bash -e ./bin/a.sh)", "Bash(bash -euo pipefail bin/a.sh)"}, nil},
		{
			"Bash(uv run python bin/a.py *)", []string{"Bash(uv run python3 ./bin/a.py)", "Bash(uv run -q python /p/bin/a.py)"},
			[]string{"Bash(uv run python bin/b.py)"},
		},
		{"Bash(go test ./api *)", []string{"Bash(go test api)"}, []string{"Bash(go test ./v2/api)"}},
		{"Bash(helm --env prod *)", []string{"Bash(helm get --env=prod)"}, []string{"Bash(helm get --env=dev prod)"}},
		{"Bash(helm --env=prod *)", []string{"Bash(helm get --env prod)"}, []string{"Bash(helm get --env dev)"}},
		{"Bash(git clean -fd *)", []string{"Bash(git clean -xdf)"}, []string{"Bash(git clean -f)", "Bash(git clean -nd)"}},
		{"WebFetch(localhost:3000)", []string{"WebFetch(http://localhost:3000/a)"}, []string{"WebFetch(http://localhost/)"}},
		{"Bash(bun*)", []string{"Bash(bunx a)"}, []string{"Bash(node build/bundle.js)"}},
		{"Bash(*origin/main*)", []string{"Bash(git reset --hard origin/main)"}, []string{"Bash(python main.py)"}},
		{"Bash(*/gradlew *)", []string{"Bash(./gradlew a)"}, nil},
		{"Bash(git tag * *)", []string{"Bash(git tag a b)"}, []string{"Bash(git tag)"}},
		{"Bash(git push origin --delete *)", []string{"Bash(git push --delete origin a)"}, []string{"Bash(git push origin)"}},
		{"Bash(git push -f origin *)", []string{"Bash(git push origin -f a)"}, []string{"Bash(git push -f a)"}},
		{"Bash(git add src/a.ts *)", []string{"Bash(git add ./src/a.ts)"}, []string{"Bash(git add lib/a.ts)"}},
		{"Bash(git log -1 *)", []string{"Bash(git log -p -1)"}, []string{"Bash(git log -10)"}},
		{"Bash(kubectl -n prod delete *)", []string{"Bash(kubectl delete -n prod a)"}, []string{"Bash(kubectl delete -n a)"}},
		{
			"Bash(python -c *)", []string{"Bash(python -W ignore -c a)"},
			[]string{"Bash(python -m pytest -c a)", "Bash(python -u a.py -c b)"},
		},
		{"Bash(bash ./bin/*)", []string{"Bash(bash bin/a.sh)", "Bash(bash ./bin/a.sh)"}, []string{"Bash(bash a.sh)"}},
		{"Bash(npx ui@2 add *)", []string{"Bash(npx ui add a)", "Bash(npx -y ui@latest add)"}, []string{"Bash(npx uix add)"}},
		{"Bash(npx @a/cli *)", []string{"Bash(npx @a/cli@1 go)"}, []string{"Bash(npx @b/cli go)"}},
		{"Bash(./script/test *)", []string{"Bash(script/test a)", "Bash(sh ./script/test)"}, []string{"Bash(test -f a)"}},
		{"Bash(npm run test*)", []string{"Bash(npm run -w a test)"}, []string{"Bash(npm run --workspace test-utils build)"}},
		{
			"Bash(git commit --amend *)", []string{"Bash(git commit -a --amend)", "Bash(git commit -m a --amend -q)"},
			[]string{`Bash(git commit -m "no --amend")`, "Bash(git commit -m --amend)", "Bash(git log --amend)"},
		},
		{"Bash(kubectl -n prod *)", []string{"Bash(kubectl get pods -n prod)"}, []string{"Bash(kubectl get prod -n dev)"}},
		{"Bash(python -m pytest *)", []string{"Bash(python -u -m pytest)"}, []string{"Bash(python -m pip -m a)"}},
		{"Bash(rm -rf *)", []string{"Bash(rm a -rf)"}, []string{"Bash(rm a -- -rf)"}},
		{"Bash(git push * --force *)", []string{"Bash(git push --force origin)"}, []string{"Bash(git push origin)"}},
		{"Bash(git push :*)", []string{"Bash(git push origin main)"}, []string{"Bash(git pull)"}},
		{"Bash(psql *BEGIN; DELETE*)", []string{`Bash(psql -c "BEGIN; DELETE FROM t")`}, nil},
		{
			"Read(data/**)",
			[]string{
				"Bash(cat data/a)", "Bash(cd data && head a)", "Bash(jq .b data/a)", "Bash(diff b data/a)",
				"Bash(grep -e b data/a c)", "Bash(sed -n ${N}p data/a)", "Bash(sort -k 2 data/a)",
			},
			[]string{"Bash(cat a)", "Bash(ls data)", "Bash(grep data a)", "Bash(sort -o data/b a)",
				"Bash(cd data && ls | jq -e .a | cut -d ' ' -f 1 | head -n 3)"},
		},
		{"Write(db/**)", []string{"Bash(echo a > db/a)"}, []string{"Bash(cat db/a)"}},
		{"Skill(/ship)", []string{"Skill(ship)"}, []string{"Skill(shop)"}},
		{"WebFetch(localhost)", []string{"WebFetch(http://localhost:80/a)"}, []string{"WebFetch(http://a/localhost)"}},
		{"WebFetch(a.example/b/*)", []string{"WebFetch(https://a.example/b/c)"}, []string{"WebFetch(https://a.example/c)"}},
		{"WebFetch(domain: https://a.example/)", []string{"WebFetch(http://a.example/b)"}, []string{"WebFetch(http://a)"}},
		{"[Agent, Edit(src/*.{ts,tsx})]", []string{"Agent", "Edit(src/a.tsx)"}, []string{"Edit(a.ts)"}},
		{"Bash(make)", []string{"Bash(make)"}, []string{"Bash(make all)"}},
		{"Bash(./scripts/ship.sh *)", []string{"Bash(cd scripts && ./ship.sh x)"}, []string{"Bash(cat scripts/ship.sh)"}},
		{"Bash(env.sh *)", []string{"Bash(source tools/env.sh)", "Bash(. ./env.sh && make)"}, []string{"Bash(. x env.sh)"}},
		{"Bash(scripts/*)", []string{"Bash(./scripts/a.sh)", "Bash(bash scripts/a.sh x)"}, []string{"Bash(ls scripts/)"}},
		{"Bash(git * --force *)", []string{"Bash(git push --force a)"}, []string{`Bash(git commit -m "no --force here")`}},
		{"Bash(git * --force*)", []string{"Bash(git push --force-with-lease)"}, []string{`Bash(git commit -m "no --force")`}},
		{"Bash(git * --force:*)", []string{"Bash(git push --force)"}, []string{`Bash(git commit -m "no --force")`}},
		{"Bash(git commit *)", nil, []string{"Bash(git 'commit x')"}},
		{"Bash(psql *DROP TABLE*)", []string{"Bash(psql -c 'DROP\n TABLE a')"}, []string{"Bash(echo psql DROP TABLE)"}},
		{`Bash(git commit -m "fix: *")`, []string{"Bash(git commit -m 'fix: a b')"}, []string{"Bash(git commit -m a)"}},
		{"Bash(rm -rf ~/*)", []string{"Bash(rm -rf ~/a)", `Bash(rm -rf "$HOME/a")`}, []string{"Bash(rm -rf a)"}},
		{"Bash(psql $PROD_URL *)", []string{`Bash(psql "$PROD_URL" -l)`}, []string{"Bash(psql local -l)"}},
		{"Bash(.venv/Scripts/python.exe:*)", []string{"Bash(.venv/Scripts/python.exe a)", "PowerShell(Python.EXE a)"}, nil},
		{"Bash(export DB_URL=*)", []string{"Bash(export DB_URL=a; ls)"}, []string{"Bash(export A=a)"}},
		{"Bash(prisma migrate *)", []string{"Bash(npx prisma@6 migrate dev)", `PowerShell(cmd /c "prisma migrate")`}, nil},
		{`Bash(git commit -m "fix\(ui\)*")`, []string{"Bash(git commit -m 'fix(ui): a')"}, nil},
		{"Bash(DB=a/b make *)", []string{"Bash(DB=a/b make all)"}, []string{"Bash(make all)"}},
		{`Bash(rm \*)`, []string{"Bash(rm '*')"}, []string{"Bash(rm a)"}},
		{"PowerShell(Remove-Item *)", []string{"PowerShell(remove-item a)"}, []string{"Bash(Remove-Item a)"}},
		{"PowerShell(Remove-Item -r *)", []string{"PowerShell(Remove-Item -R a)"}, nil},
		{"Edit(src/**)", []string{"Edit(src/a.ts)", "Write(/p/src/b.ts)"}, []string{"Edit", "Edit(a.ts)", "Read(src/a)"}},
		{
			"Edit(text:localStorage, old_*)",
			[]string{"Edit(text:window.localStorage.clear())", "Write(text:a = old_total)"},
			[]string{"Edit", "Edit(localStorage.ts)", "Edit(text:localStorageKey)", "Edit(text:localstorage)", "Read(old_a)"},
		},
		{
			"Edit(src/**)", []string{"Bash(cd src && echo x > a)", "Bash(sed -i s/a/b/ src/a)"},
			[]string{"Bash(echo x > a)", "Bash(cp a src/a)", "Bash(make > src/log)", "Bash(cat src/a)"},
		},
		{
			"Edit(text:old_*)", []string{"Bash(echo old_a >> a)", `Bash(sed -i a -e 's/\bold_a\b/b/')`},
			[]string{"Bash(grep old_a a > b)", "Bash(grep old_a a; echo a > b)", "Bash(sed -i s/a/b/ old_a)"},
		},
		{"Read(~/notes/*.md)", []string{"Read(/home/notes/a.md)"}, []string{"Read(notes/a.md)"}},
		{"Write(//etc/**)", []string{"Write(/etc/hosts)"}, []string{"Write(etc/hosts)", "Edit(/etc/hosts)"}},
		{"Agent", []string{"Agent", "Task(Explore)"}, []string{"ListAgents"}},
		{"Agent(Explore)", []string{"Agent(Explore)", "Agent(explore)"}, []string{"Agent"}},
		{"Agent(code-review*)", []string{"Agent(Code Reviewer)", "Agent(code_reviewer)"}, []string{"Agent(coder)"}},
		{"Agent(model:opus)", []string{"Agent(model:opus)"}, []string{"Agent(model:haiku)", "Agent"}},
		{"Skill(ship *)", []string{"Skill(ship)"}, []string{"Skill(shipping)"}},
		{
			"WebFetch(domain:*.example.com)",
			[]string{"WebFetch(https://A.example.com/x)"}, []string{"WebFetch(https://example.org/a.example.com)"},
		},
		{"mcp__git", []string{"mcp__git__push"}, []string{"mcp__github__push"}},
		{"mcp__github__create_*", []string{"mcp__github__create_issue"}, []string{"mcp__github__list_issues"}},
		{"mcp__db__query(DROP *)", []string{"mcp__db__query(DROP TABLE a)"}, []string{"mcp__db__query(SELECT 1)"}},
		{"Bash(git commit *", nil, []string{"Bash(git commit -m x)"}},
		{"Bash()", nil, []string{"Bash(ls)"}},
	} {
		for _, written := range slices.Concat(c.fires, c.stays) {
			call, err := ParseCall(written, "/p", "/home")
			if err != nil {
				t.Fatal(err)
			}
			if _, fired := NewSet([]string{c.trigger}, nil).MatchCall(call); fired != slices.Contains(c.fires, written) {
				t.Errorf("%s fires before %s: %t", c.trigger, written, fired)
			}
		}
	}
}

func TestAReadThroughAGlob(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "[id]")
	if err := os.CopyFS(dir, fstest.MapFS{"data/users.csv": {}, "data/notes.txt": {}}); err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]bool{
		"Bash(head data/*.csv)": true, "Bash(cd data && grep a *)": true, "Bash(cat */u?ers.*)": true,
		"Bash(head data/*.txt)": false, "Bash(cat 'data/*.csv')": false, "Bash(ls data/*)": false,
	} {
		call, err := ParseCall(written, dir, "/home")
		if _, fired := NewSet([]string{"Read(data/users.csv)"}, nil).MatchCall(call); fired != want || err != nil {
			t.Errorf("fires before %s: %t, %v", written, fired, err)
		}
	}
}

func TestAProgramNamedLikeAnInput(t *testing.T) {
	call := NewCall("Bash", `{"command": "ls", "timeout": 5000}`, shell.Bash.Analyze("ls", "/p", "/home"), "/p", "/home")
	for written, want := range map[string]bool{"Bash(timeout:*)": false, "Bash(timeout:5000)": true} {
		if _, fired := NewSet([]string{written}, nil).MatchCall(call); fired != want {
			t.Errorf("%s fires: %t", written, fired)
		}
	}
}

func TestKeywords(t *testing.T) {
	set := NewSet(nil, []string{"release, Pull  Request", "デプロイ", "C++", "οδος", "don't"})
	for text, want := range map[string]string{
		"Prepare the RELEASE.": "release", "a pull\nrequest": "Pull Request", "本番にデプロイして": "デプロイ",
		"in c++ only": "C++", "ΟΔΟΣ": "οδος", "Don’t": "don't", "released": "",
		"prerelease": "", "pull the request": "",
	} {
		if got, _ := set.MatchText(NewText(text)); got != want {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestOneValueHoldsSeveral(t *testing.T) {
	got := NewSet([]string{"Bash(cut -d, *), Agent,"}, nil).Before
	if want := []string{"Bash(cut -d, *)", "Agent"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAListWithoutQuotesIsPutTogetherAgain(t *testing.T) {
	got := NewSet([]string{"Bash(a", "Agent", "Edit(text:a", "b", "c_*)", "Read"}, nil).Before
	if want := []string{"Bash(a", "Agent", "Edit(text:a, b, c_*)", "Read"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestQuotesAndCommasAsTheyAreTyped(t *testing.T) {
	got := NewSet([]string{"“Bash(a ‘b’)”, `Agent`"}, []string{"„Freigabe“", "发布，部署、‘it’s’; a|b", "“”"})
	want := Set{
		Before: []string{"Bash(a ‘b’)", "Agent"}, Keywords: []string{"Freigabe", "发布", "部署", "it’s", "a", "b"},
	}
	if !slices.Equal(got.Before, want.Before) || !slices.Equal(got.Keywords, want.Keywords) {
		t.Errorf("got %q", got)
	}
}

func TestFault(t *testing.T) {
	for written, want := range map[string]string{
		"Bash(git commit *)": "", "mcp__any__tool": "", "Task*": "", "Agent": "",
		"bash(git commit *)": "Bash(git commit *)", "Bsah(ls)": "Bash(ls)", "git commit": "Bash(git commit *)",
		"Bash(git commit *": "Bash(git commit *)", "Bash (ls)": "Bash(ls)", "Bash()": "Bash",
		"terraform": "Bash(terraform *)", "Bash(cd a && make *)": "Bash(make *)", "mcp_github": "mcp__SERVER__TOOL",
		"Bash(cd a; make *)": "Bash(make *)", "Bash(a || b)": "Bash(b)", `Bash(cd "a" && b)`: "Bash(b)",
		"Bash(make * 2>&1)":    "Bash(make *)",
		`Bash(grep "a | b" *)`: "",

		"Bash(a b:*, a c:*)": "Bash(a b:*), Bash(a c:*)", "Bash(a *|b *)": "Bash(a *), Bash(b *)",
		"Bash(a (b|c) *)": "Bash(a b *), Bash(a c *)", "Bash(a {b,c})": "Bash(a b), Bash(a c)",
		"Bash(^a b$)": "Bash(a b *)", "Bash(git commit.*)": "Bash(git commit *)", "Bash(lsof -i :*)": "",
		"Bash(a b: *)": "Bash(a b *)", "WebFetch(example.com/*)": "",
		"mcp__a:b": "mcp__SERVER__TOOL", "Bash(cat .env.*)": "", "Bash(git add .*)": "", "Bash(cut -d, *)": "",
		"Bash(find * {} +)": "", `Bash(jq "{a,b}" *)`: "", "Bash(a -m fix: *)": "", "WebFetch(https://example.com/*)": "",

		"Skill(a, b)": "Skill(a), Skill(b)", "Agent(a|b)": "Agent(a), Agent(b)", "Agent(prompt:*a, b*)": "",
		"WebFetch(domain:a.com, domain:b.com)": "WebFetch(domain:a.com), WebFetch(domain:b.com)",
		`Edit(src\db\**)`:                      "Edit(src/db/**)", `Edit(\[id\].ts)`: "", `Edit(text:a\b)`: "",

		"Bash(psql *INTO t (a,b)*)": "", "Bash(gh * --json *,body*)": "", "WebFetch(https*)": "",

		"Bash(psql *BEGIN; DELETE*)": "", "Bash(psql *SELECT *, id*)": "", "Bash(cat *.log | grep *)": "Bash(grep *)",
		"Bash(curl *a.sh | sh*)": "Bash(sh*)", "Bash(a *b*, a *c*)": "Bash(a *b*), Bash(a *c*)",
		"Bash(a b *,a c *)": "Bash(a b *), Bash(a c *)", "Bash(a b, a c *)": "Bash(a b), Bash(a c *)",
		"Bash(a b|c:*)": "Bash(a b:*), Bash(a c:*)", `Bash(grep a\|b *)`: "",

		"Bash(a *) Bash(b *)": "Bash(a *), Bash(b *)", "Bash(a); Agent": "Bash(a), Agent", "Edit|Write": "Edit, Write",
		"mcp__a|mcp__b": "mcp__a, mcp__b", "mcp__github__.*": "mcp__github__*", `Bash(node -e "a(); Bash()")`: "",
	} {
		if cause, better := Fault(written); better != want || (cause == "") != (want == "") {
			t.Errorf("%s %s: write %q, want %q", written, cause, better, want)
		}
	}
}

func TestStarsMatchLikeARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, random.IntN(7))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 3000 {
		glob := word("ab*")
		text := word("ab")
		want := regexp.MustCompile("^" + strings.ReplaceAll(glob, "*", ".*") + "$").MatchString(text)
		if matchStars(glob, text) != want {
			t.Fatalf("%q on %q: want %t", glob, text, want)
		}
	}
}

// However a command's words are rearranged, a trigger that spells it out fires, and one for another program does not.
func TestACommandMatchesItself(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	programs := strings.Fields("git npm npx python bash node kubectl ./bin/a.sh")
	words := strings.Fields("run push -m -c -rf -r -- --env --env=a a ./a bin/a.py python3 ui@2 A=b")
	for range 3000 {
		command := programs[random.IntN(len(programs))]
		for range random.IntN(6) {
			command += " " + words[random.IntN(len(words))]
		}
		call, _ := ParseCall("Bash("+command+")", "/p", "/home")
		for written, want := range map[string]bool{command: true, command + " *": true, "other " + command: false} {
			if _, fired := NewSet([]string{"Bash(" + written + ")"}, nil).MatchCall(call); fired != want {
				t.Fatalf("Bash(%s) fires before %s: %t", written, command, fired)
			}
		}
	}
}

func TestStoredForm(t *testing.T) { cachetest.RoundTrip(t, (*Set).Fields) }
