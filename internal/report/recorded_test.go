package report_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/hosttest"
	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestCommandsAgreeWithRecordedCases(t *testing.T) {
	recordings, _ := filepath.Glob(filepath.Join("..", "rules", "testdata", "*.jsonl"))
	if len(recordings) == 0 {
		t.Fatal("no recordings")
	}
	for _, recording := range recordings {
		agreeWith(t, recording)
	}
}

func TestCommandsAgreeWithSharedProjects(t *testing.T) {
	agreeWith(t, cases.Shared(t, "host", "projects.jsonl.gz"))
}

// agreeWith compares report and explain with what the host loaded.
func agreeWith(t *testing.T, recording string) {
	for _, c := range cases.Load(t, recording) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			root := c.LayOut(t)
			box := hosttest.Open(t, root)
			box.Launch = filepath.Join(root, c.Launch)
			compare := func(what string, want []string, files, total gjson.Result) {
				var got []string
				sum := int64(0)
				for _, file := range files.Array() {
					path, _ := fsys.Within(root, rules.Place{Launch: box.Launch}.Abs(file.Get("path").Str))
					got, sum = append(got, path), sum+file.Get("tokens").Int()
				}
				slices.Sort(got)
				if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || !files.IsArray() {
					t.Errorf("%s (-host +rulekeeper):\n%s", what, diff)
				}
				if sum != total.Int() {
					t.Errorf("%s: the files add up to %d, and not to %s", what, sum, total)
				}
			}
			start := gjson.Get(box.Rulekeeper("report", "--format", "json"), "start")
			compare("start", c.Start, start.Get("files"), start.Get("tokens"))

			touched := slices.Sorted(maps.Keys(c.Touch))
			args := []string{"explain", "--format", "json"}
			for _, path := range touched {
				args = append(args, filepath.Join(root, path))
			}
			if len(touched) > 0 {
				targets := gjson.Get(box.Rulekeeper(args...), "targets").Array()
				for i, path := range touched {
					compare(path, c.Touch[path], targets[i].Get("loads"), targets[i].Get("tokens"))
				}
			}
		})
	}
}
