package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rulekeeper/internal/checks"
)

// A broken example is an assertion that a check's finding is printed. A near miss is one, in the same script, that
// would fail on a further finding of that check: a negation, an exact count or a comparison of the whole output.
func TestEveryCheckHasABrokenExampleAndANearMiss(t *testing.T) {
	scripts, err := filepath.Glob(filepath.Join("testdata", "script", "*.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	broken, both := map[string]bool{}, map[string]bool{}
	for _, path := range scripts {
		script, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range checks.IDs() {
			expects, limits := assertionsOn(script, id)
			broken[id], both[id] = broken[id] || expects, both[id] || expects && limits
		}
	}
	for _, id := range checks.IDs() {
		if !broken[id] {
			t.Errorf("no script expects a finding of %s", id)
		} else if !both[id] {
			t.Errorf("no script that expects %s also has a near miss for it", id)
		}
	}
}

func assertionsOn(script *txtar.Archive, id string) (expects, limits bool) {
	tag := "[" + id + "]"
	for line := range strings.Lines(string(script.Comment)) {
		line = strings.TrimSpace(line)
		if name, compares := strings.CutPrefix(line, "cmp stdout "); compares {
			for _, file := range script.Files {
				if file.Name == strings.TrimLeft(strings.TrimPrefix(name, "$WORK"), "./") &&
					strings.Contains(string(file.Data), tag) {
					return true, true
				}
			}
		}
		expects = expects || strings.HasPrefix(line, "stdout ") && strings.Contains(line, regexp.QuoteMeta(tag))
		if strings.HasPrefix(line, "! stdout ") || strings.HasPrefix(line, "stdout -count=") {
			matches, _ := regexp.MatchString(strings.Trim(strings.SplitN(line, " ", 3)[2], "'"), tag)
			limits = limits || matches
		}
	}
	return expects, limits
}
