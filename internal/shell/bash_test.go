package shell

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
)

// generator makes commands that succeed, run all of their parts and stay inside their folder.
type generator struct {
	*rand.Rand
	names int
}

// fill picks one of the forms, and puts a fresh name for each NAME.
func (g *generator) fill(forms ...string) string {
	g.names++
	return strings.ReplaceAll(forms[g.IntN(len(forms))], "NAME", fmt.Sprint("n", g.names))
}

func (g *generator) target() string {
	return g.fill(`NAME`, `./NAME.ts`, `"NAME x"`, `NAME\ y`, `'NAME$z'`, `"NAME\"\q"`, `~/NAME`, `"$HOME/NAME"`,
		`"$PWD"/NAME`, `"$(pwd)/NAME"`, `${v}NAME`, `"NAME[$v]"`, `NAME\*`, `"NAME{a,b}"`, `NAMEé`)
}

func (g *generator) command(depth int) string {
	if depth == 0 {
		return strings.NewReplacer("FILE", g.target(), "OTHER", g.target()).Replace(g.fill(
			`echo x > FILE`, `echo x >> FILE`, `true 2>FILE >&2`, `true &> FILE`, `: >| FILE`, `echo x | tee -a FILE OTHER`,
			"{ cat > FILE <<'EOF'\necho > NAME\nEOF\n}", `echo "x > NAME" > /dev/null`, `touch NAME{a,b{1,2},}`,
			`echo x | dd of=FILE`, `touch FILE && cp FILE OTHER`, `mkdir NAME && touch NAME.c && cp NAME.c NAME/`,
			`echo x > FILE && perl -pi -e s/x/y/ FILE`, `v=NAME`, `mkdir NAME && cd NAME`, `w='NAMEa NAMEb' && touch $w`,
			`env A=1 touch FILE`, `bash -c 'mkdir NAME && cd NAME && echo > f'`, `x=$(echo > FILE)`,
			`mkdir -p NAME && pushd NAME && touch FILE && popd`, `NAME() { echo > FILE; }`,
		))
	}
	form := g.fill(`ONE && TWO`, `{ ONE; TWO; }`, `( ONE ) && TWO`, `{ ONE; } | cat && TWO`, `{ ONE; } >/dev/null && TWO`,
		`( if true; then ONE; fi ) && TWO`, `for v in NAMEa NAMEb; do ( mkdir $v && cd $v && ONE ); done && TWO`,
		`{ ONE || exit 1; TWO; }`)
	return strings.NewReplacer("ONE", g.command(g.IntN(depth)), "TWO", g.command(depth-1)).Replace(form)
}

func TestWritesAgreeWithBash(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
	for range 150 {
		dir := cases.Dir(t, nil)
		command := "v=v; " + g.command(4)
		before := Bash.Analyze(command, dir, dir)
		output := strings.Split(run(t, Bash, dir, command+"\nstatus=$?; echo; printf %s \"$PWD\"; exit $status"), "\n")
		after := Bash.AnalyzeFinished(command, output[len(output)-1], dir)

		written := filesIn(dir)
		slices.Sort(written)
		for _, effects := range []Effects{before, after} {
			var predicted []string
			for _, w := range effects.Writes {
				predicted = append(predicted, w.Path)
			}
			if slices.Sort(predicted); !slices.Equal(predicted, written) {
				t.Fatalf("%s\npredicted %q\n  written %q", command, predicted, written)
			}
		}
	}
}
