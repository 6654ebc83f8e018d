package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

func relative(dir string, paths []string) []string {
	var names []string
	for _, path := range paths {
		names = append(names, strings.TrimPrefix(path, dir+"/"))
	}
	return names
}

func TestShownWithRealGit(t *testing.T) {
	dir := cases.Dir(t, nil)
	run(t, Bash, dir, `set -e; git init -q; mkdir a b "x b"; git config user.name t; git config user.email t@example.com
		echo '-- a/decoy' > a/edited; seq 9 > old; echo gone > deleted; touch deleted-empty mode
		git add .; git commit -qm one
		echo '++ b/decoy' > a/edited; echo 10 >> old; mv old 'x b/re named'; rm deleted deleted-empty; chmod +x mode
		printf '\0' > b/binary; echo 0 > b/new; echo 1 > 'with space'; echo 2 > 'ü "q"'; git add -A; git commit -qm two`)
	all := []string{"a/edited", "b/new", "with space", "x b/re named", `ü "q"`}
	for command, want := range map[string][]string{
		"git show":                all,
		"git show --color=always": all,
		"git show --no-prefix":    all,
		"git show -U0 --stat":     all,
		"git log -1 -p --graph":   all,
		"git -C a show; git show": all,

		"git -c diff.mnemonicPrefix diff HEAD~":              all,
		"git -c core.quotePath=false show --no-renames":      all,
		`git show | sed $'s/$/\r/'`:                          all,
		"git show --src-prefix=old/x/ --dst-prefix=new/y/":   all,
		"git show --src-prefix=OLD: --dst-prefix=NEW:":       all,
		"git show --no-prefix HEAD~ -- old":                  {"old"},
		"git show HEAD~ -- old":                              {"old"},
		"cd b && git -c diff.relative show":                  {"b/new"},
		"git -c alias.d=diff d HEAD~ -- a":                   {"a/edited"},
		"git show --relative=a":                              {"a/edited"},
		"cd b; diff -u /dev/null new || true":                {"b/new"},
		"cd a; git show HEAD:b/new HEAD~:./edited | head -5": {"b/new", "a/edited"},
		"git cat-file -p ':with space'":                      {"with space"},
		"git show HEAD:b/new > /dev/null; git show --stat":   nil,
		"echo $(git show); git show HEAD:":                   nil,
	} {
		output := run(t, Bash, dir, command)
		got := relative(dir, Bash.Analyze(command, dir, dir).Shown(func() string { return output }))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestNamedHoldsWhatReallyChanged(t *testing.T) {
	const patch = "--- /dev/null\n+++ b/api/x\n@@ -0,0 +1 @@\n+y\n"
	for command, want := range map[string]string{
		"perl - <<'E'\nopen(F,'>api/x');\nE":                                        "api/x",
		`perl -e 'open(F, ">", "api/x y.py")'`:                                      "api/x y.py",
		`cd api && perl -e 'open(F, ">", $ARGV[0])' Makefile`:                       "api/Makefile",
		`d=api; sort --output=$d/x /dev/null`:                                       "api/x",
		"echo 'touch api/x.py' > s.sh && chmod +x s.sh && ./s.sh":                   "api/x.py",
		"git apply <<'E'\n" + patch + "E":                                           "api/x",
		`perl -e 'open(F, ">", "$ENV{HOME}/api/x")'`:                                "api/x",
		`perl -e '$d = "."; open(F, ">$d/api/x")'`:                                  "api/x",
		`perl -e 'open(F, ">" . join(chr(47), "api", "x"))'`:                        "api/x",
		"git apply fix.patch":                                                       "api/x",
		`perl -e 'open(F, ">", shift() . chr(47) . chr(120))' api; sed -i 1d ap?/*`: "api/x",
		`cd old; cd "$(git rev-parse --show-toplevel)"; echo > api/x`:               "api/x",
		"cp -r old api/new":                                                         "api/new/f",
		"cp old/* api":                                                              "api/f",
		"mv old api/new":                                                            "api/new/f",
		"mv old api/":                                                               "api/old/f",
		"cp -r old/. api":                                                           "api/f",
		"cp -r old api":                                                             "api/old/f",
		"install -d api/d; install old/f api/d":                                     "api/d/f",
		"mv old/f api":                                                              "api/f",
	} {
		dir := cases.Dir(t, nil)
		run(t, Bash, dir, "git init -q; mkdir api old; touch old/f; cat > fix.patch <<'E'\n"+patch+"E")
		run(t, Bash, dir, command)
		effects := Bash.Analyze(command, dir, dir)
		named := effects.Named()
		for _, w := range effects.Writes {
			named = append(named, w.Path)
		}
		if written := relative(dir, filesIn(dir+"/api")); !slices.Equal(written, []string{want}) {
			t.Errorf("%s wrote %q", command, written)
		}
		if !slices.Contains(relative(dir, named), want) {
			t.Errorf("%s names %q", command, named)
		}
	}
	if named := Bash.Analyze("cat > a <<E\nimport './b.ts'\nE\ngrep x c.ts", testCwd, testHome).Named(); named != nil {
		t.Errorf("known programs name %q", named)
	}
}

func TestAnUnknownOptionHidesNoNamedFile(t *testing.T) {
	dir := t.TempDir()
	named := Bash.Analyze("npm $FLAGS run gen src/a.ts", dir, dir).Named()
	if want := filepath.Join(dir, "src", "a.ts"); !slices.Contains(named, want) {
		t.Errorf("got %q, want %s among them", named, want)
	}
}
