package rules_test

import (
	"path/filepath"
	"slices"
	"testing"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

func TestRecordedCases(t *testing.T) {
	recordings, _ := filepath.Glob(filepath.Join("testdata", "*.jsonl"))
	for _, recording := range recordings {
		for _, c := range cases.Load(t, recording) {
			t.Run(c.Name, func(t *testing.T) { agreeWith(t, c) })
		}
	}
}

// agreeWith loads a case twice, so that the remembered documents answer too.
func agreeWith(t *testing.T, c cases.Case) {
	t.Helper()
	root := c.LayOut(t)
	home := filepath.Join(root, "home")
	place := rules.Place{
		Launch: filepath.Join(root, c.Launch), Home: home,
		ConfigDir: filepath.Join(home, ".claude"), StateFile: filepath.Join(home, ".claude.json"),
	}
	compare := func(what string, want []string, files []*rules.File) {
		var got []string
		for _, file := range files {
			path, _ := rules.Within(root, file.Path)
			if got = append(got, path); !slices.Contains(want, path) {
				t.Errorf("%s: the host does not load %s: %.120q", what, path, c.Files[path])
			}
		}
		for _, path := range want {
			if !slices.Contains(got, path) {
				t.Errorf("%s: the host also loads %s: %.120q", what, path, c.Files[path])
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
			for _, match := range project.Touch(filepath.Join(root, path)) {
				files = append(files, match.File)
			}
			compare(path, want, files)
		}
	}
}

func TestSharedProjects(t *testing.T) {
	for _, c := range cases.Load(t, cases.Shared(t, "host", "projects.jsonl.gz")) {
		t.Run(c.Name, func(t *testing.T) { agreeWith(t, c) })
	}
}
