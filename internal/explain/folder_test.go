package explain

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/git"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

func explainerAt(t testing.TB, launch string) (*Explainer, []string) {
	t.Helper()
	project, err := rules.Load(rules.Place{Launch: launch}, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := git.Files(t.Context(), project.Checkout)
	if err != nil {
		t.Fatal(err)
	}
	return &Explainer{Project: project, Files: func() ([]string, error) { return files, nil }}, files
}

func TestAFolderLoadsWhatItsFilesLoad(t *testing.T) {
	recordings, _ := filepath.Glob(filepath.Join("..", "rules", "testdata", "*.jsonl"))
	compared := 0
	for _, recording := range recordings {
		for _, c := range cases.Load(t, recording) {
			if len(c.Links) > 0 { // The count goes by a file's name, wherever it leads.
				continue
			}
			e, files := explainerAt(t, filepath.Join(c.LayOut(t), c.Launch))
			want := map[string]int{}
			for _, file := range files {
				for _, match := range e.LoadsFor(filepath.Join(e.Root, file)) {
					want[e.Show(match.Path)]++
				}
			}
			got := map[string]int{}
			loads, _ := e.folderLoads(e.Launch, e.Launch)
			for _, load := range loads {
				if load.Files > 0 {
					got[load.Path] = load.Files
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-file by file +folder):\n%s", c.Name, diff)
			}
			compared += len(want)
		}
	}
	if compared < 100 {
		t.Errorf("only %d rules were compared", compared)
	}
}

// BenchmarkFolder has ten files to a rule. Half of the rules cover all of them.
func BenchmarkFolder(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size, "-rules"), func(b *testing.B) {
			files := map[string]string{}
			for i := range 10 * size {
				files[fmt.Sprintf("p/src/m%d/f%d.ts", i/10, i)] = ""
			}
			for i := range size {
				scope := []string{"src/**", fmt.Sprintf("src/m%d/**", i)}[i%2]
				files[fmt.Sprintf("p/.claude/rules/r%d.md", i)] = fmt.Sprintf("---\npaths: [%q]\n---\nRule.\n", scope)
			}
			e, _ := explainerAt(b, filepath.Join(cases.Case{Files: files}.LayOut(b), "p"))
			for b.Loop() {
				if loads, _ := e.folderLoads(e.Launch, e.Launch); len(loads) != size {
					b.Fatalf("%d rules load", len(loads))
				}
			}
		})
	}
}
