// Package rulestest compares the model in internal/rules with the host's answers for a case.
package rulestest

import (
	"path/filepath"
	"slices"
	"testing"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

// Agree fails the test for each file on which the model and a case, laid out in root, disagree.
// It loads the case twice, so that the remembered documents answer too.
func Agree(t testing.TB, c cases.Case, root string) {
	t.Helper()
	config := filepath.Join(root, "home", ".claude")
	place := rules.Place{
		Launch: filepath.Join(root, c.Launch), Home: filepath.Dir(config),
		ConfigDir: config, StateFile: filepath.Join(config, ".claude.json"),
	}
	compare := func(what string, want []string, files []*rules.File) {
		var got []string
		for _, file := range files {
			path, _ := fsys.Within(root, file.Path)
			got = append(got, path)
			if !slices.Contains(want, path) {
				t.Errorf("%s: the host does not load %s: %.300q", what, path, c.Files[path])
			}
		}
		for _, path := range want {
			if !slices.Contains(got, path) {
				t.Errorf("%s: the host also loads %s: %.300q", what, path, c.Files[path])
			}
		}
	}
	memo := &cache.Memo{}
	for round := 0; round < 2 && !t.Failed(); round++ {
		project, err := rules.Load(place, rules.Options{Memo: memo})
		if err != nil {
			t.Fatal(err)
		}
		compare("start", c.Start, project.Start)
		for path, want := range c.Touch {
			var files []*rules.File
			for _, match := range project.LoadsFor(filepath.Join(root, path)) {
				files = append(files, match.File)
			}
			compare(path, want, files)
		}
	}
}
