package shell

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`git add -A && git  'commit' -m "a b" >log 2>&1`: `git add -A; git commit -m a␣b`,
		`A=1 timeout 5 /bin/git -C x commit`: `A=1 timeout 5 /bin/git -C x commit; timeout 5 /bin/git -C x commit; ` +
			`A=1 git -C x commit; /bin/git -C x commit; git -C x commit; A=1 git commit; /bin/git commit; git commit`,
		`./scripts/x.sh a; bash y.sh b`:            `scripts/x.sh a; x.sh a; bash y.sh b; ./y.sh b; y.sh b`,
		`rm -rf *.o "$x/a"; $y z; "git commit" -m`: "rm -rf *.o \uFFFC/a",
		`npm -w a test; uv run -p 3.12 pytest`:     `npm -w a test; npm test; uv run -p 3.12 pytest; pytest`,
		`mise exec node@20 -- a; yarn run b c`:     `mise exec node@20 -- a; a; yarn run b c; b c; yarn b c`,
		`python -W error -m a; python b -m c`:      `python -W error -m a; a; python b -m c`,
		`for i in {1..5000}; do a; done; b`:        `a; b`,
		`f() { a; }; command -v b`:                 `command -v b`,

		"a <<E\nb ` c\nE\ngit commit":             `a; git commit`,
		"git commit; echo )":                      ``,
		"git commit\necho )\ngit push":            `git commit`,
		"git commit -F - <<'E'\nx\n  E":           `git commit -F -`,
		"a <<E && git commit\ngit push":           `a; git commit`,
		`${DC:-docker compose} up`:                `docker compose up`,
		`g=a; ${g:-b}; g=; ${g:-c}; ${g-d} e`:     `a; c; e`,
		`python3.12 -u -m a; coverage run -m b`:   `python3.12 -u -m a; python -u -m a; a; coverage run -m b; b`,
		`aws-vault exec p -- a; nix develop -c b`: `aws-vault exec p -- a; a; nix develop -c b; b`,
		`pnpm prisma migrate; yarn install; yarn`: `pnpm prisma migrate; prisma migrate; yarn install; yarn`,
		`c=(a "b c"); c+=(d); "${c[@]}"; $c`:      `a b␣c d; a`,
		`su - u -c 'a; b'; fish -c c`:             `su - u -c a;␣b; a; b; fish -c c; c`,
		`git submodule foreach -q 'a && b'`:       `git submodule foreach -q a␣&&␣b; a; b`,
		`git submodule foreach a 'x; b'`:          `git submodule foreach a x;␣b; a x;␣b`,
		`git submodule add a`:                     `git submodule add a`,
		`git rebase -ix 'a; b' --exec=c d`:        `git rebase -ix a;␣b --exec=c d; a; b; c`,
		`git -C a rebase b --exec c`:              `git -C a rebase b --exec c; git rebase b --exec c; c`,
		`git rebase -Xx a; git clean -x b`:        `git rebase -Xx a; git clean -x b`,
		`watch -t a; caffeinate -t 5 b`:           `watch -t a; a; caffeinate -t 5 b; b`,
		`script -qec 'a; b' /dev/null`:            `script -qec a;␣b /dev/null; a; b`,
		`script log -q --command=a`:               `script log -q --command=a; a`,
		`script -q /dev/null a -c b; script log`:  `script -q /dev/null a -c b; a -c b; script log`,
		`git bisect run a 'x; b'`:                 `git bisect run a x;␣b; a x;␣b`,
		`c=(a b); ${c[0]} ${c[1]}; ${c[2]} d`:     `a b`,
		`c=($x a); ${c[1]}; ${c[-1]} b`:           ``,
		`echo "unclosed; git commit`:              ``,
	} {
		if got := strings.Join(Bash.Analyze(line, testCwd, testHome).Commands(), "; "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
	}
}

// grammar holds the forms of a dialect's lines. A leaf runs "git commit NAME", or only seems to.
type grammar struct{ leaves, nodes []string }

