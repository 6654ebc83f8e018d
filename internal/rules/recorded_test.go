package rules_test

import (
	"path/filepath"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/rulestest"
)

func TestRecordedCases(t *testing.T) {
	recordings, _ := filepath.Glob(filepath.Join("testdata", "*.jsonl"))
	for _, recording := range recordings {
		agreeWith(t, recording)
	}
}

func TestSharedProjects(t *testing.T) { agreeWith(t, cases.Shared(t, "host", "projects.jsonl.gz")) }

func agreeWith(t *testing.T, recording string) {
	t.Helper()
	for _, c := range cases.Load(t, recording) {
		t.Run(c.Name, func(t *testing.T) { rulestest.Agree(t, c, c.LayOut(t)) })
	}
}
