package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

var scopeNarrow = lint.Check{
	ID:      "scope-narrow",
	Level:   diag.Advice,
	Trigger: "Patterns list two or more single files while like files beside them go uncovered.",
	Advice:  "A list of files misses the next one that is created. If the rule holds for the whole kind, use a glob.",
	Needs:   lint.Text | lint.Listing,
	Run:     runScopeNarrow,
}

func runScopeNarrow(p *lint.Pass) {
	for _, rule := range soundlyScoped(p) {
		base, _ := fsys.Within(p.Root, rule.Base)
		var kinds []string
		listed := map[string][]pattern.Pattern{}
		for _, pattern := range rule.Patterns {
			file := path.Join(base, pattern.Line)
			// The files at the top of a project are each of their own kind.
			if lint.IsListed(p.Listed(), file) && strings.Contains(strings.TrimPrefix(pattern.Line, "/"), "/") {
				kind := kindOf(file)
				if listed[kind] = append(listed[kind], pattern); len(listed[kind]) == 2 && !strings.HasSuffix(kind, "*") {
					kinds = append(kinds, kind)
				}
			}
		}
		for _, kind := range kinds {
			left := uncovered(p, rule, kind)
			if len(left) == 0 {
				continue
			}
			glob := strings.TrimPrefix(kind, base+"/")
			p.Report(diag.Finding{Path: rule.Path, Line: patternLine(p, rule, rule.Written[listed[kind][0].Source]), Key: glob, Message: fmt.Sprintf(
				"%s are listed one by one, so Claude Code does not load this rule for %s beside them, such as %s, or for a new one. If it holds for all, write %s.",
				display.Count(len(listed[kind]), "file"), display.Count(len(left), "like file"), path.Base(left[0]), headers.Quote(headers.EscapeBrackets(glob)))})
		}
	}
}

// kindOf gives the glob for the files that share a file's folder and ending, such as .test.ts or _test.go.
func kindOf(file string) string {
	dir, name := path.Split(file)
	ending := name[strings.IndexByte(name+".", '.'):]
	if strings.HasSuffix(name, "_test"+ending) {
		ending = "_test" + ending
	}
	return dir + "*" + ending
}

func uncovered(p *lint.Pass, rule *rules.File, kind string) []string {
	dir, _ := path.Split(kind)
	first, _ := slices.BinarySearch(p.Listed(), dir)
	var left []string
	for _, file := range p.Listed()[first:] {
		if !strings.HasPrefix(file, dir) {
			break
		}
		if kindOf(file) == kind {
			if _, covered := rule.Covers(filepath.Join(p.Root, file)); !covered {
				left = append(left, file)
			}
		}
	}
	return left
}
