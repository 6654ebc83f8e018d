package rules

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulekeeper/internal/hosttest/cases"
	"rulekeeper/internal/rules/frontmatter"
)

func TestFileListAgreesWithMatch(t *testing.T) {
	root := t.TempDir()
	for _, c := range cases.Load(t, filepath.Join("testdata", "more-cases.jsonl")) {
		for name, text := range c.Files {
			rule := &File{Document: &Document{Scope: frontmatter.Read(text).Scope()}, Scoped: true, origin: origin{Base: root}}
			for touched := range c.Touch {
				path := strings.TrimPrefix(touched, "p/")
				covered := slices.Collect(NewFileList(root, []string{path}).Covered(rule))
				if want := rule.Has(path); want != (covered != nil) && !strings.HasPrefix(path, "..") {
					t.Errorf("%s %q on %s: got %q, want a match: %v", name, rule.Written, path, covered, want)
				}
			}
		}
	}
}