var posix = grammar{
	leaves: []string{
		`git commit NAME`, `g\it 'commit' "NAME"`, `A=1 B="x y" git commit NAME`, `git -C . -c a=b --no-pager commit NAME`,
		`"$HOME/git" commit NAME`, `./git commit NAME`, `$(which git) commit NAME`, `g=git && $g commit NAME`,
		`${GIT:-git} commit NAME`, `g="${GIT-git}" && "$g" commit NAME`, `g=echo && ${g:-git} commit NAME`,
		`timeout -k 1 5 git commit NAME`, `env -u X A=1 nice -n 1 git commit NAME`, `command git commit NAME`,
		`true | xargs git commit NAME`, `find . -maxdepth 0 -exec git commit NAME \;`, `bash -ec 'git commit NAME'`,
		`sh -c "git commit NAME $RANDOM"`, `eval git commit NAME`, `echo 'git commit NAME' | sh`, "git \\\n commit NAME",
		"{ bash <<'E'\ngit commit NAME\nE\n}", "{ cat <<E\n$(git commit NAME)\nE\n}", "echo `git commit NAME`",
		`x=$(git commit NAME)`, `{ NAME() { git "$@"; }; NAME commit NAME; }`,
		`cat <(git commit NAME)`, `( trap 'git commit NAME' EXIT )`, `>/dev/null git {commit,NAME}`,
		"git commit NAME \"$(cat <<'E'\ngit commit x\nE\n)\"",
		`{ c=(git commit); c+=(NAME); "${c[@]}"; }`, `{ o=(); git "${o[@]}" commit NAME; }`,
		`{ declare -a c=(commit "NAME"); git ${c[@]}; }`, `{ s="git commit NAME $RANDOM"; eval "$s"; }`,
		`( export e='git commit NAME'; bash -c '$e' )`, `e='git commit' bash -c 'env bash -c "\$e NAME"'`,
		`env c=commit sh -c 'git $c NAME'`, `{ c=(git commit NAME); eval "${c[*]}"; }`, `git $NONE commit NAME`,
		`{ c=(git commit NAME); if false; then c+=(a); fi; true || c+=(b); "${c[@]}"; }`,
		`{ s=git; s+=' commit NAME'; eval "$s"; }`, `{ NAME() { shift; "$@"; }; NAME 3 git commit NAME; }`,
		`{ NAME() { set -o braceexpand; shift 2; "$@"; }; NAME 3 4 git commit NAME; }`,
		`( NAME() { set -u; "$@"; }; NAME git commit NAME )`,
		`( set -- git commit NAME; eval "$*" )`,
		`env -S 'git commit NAME'`, `env -u X -S'A=1 git' -C . commit NAME`, `env --split-string='sh -c "git commit NAME"'`,
		`flock -n NAME -c 'true; git commit NAME'`, `flock -s -E 3 NAME git commit NAME`,
		`flock --wait 5 NAME --command 'git commit NAME'`, `env - HOME="$HOME" ./git commit NAME`,
		`taskset ffff git commit NAME`, `taskset -c 0-999 git commit NAME`, `chrt -o 0 git commit NAME`,
		`printf 'true\ngit commit NAME\n' | sh`, `printf '%s\n' true 'git commit NAME' | sh`,
		`echo -e 'true\ngit commit NAME' | sh`, `printf '%s' 'echo a\ngit commit NAME' | sh`,
		`stdbuf --error L ionice --class 3 git commit NAME`, `bash - <<< 'git commit NAME'`,
		`{ c=(git echo); "${c[1]}" commit NAME; }`, `{ c=(echo git git); ${c[2]} commit NAME; }`,
		`{ c=(git echo echo); i=2; ${c[$i]} commit NAME; }`,

		`env -S 'echo a; git commit NAME'`, `env -S echo 'a; git commit NAME'`, `flock NAME echo -c 'git commit NAME'`,
		`{ NAME='git commit NAME'; bash -c '$NAME'; }`, `{ c=(echo git commit NAME); "${c[@]}"; }`,
		`echo git commit NAME`, `echo "a; git commit NAME"`, `echo '$(git commit NAME)'`, `echo \; git commit NAME`,
		"{ true # ; git commit NAME\n}", "{ cat <<E\ngit commit NAME\nE\n}", "{ cat <<'E'\n$(git commit NAME)\nE\n}",
		`cat <<< 'git commit NAME'`, `git log --grep 'git commit NAME'`, `git log commit NAME`, `git commit-tree NAME`,
		`x='git commit NAME'`, `{ NAME() { git commit NAME; }; }`, `bash -n -c 'git commit NAME'`,
		`bash -c 'echo "$0"' 'git commit NAME'`, `git 'commit NAME'`, `echo "\$(git commit NAME)"`,
	},
	nodes: []string{
		`ONE && TWO`, `{ ONE; TWO; }`, "{ ONE\nTWO\n}", `( ONE ) && TWO`, `{ ONE; } | { cat; TWO; }`,
		`{ false || { ONE; }; TWO; }`, `if ONE; then TWO; fi`, `for i in a b; do ONE; done && TWO`,
		`{ NAME() { ONE; }; NAME; TWO; }`, `case a in a) ONE;; esac && TWO`,
		`{ { ONE; } & wait; TWO; }`, `{ false && exit; ONE; TWO; }`, `{ while ONE; do TWO; break; done; }`,
	},
}

// The library refuses these lines, which bash runs.
var bash = grammar{
	leaves: append([]string{
		"git commit NAME \"add `run()` and `Foo<T>`\"", "git commit NAME \"$(cat <<'NAME'\nit's\nNAME)\"",
		"{ echo 'a`b'; git commit NAME \"`a()`\"; }",
		`((cd . && git commit NAME) || true)`, `x=$((git commit NAME) | cat)`,
		"{ (cat <<E\n${user.name}\nE\n); git commit NAME; }",
	}, posix.leaves...),
	nodes: posix.nodes,
}

