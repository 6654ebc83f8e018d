package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const (
	testCwd  = "/project"
	testHome = "/home/me"
)

func short(path string) string { return strings.TrimPrefix(path, testCwd+"/") }

// showWrites returns each path after a mark for its kind: none, + append, = copy, ~ in place.
func showWrites(effects Effects) string {
	var shown []string
	for _, w := range effects.Writes {
		shown = append(shown, [...]string{Append: "+", Copy: "=", InPlace: "~"}[w.Kind]+short(w.Path))
	}
	return strings.Join(shown, ", ")
}

func checkTable(t *testing.T, show func(Effects) string, table map[string]string) {
	t.Helper()
	for command, want := range table {
		if got := show(Bash.Analyze(command, testCwd, testHome)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func TestRedirections(t *testing.T) {
	checkTable(t, showWrites, map[string]string{
		`echo x > a; echo x >> b; echo x >| c; x &> d; x &>> e; x 2> f; x >& g; > h`: "a, +b, c, d, +e, f, g, h",
		`x > /dev/null 2>&1 >&2 3>&- 4>&5- < in > /dev/fd/3 >&$fd`:                   "",
		"cat > a <<'EOF'\necho x > b\nEOF":                                           "a",
		"cat <<EOF | tee a\n$(x > b)\nEOF":                                           "b, a",
		"cat > a <<EOF\r\nx\r\nEOF\r\n":                                              "a",
		`echo "x > a" 'y > b' \> c # > d`:                                            "",
		`[[ a > b ]]; (( a > b ))`:                                                   "",
		`x >> a; x > ./a; x > b/../a`:                                                "a",
		`x > dir/; x > .; x > ""`:                                                    "",
		`x=$(y > a); y | tee >(cat > b)`:                                             "a, b",
		`echo "unclosed > a`:                                                         "",
		`cd sub > log; x > a`:                                                        "log, sub/a",
	})
}

func TestWords(t *testing.T) {
	checkTable(t, showWrites, map[string]string{
		`touch "a b" c\ d 'e'"f"g "h\"\i" $'j' $'k\n'`:          `=a b, =c d, =efg, =h"\i, =j`,
		`touch ~/a "$HOME/b" ${HOME}/c "~/d" ~you/e ~"/f"`:      "=/home/me/a, =/home/me/b, =/home/me/c, =~/d",
		`touch $PWD/a "$(pwd)/b" $CLAUDE_PROJECT_DIR/c $(x)/d`:  "=a, =b",
		`touch *.ts a?.ts app/[id]/a "app/[id]/b" app/\[id\]/c`: "=app/[id]/b, =app/[id]/c",
		`touch src/{a,b}.{ts,js}`:                               "=src/a.ts, =src/a.js, =src/b.ts, =src/b.js",
		`touch "{c,d}" f{1..2} g{01..02}`:                       "={c,d}",
		`x > {a,b}`:                                             "",
		`d=src; f="$d/a"; x > $f.ts; f+=.js; x > $f`:            "src/a.ts, src/a.js",
		`export d=~/x; x > $d/a`:                                "/home/me/x/a",
		`f="a b"; touch $f "$f"; x > $f`:                        "=a, =b, =a b",
		`f=a; IFS=a; touch $f`:                                  "",
		`f=a x > $f`:                                            "",
		`f=a; f=$(x); x > $f`:                                   "",
		`f=a; read f; x > $f`:                                   "",
		`f=a; unset f; x > b$f`:                                 "",
		`f=a; printf -v f b; x > $f`:                            "",
		`f=a; . ./env; x > $f; x > ~/b`:                         "/home/me/b",
		`f=1; ((f++)); x > $f`:                                  "",
		`f=(a b); x > $f; touch "${f[@]}" ${f[1]}c ${#f[@]}`:    "a, =b, =bc",
		`declare -i f=1+1; x > $f`:                              "",
		`f=a.ts; x > ${f%.ts}.js`:                               "",
		`f=a; (f=b); f=c | x; x > $f`:                           "a",
		`f=a; if x; then f=b; fi; x > $f`:                       "",
		`f=a; x || f=b; x > $f`:                                 "",
	})
}

func TestFolders(t *testing.T) {
	checkTable(t, showWrites, map[string]string{
		`mkdir -p src && cd src && x > a`:                      "src/a",
		`cd -P -- src; x > a; cd -; x > b; cd; x > c`:          "src/a, b, /home/me/c",
		`(cd src; x > a); x > b`:                               "src/a, b",
		`{ cd src; }; x > a`:                                   "src/a",
		`cd src | x; cd lib & x > a`:                           "a",
		`pushd a; pushd b; x > f; popd; x > f; popd; x > f`:    "a/b/f, a/f, f",
		`popd; x > a`:                                          "",
		`cd "$DIR"; x > a; x > $PWD/b; x > /c; cd /d; x > e`:   "/c, /d/e",
		`cd src || exit 1; x > a`:                              "src/a",
		`cd src || { echo no; exit 1; }; x > a`:                "src/a",
		`cd src || true; x > a`:                                "src/a",
		`cd src || cd lib; x > a`:                              "",
		`[ -d src ] && cd src && x > a`:                        "src/a",
		`cd src; x > $OLDPWD/a`:                                "a",
		`[ -d src ] || cd lib; x > a`:                          "",
		`if x; then cd src; x > a; else x > b; fi; x > c`:      "src/a, b",
		`if cd src; then x > a; fi`:                            "src/a",
		`case $x in a) cd src; x > a;; b) x > b;; esac; x > c`: "src/a, b",
		`for d in */; do cd $d; x > a; cd ..; done; x > b`:     "",
		`while x; do (cd src); done; x > a`:                    "a",
	})
}

func TestControlFlow(t *testing.T) {
	checkTable(t, showWrites, map[string]string{
		`for f in a "b c"; do x > "$f.ts"; done`:                    "a.ts, b c.ts",
		`for f in a *.ts; do x > $f; x >> log; done`:                "a, +log",
		`for f in a b; do x > $f; x && break; done; x > c`:          "a, b, c",
		`for f in a b; do [ -e $f ] && continue; x > $f; done`:      "a, b",
		`while read f; do x > $f; done < list > out`:                "out",
		`w() { tee "$@"; }; w a b`:                                  "a, b",
		`for i in {1..99999}; do x > $i; done; x > a`:               "a",
		`f() { x > a; } && x > b`:                                   "b",
		`f() { x > a; }`:                                            "",
		`w() { local d=src; cat > "$d/$1"; }; w a; w b; x > $1`:     "src/a, src/b",
		`w() { shift; x > $1; shift $n; x > $1; }; w a b c`:         "b",
		`bash -c 'cd src && x > a'; sh -ec "x > b"; x > c`:          "src/a, b, c",
		`f=a; bash -c 'x > $f'; bash -c "$cmd"; bash -n -c 'x > b'`: "",
		`bash -o pipefail -c 'x > $1' _ a; bash script -c 'x > b'`:  "a",
		`eval 'cd src'; x > a`:                                      "src/a",
		`x | sudo -u me env A=1 timeout 5 /usr/bin/tee a`:           "a",
		`time command tee a; command -v tee b; env -C src tee c`:    "a, src/c",
		`ssh host 'x > a'; docker exec c tee b; xargs touch`:        "",
	})
}

func TestPrograms(t *testing.T) {
	checkTable(t, showWrites, map[string]string{
		`tee a b; tee -a c; tee d --append; tee -- -e`:                 "a, b, +c, +d, -e",
		`sed -i s/a/b/ a b; sed -i.bak s/a/b/ c; sed -Ei s/a/b/ d`:     "~a, ~b, ~c, ~d",
		`sed -i '' s/a/b/ a; sed -i .bak -e 1d b; sed -Ei "" 1d c`:     "~a, ~b, ~c",
		`sed --in-place=.bak -e 1d -e 2d a; sed -f script -i b`:        "~a, ~b",
		`sed 1d -i .env; sed -e 1d -i .a .b; sed -ie 1d c`:             "~.env, ~.a, ~.b, ~c",
		`sed -i "s/$a/$b/" a; sed -i --expression="$x" b`:              "~a, ~b",
		`sed -i $options s/a/b/ a; sed s/i/j/ b; sed -e -i c`:          "",
		`perl -pi -e s/a/b/ a; perl -0777 -i.bak -pe 1 b`:              "~a, ~b",
		`perl -Mstrict -ne print a; perl -Ilib x.pl -i b; perl -pie 1`: "",
		`dd if=a of=b; dd of=~/c oflag=append; dd of=/dev/null`:        "b, +/home/me/c",
		`touch -r ref -d now a`:                                        "=a",
		`cp a b; cp -f x/c y/d dir/; cp e dir/; cp -t to f`:            "=b, =dir/c, =dir/d, =dir/e, =to/f",
		`cp *.ts dir; cp "$x" dir/; cp a $x`:                           "",
		`mv a b; ln -s ../c d; install -m 644 e f; git mv g h`:         "=b, =d, =f, =h",
		`npm install c d`:                       "",
		`cp a b && sed -i 1d b; touch c; x > c`: "=b, c",
	})
}

func TestSize(t *testing.T) {
	for command, want := range map[string]int{
		"cat > a <<'EOF'\nhéllo\nEOF":                            6,
		"cat <<EOF | sort | tee a >/dev/null\n$x yz\nEOF":        4,
		"cat > a <<A\n1\nA\ncat > b <<B\n12345\nB":               2,
		"bash -c 'cat > a' <<EOF\n123\nEOF":                      4,
		`echo one > a; echo "two" >> a`:                          6,
		`{ echo one; printf two; } > a`:                          6,
		`tee a <<< four`:                                         4,
		`sudo cat > a <<< four`:                                  4,
		`echo unrelated; make > a`:                               0,
		`ls | tee a; git show HEAD:b >> a; : > a`:                0,
		`echo "$(date)" > a; printf '%s\n' "$x" >> a; echo >> a`: 0,
		"python3 - > a <<E\nprint(1)\nE":                         0,
		`echo input | ./generate > a`:                            0,
		"x=$(cat <<'E'\nfour\nE\n); echo \"$x\" > a":             4,
		`echo unrelated 2> a`:                                    0,
	} {
		if writes := Bash.Analyze(command, testCwd, testHome).Writes; len(writes) == 0 || writes[0].Size != want {
			t.Errorf("%s: got %v, want size %d", command, writes, want)
		}
	}
}

func TestGitBashPaths(t *testing.T) {
	for name, want := range map[string]string{
		`src/a`: "src/a", `src\b`: "src/b", `../c`: "../c", `a`: "a", `/c/a`: "C:/a", `/d`: "D:/", `d:\x\b`: "D:/x/b",
		`D:/x/c`: "D:/x/c", `\\server\share\a`: "//server/share/a", `/tmp/a`: "", `/dev/null`: "", `NUL`: "", `C:a`: "",
	} {
		if got := fromGitBash(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnalyzeFinished(t *testing.T) {
	for command, want := range map[string]string{
		`x > a`:                         "src/a",
		`x > cd`:                        "src/cd",
		`x > a; cd src && x > b`:        "a, src/b",
		`x > a; cd ../src && x > b`:     "src/b",
		`cd lib && x > a && cd ..`:      "src/lib/a",
		`x > a; cd /project/src; x > b`: "src/b",
		`x > a; cd "$d"; x > b; x > /c`: "/c",
		`cd ../../elsewhere && x > a`:   "/elsewhere/a", // the host has moved the shell back
		`cd lib && x > a`:               "src/lib/a",
	} {
		if got := showWrites(Bash.AnalyzeFinished(command, testCwd+"/src", testHome)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func TestOtherEffects(t *testing.T) {
	for _, group := range []struct {
		want     Effects
		commands []string
	}{
		{Effects{Removes: []string{"/project/a"}}, []string{
			"rm -rf a a/ *.o", "git rm a '*.o'", "mv a $x", "git -C /project rm a",
		}},
		{Effects{ChangesDir: true}, []string{"cd a", "cd $x", "x && pushd a", "if x; then cd a; fi"}},
		{Effects{GitBringsFiles: true}, []string{
			"git pull", "git checkout main", "git checkout -b a origin/a", "git switch a", "git merge a", "git rebase a",
			"git reset --hard", "git restore a", "git stash", "git stash pop", "git cherry-pick a", "git revert a",
			"git am a", "gh pr checkout 1", "gh -R a/b pr merge -d", "git rebase -x ls a", "git bisect run ls",
		}},
		{Effects{}, []string{
			"git diff", "git log", "gh pr diff",
			"git checkout -b a", "git reset HEAD a", "git restore --staged a", "git stash list",
			"git commit -m 'git pull'", "git rm --cached a", "(cd a)", "cd a && cd ..", "cd .", "",
		}},
	} {
		for _, command := range group.commands {
			options := cmp.Options{
				cmpopts.EquateEmpty(), cmp.AllowUnexported(Effects{}),
				cmpopts.IgnoreFields(Effects{}, "ReadOnly", "text", "home", "commands", "copied"),
			}
			if diff := cmp.Diff(group.want, Bash.Analyze(command, testCwd, testHome), options); diff != "" {
				t.Errorf("%s: %s", command, diff)
			}
		}
	}
}

func TestReadOnly(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"ls -la; cat a | grep x 2>/dev/null >&2", "cd a && git -C b log -p", "git branch -a", "gh pr view 1",
			`find . -name x -exec wc -l {} +`, "timeout 5 bash -c 'sed -n 1p a'", "ls | xargs cat", "awk '{print $1}' a",
		},
		false: {
			"git rm a", "git branch -D a", "git stash", "git diff --output=a", "gh pr merge", "npm test", "$x", "ls > $x",
			"sed -ni 1p a", "sort -o a b", "uniq a b", "find . -delete", "find . -exec rm {} +", "echo $(rm a)", "ls (",
			`awk '{print > "a"}'`, "bash x.sh", `bash -c "$x"`, "ls | xargs rm", ". ./a", "ls | tee a", `eval "$x"`,
		},
	} {
		for _, line := range lines {
			if Bash.Analyze(line, testCwd, testHome).ReadOnly != want {
				t.Errorf("%s: read-only is %v", line, !want)
			}
		}
	}
}

func TestZsh(t *testing.T) {
	for line, want := range map[string]string{
		`f="a b"; echo x > $f; touch $f.c`:                    "a b, =a b.c",
		`for f (a b) print x >! $f; echo x >>| c; x &>! d`:    "a, b, +c, d",
		`f=a/b.c; x > ${f:r}.d; x > $f:r.e; x > ${(U)f}; > g`: "g",
		`{ x > a } always { x > b }; ls *(.) > c &|`:          "a, b, c",
	} {
		if got := showWrites(Zsh.Analyze(line, testCwd, testHome)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
	}
}
