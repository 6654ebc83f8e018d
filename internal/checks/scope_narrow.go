package checks

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var scopeNarrow = &lint.Check{
	ID:      "scope-narrow",
	Level:   diag.Advice,
	Summary: "A rule's patterns name two or more single files, and miss others of the same kind beside them.",
	Help:    "A list of files misses the next one that is created. If the rule holds for the whole kind, use a glob.",
	Needs:   lint.Text | lint.Listing,
	Run:     runScopeNarrow,
}

func runScopeNarrow(p *lint.Pass) {
	for _, rule := range soundlyScoped(p) {
		base, _ := fsys.Within(p.Root, rule.Base)
		byKind := map[string][]string{}
		for _, pattern := range rule.Patterns {
			file := path.Join(base, pattern.Line)
			// Documents, and the files at the top of a project, are each of their own kind.
			isOfKind := !lint.IsMarkdown(file) && strings.Contains(strings.TrimPrefix(pattern.Line, "/"), "/")
			if isOfKind && lint.IsListed(p.Listed(), file) {
				byKind[kindOf(file)] = append(byKind[kindOf(file)], rule.Written[pattern.Source])
			}
		}
		for _, kind := range slices.Sorted(maps.Keys(byKind)) {
			listed := byKind[kind]
			if len(listed) < 2 || strings.HasSuffix(kind, "*") {
				continue
			}
			left := uncovered(p, rule, kind)
			if len(left) == 0 {
				continue
			}
			glob := strings.TrimPrefix(kind, base+"/")
			message := fmt.Sprintf("%s are listed one by one, so Claude Code does not load this rule for %s beside them, "+
				"such as %s, or for a new one. If it holds for all, write %s.", display.Count(len(listed), "file"),
				display.Count(len(left), "like file"), path.Base(left[0]), headers.Quote(headers.EscapeBrackets(glob)))
			line := headers.PatternLine(rule, listed[0])
			p.Report(diag.Finding{Path: rule.Path, Line: line, Key: glob, Message: message})
		}
	}
}

// kindOf returns the glob for the files that share a file's folder and ending, such as .test.ts or _test.go.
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
	var left []string
	for _, file := range p.Listed() {
		if strings.HasPrefix(file, dir) && kindOf(file) == kind {
			if _, covered := rule.Covers(filepath.Join(p.Root, file)); !covered {
				left = append(left, file)
			}
		}
	}
	return left
}
