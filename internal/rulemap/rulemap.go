// Package rulemap builds the rule map, which tells the model which scoped rules exist before any of them loads.
package rulemap

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

const (
	// Lead is the first line of every map.
	Lead = "Scoped rules. Before you create a file that matches a rule's patterns, read that rule:"

	maxChars = 9000 // the host replaces a hook's text by a preview from 10,000
	maxTopic = 48
)

// Map is a rule map with the rules that it stands for.
type Map struct {
	Text   string // empty without rules
	Rules  []*rules.File
	Tokens int
}

// detail says how much a line tells.
type detail struct {
	topic    bool
	patterns int  // at most
	grouped  bool // the folder stands once, above its rules
	markdown bool
}

// Build returns the map that the hook sends: the scoped rules that no start file's own map lists.
func Build(project *rules.Project, budget int) Map {
	listed := map[*rules.File]bool{}
	for _, table := range Tables(project) {
		for _, row := range table.Rows {
			listed[row.Rule] = true
		}
	}
	unlisted := slices.DeleteFunc(slices.Clone(project.Scoped), func(rule *rules.File) bool { return listed[rule] })
	return fit(project, unlisted, budget, false)
}

// fit drops detail, and at last rules, until the map is within the budget.
func fit(project *rules.Project, scoped []*rules.File, budget int, markdown bool) Map {
	if len(scoped) == 0 {
		return Map{}
	}
	scoped = slices.Clone(scoped)
	slices.SortStableFunc(scoped, func(a, b *rules.File) int {
		return strings.Compare(filepath.Dir(a.Name), filepath.Dir(b.Name))
	})
	built := Map{Rules: scoped}
	fits := func(level detail, shown int) bool {
		level.markdown = markdown
		built.Text = render(project, scoped, level, shown)
		built.Tokens = project.Tokenizer.Count(built.Text)
		return built.Tokens <= budget && (markdown || len(built.Text) <= maxChars)
	}
	levels := []detail{
		{topic: true, patterns: 12},
		{topic: true, patterns: 12, grouped: true},
		{patterns: 12, grouped: true},
		{patterns: 3, grouped: true},
		{patterns: 2, grouped: true},
		{patterns: 1, grouped: true},
		{grouped: true},
	}
	for _, level := range levels {
		if fits(level, len(scoped)) {
			return built
		}
	}
	for shown := len(scoped); shown > 0; {
		shown = min(shown-1, shown*budget/built.Tokens, shown*maxChars/len(built.Text))
		if fits(levels[len(levels)-1], shown) {
			return built
		}
	}
	return Map{Rules: scoped}
}

func render(project *rules.Project, scoped []*rules.File, level detail, shown int) string {
	lines := []string{Lead}
	folder := ""
	for _, rule := range scoped[:shown] {
		name := project.Show(rule.Name)
		if level.grouped {
			dir, base := path.Split(name)
			name = base
			if dir != folder {
				folder = dir
				if level.markdown {
					lines = append(lines, "")
				}
				lines = append(lines, "In "+level.code(dir))
			}
		}
		lines = append(lines, level.line(project, rule, name))
	}
	if rest := len(scoped) - shown; rest > 0 {
		more := "- and " + display.Number(rest) + " more; `rulekeeper explain PATH` names the rules for a file"
		lines = append(lines, more)
	}
	return strings.Join(lines, "\n")
}

// Line returns one rule's line: its file, under this name, with its topic and patterns.
func Line(project *rules.Project, rule *rules.File, name string) string {
	return detail{topic: true, patterns: 12}.line(project, rule, name)
}

func (d detail) line(project *rules.Project, rule *rules.File, name string) string {
	line := "- " + d.code(name)
	if !project.Trusted(rule.Path) {
		return line
	}
	if d.topic && addsToName(rule.Topic, name) {
		topic := display.Shorten(rule.Topic, maxTopic)
		if d.markdown {
			topic = strings.NewReplacer("@", `\@`, "<", `\<`, "`", "").Replace(topic)
		}
		line += " (" + display.Line(topic) + ")"
	}
	if !rule.Scoped || d.patterns == 0 {
		return line
	}
	var patterns []string
	for _, pattern := range rule.Written[:min(len(rule.Written), d.patterns)] {
		patterns = append(patterns, d.code(display.Shorten(pattern, 200)))
	}
	if len(rule.Written) > d.patterns {
		patterns = append(patterns, "…")
	}
	line += ": " + strings.Join(patterns, ", ")
	if rule.Base != project.Launch {
		line += " in " + d.code(project.Show(rule.Base))
	}
	return line
}

func (d detail) code(text string) string {
	text = display.Line(text)
	if d.markdown {
		return "`" + strings.ReplaceAll(text, "`", "?") + "`"
	}
	return text
}

// addsToName reports whether a topic has a word that the rule's path does not give away.
func addsToName(topic, name string) bool {
	known := strings.ToLower(name) + " rules conventions guidelines guide standards and"
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(topic), isBreak) {
		if !strings.Contains(known, word) {
			return true
		}
	}
	return false
}