var zsh = grammar{
	leaves: append([]string{
		`noglob git commit NAME`, `{ for x (NAME) git commit $x; }`, `{ repeat 1 git commit NAME; }`,
		`() { git commit NAME; }`, `cat =(git commit NAME)`, `{ x='commit NAME'; git $x; }`,
		`git commit NAME ${(U)HOME} ${HOME:h}`, `git commit NAME >! log`,
	}, posix.leaves...),
	nodes: append([]string{`{ ONE; } always { TWO; }`, `{ foreach i (a) true; ONE; end; TWO; }`}, posix.nodes...),
}

var powerShell = grammar{
	leaves: []string{
		`git commit NAME`, `& git 'commit' "NAME"`, `& "$HOME/git" -C . commit NAME`, `.\git commit NAME 2>$null`,
		`$G = 'git'; & $g commit NAME`, `$x = git commit NAME`, "git `\n commit NAME", `"a $(git commit NAME) b"`,
		`$o += git commit NAME`, `[string[]]$o = git commit NAME`,
		`[Math]::Abs(1); git commit NAME; $o = 1`,
		`Write-Output (git commit NAME)`, `git commit NAME | Out-Null`, `$env:A='x'; git commit NAME 'it''s; {'`,
		"git commit NAME @'\nit's \"\ngit commit x\n'@", `Invoke-Expression 'git commit NAME'`, `bash -c 'git commit NAME'`,

		`echo git commit NAME`, `'a; git commit NAME'`, "\"a`\"; git commit NAME\"", `'$(git commit NAME)'`,
		"1 # ; git commit NAME\n1", "<# \ngit commit NAME\n#> 1", "@\"\n\"\ngit commit NAME\n\"@", `$x = 'git commit NAME'`,
		"echo a`; git commit NAME", `git log --grep 'git commit NAME'`, "\"`$(git commit NAME)\"",
	},
	nodes: []string{
		`ONE; TWO`, "ONE\r\nTWO", `if ($true) { ONE } TWO`, `if ($false) { } else { ONE }; TWO`, `& { ONE }; TWO`,
		`try { ONE } finally { TWO }`, `1 | ForEach-Object { ONE }; TWO`, `foreach ($i in 1) { ONE }; TWO`,
		`git status && & { ONE }; TWO`, `$y = @(ONE); TWO`,
	},
}

func (g *generator) line(forms grammar, depth int) string {
	if depth == 0 {
		return g.fill(forms.leaves...)
	}
	return strings.NewReplacer("ONE", g.line(forms, g.IntN(depth)), "TWO", g.line(forms, depth-1)).
		Replace(g.fill(forms.nodes...))
}

// findShell looks on PATH and among the tools that .ci/run installs.
func findShell(t *testing.T, name string) string {
	t.Helper()
	if tools := os.Getenv("RULEKEEPER_TOOLS"); tools != "" && name != "bash" {
		return filepath.Join(tools, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skip("needs " + name)
	}
	return path
}

// run runs a line in dir, which is also its home folder and first on its PATH.
func run(t *testing.T, dialect Dialect, dir, line string) string {
	t.Helper()
	start := [...][]string{
		Bash: {"bash", "-c"}, Zsh: {"zsh", "-fc"}, PowerShell: {"pwsh", "-NoProfile", "-NonInteractive", "-Command"},
	}[dialect]
	cmd := exec.CommandContext(t.Context(), findShell(t, start[0]), append(start[1:], line)...)
	cmd.Dir = dir
	elsewhere := t.TempDir()
	cmd.Env = []string{
		"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "POWERSHELL_TELEMETRY_OPTOUT=1",
		"POWERSHELL_UPDATECHECK=Off", "XDG_CACHE_HOME=" + elsewhere, "XDG_DATA_HOME=" + elsewhere,
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", line, err, output)
	}
	return string(output)
}

func TestCommandsAgreeWithRealShells(t *testing.T) {
	const fakeGit = `#!/bin/sh
while :; do case $1 in -C|-c) shift 2;; -*) shift;; *) break;; esac; done
[ "$1" != commit ] || echo "$2" >> "$HOME/commits"
`
	for name, c := range map[string]struct {
		dialect      Dialect
		forms        grammar
		lines, depth int
	}{"bash": {Bash, bash, 150, 4}, "zsh": {Zsh, zsh, 80, 4}, "pwsh": {PowerShell, powerShell, 8, 9}} {
		t.Run(name, func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(3, 4))}
			for range c.lines {
				dir := t.TempDir()
				if err := os.WriteFile(filepath.Join(dir, "git"), []byte(fakeGit), 0o700); err != nil {
					t.Fatal(err)
				}
				line := g.line(c.forms, c.depth)
				run(t, c.dialect, dir, line)
				log, _ := os.ReadFile(filepath.Join(dir, "commits"))
				var listed []string
				for _, command := range c.dialect.Analyze(line, dir, dir).Commands() {
					if rest, ok := strings.CutPrefix(command, "git commit "); ok {
						listed = append(listed, strings.Fields(rest)[0])
					}
				}
				ran := slices.Compact(slices.Sorted(strings.FieldsSeq(string(log))))
				if slices.Sort(listed); !slices.Equal(slices.Compact(listed), ran) {
					t.Fatalf("%s\nlisted %q\n   ran %q", line, listed, ran)
				}
			}
		})
	}
}
