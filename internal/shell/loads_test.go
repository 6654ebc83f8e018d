package shell

import (
	"cmp"
	"os"
	"path"
	"strings"
	"testing"
)

func TestLoadsAgreesWithTheHost(t *testing.T) {
	recorded, err := os.ReadFile("testdata/host-reads.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(recorded)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		want, command, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		loaded := map[string]string{}
		for _, read := range Bash.Analyze(strings.ReplaceAll(command, "␤", "\n"), testHome+"/p", testHome).Reads {
			if folder := path.Base(path.Dir(read.Path)); read.Loads {
				loaded[folder] = folder
			}
		}
		if got := cmp.Or(loaded["a"]+loaded["b"], "-"); got != want {
			t.Errorf("%s: loads %s, but the host loads %s", command, got, want)
		}
	}
}

func TestWholeReads(t *testing.T) {
	show := func(effects Effects) string {
		var shown []string
		for _, read := range effects.Reads {
			if read.Whole {
				shown = append(shown, short(read.Path))
			} else {
				shown = append(shown, "part of "+short(read.Path))
			}
		}
		return strings.Join(shown, ", ")
	}
	checkTable(t, show, map[string]string{
		`cat a b`: "a, b",
		`cd x && cat -n a 2>/dev/null && ls; nl b`: "x/a, x/b",
		`for f in a b; do echo $f; cat $f; done`:   "a, b",
		`cat < a; head b; cat b`:                   "a, b",
		`cat a | head; (cat b) > out; x=$(cat c)`:  "part of a, part of b, part of c",
		`head -5 a; tail b`:                        "part of a, part of b",
		`cat *.md $x; cat <<< a`:                   "",
	})
}
