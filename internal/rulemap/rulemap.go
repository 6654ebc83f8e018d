// Package rulemap builds the rule map, which tells the model which rules exist before any of them loads.
package rulemap

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// The sentences that say what to do with the lines of a map.
const (
	pathsLead   = "Scoped rules. Before you create a file that matches a rule's patterns, read that rule:"
	triggerLead = "Scoped rules. Read one before you create a file that matches its patterns, " +
		"before a call that it names, or when a task is about its topic:"
	nestedLead = "Before you work in their folders, read: "
)

const (
	maxChars  = 9000 // The host replaces a hook's text by a preview from 10,000.
	maxNested = 30

	// A map over smallMap tokens gives up long lists of patterns to stay within perRule.
	smallMap = 400
	perRule  = 35
)

// Map is a rule map with the rules that it stands for.
type Map struct {
	Text   string // empty without rules
	Rules  []*rules.File
	Tokens int
}

// Build returns the map that the hook sends: the scoped rules that no start file's own map lists, and the nested
// instructions that no start file names.
func Build(project *rules.Project, budget int) Map {
	nested, _ := project.NestedNames(context.Background()) // Without git's answer the map is only shorter.
	return build(project, nested, budget)
}

func build(project *rules.Project, nested []string, budget int) Map {
	listed := map[*rules.File]bool{}
	for _, table := range Tables(project, project.Scoped, project.Start) {
		for _, row := range table.Rows {
			listed[row.Rule] = true
		}
	}
	unlisted := slices.DeleteFunc(slices.Clone(project.Scoped), func(rule *rules.File) bool { return listed[rule] })
	built := fit(project, unlisted, budget, false)
	nested = unnamed(nested, project.Start)
	for shown := min(len(nested), maxNested); shown > 0; shown /= 2 {
		line := nestedLead + display.Line(display.FirstOf(nested, shown))
		text := strings.TrimPrefix(built.Text+"\n"+line, "\n")
		if tokens := project.Tokenizer.Count(text); tokens <= budget && len(text) <= maxChars {
			return Map{Text: text, Rules: built.Rules, Tokens: tokens}
		}
	}
	return built
}

// unnamed keeps the nested instructions that none of some files name. It searches for the two ways in which their names
// end, since a monorepo has hundreds of them.
func unnamed(nested []string, files []*rules.File) []string {
	for _, file := range files {
		for _, ending := range []string{".md", ".claude/rules/"} {
			end := 0
			for part := range strings.SplitAfterSeq(file.Text(), ending) {
				end += len(part)
				nested = slices.DeleteFunc(nested, func(name string) bool { return strings.HasSuffix(file.Text()[:end], name) })
			}
		}
	}
	return nested
}

// Remembered returns the text of Build, from the memo while nothing that it depends on has changed.
func Remembered(ctx context.Context, project *rules.Project, budget int) string {
	nested, _ := project.NestedNames(ctx)
	version := project.Version().With(uint64(budget), uint64(fsys.VersionOfText(strings.Join(nested, "\n"))))
	memo := project.Memo().Annex(cache.ForStarts)
	return memo.Remember("map", version, func() string { return build(project, nested, budget).Text })
}

// fit drops detail, and at last rules, until the map is within the budget. A rule that is on request stays, with its
// topic, since nothing else leads to it.
func fit(project *rules.Project, scoped []*rules.File, budget int, markdown bool) Map {
	if len(scoped) == 0 {
		return Map{}
	}
	scoped = slices.Clone(scoped)
	order.Sort(scoped, func(a, b *rules.File) int {
		return strings.Compare(filepath.Dir(a.Name), filepath.Dir(b.Name))
	})
	var entries []entry
	for _, rule := range scoped {
		entries = append(entries, entryOf(project, rule, project.Show(rule.Name)))
	}
	built := Map{Rules: scoped}
	fits := func(level detail, shown, limit int) bool {
		level.markdown = markdown
		built.Text = render(entries, level, shown)
		built.Tokens = project.Tokenizer.Count(built.Text)
		return built.Tokens <= limit && (markdown || len(built.Text) <= maxChars)
	}
	for _, level := range []detail{
		{topic: true, items: 12},
		{topic: true, items: 12, grouped: true},
		{topic: true, items: 4, grouped: true},
		{topic: true, items: 2, grouped: true},
		{topic: true, items: 1, grouped: true},
		{items: 1, grouped: true},
		{grouped: true},
	} {
		limit := budget
		if level.items > 1 {
			limit = min(budget, max(smallMap, perRule*len(scoped)))
		}
		if fits(level, len(scoped), limit) {
			return built
		}
	}
	for shown := len(scoped); shown > 0; {
		shown = min(shown-1, shown*budget/built.Tokens, shown*maxChars/len(built.Text))
		if fits(detail{grouped: true}, shown, budget) {
			return built
		}
	}
	if !slices.ContainsFunc(scoped, (*rules.File).OnRequest) {
		return Map{Rules: scoped}
	}
	return built
}

// render writes the first rules, as many as shown, and all that are on request.
func render(entries []entry, level detail, shown int) string {
	lines := []string{pathsLead}
	folder := ""
	left := 0
	for i, e := range entries {
		if i >= shown && !e.onRequest {
			left++
			continue
		}
		if !e.isByPaths {
			lines[0] = triggerLead
		}
		if level.grouped {
			dir, base := path.Split(e.name)
			if dir != folder && level.markdown {
				lines = append(lines, "")
			}
			if dir != folder {
				lines = append(lines, "In "+level.code(dir))
			}
			e.name = base
			folder = dir
		}
		lines = append(lines, level.line(e))
	}
	if left > 0 {
		more := "- and " + display.Number(left) + " more; `rulekeeper explain PATH` names the rules for a file"
		lines = append(lines, more)
	}
	return strings.Join(lines, "\n")
}
