package rulemap

import (
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
)

const maxTopic = 48

// detail says how much a line tells.
type detail struct {
	topic    bool
	items    int  // at most this many patterns, calls and keywords of each kind
	grouped  bool // the folder stands once, above its rules
	markdown bool
}

// entry is all that a map may tell of one rule. It is worked out once, since a map is written many times until it fits.
type entry struct {
	name      string
	topic     string
	words     []string // those of the topic that may tell something, in lower case
	onRequest bool
	isByPaths bool // nothing but its patterns leads to it

	patterns []string
	base     string // the folder that the patterns are for, unless it is the launch folder
	calls    []string
	keywords []string
}

// Line returns one rule's line: its file, under this name, what it is about and when to read it.
func Line(project *rules.Project, rule *rules.File, name string) string {
	return detail{topic: true, items: 12}.line(entryOf(project, rule, name))
}

func entryOf(project *rules.Project, rule *rules.File, name string) entry {
	hasPatterns := !rule.NamesOnlyItself()
	e := entry{name: name, onRequest: rule.OnRequest(), isByPaths: hasPatterns && rule.Triggers.Empty()}
	if !project.Trusted(rule.Path) {
		return e
	}
	e.topic = rule.Topic
	e.words = tellingWords(rule.Topic)
	if !e.onRequest {
		e.topic = display.Shorten(e.topic, maxTopic)
	}
	if !rule.Scoped {
		return e
	}
	if hasPatterns {
		e.patterns = rule.Written
	}
	if rule.Base != project.Launch {
		e.base = project.Show(rule.Base)
	}
	for _, written := range rule.Triggers.Before {
		if hasPatterns && strings.HasPrefix(written, trigger.OnNames) {
			continue // The patterns say where the rule holds, and the names would fill the line.
		}
		if command, ok := strings.CutPrefix(written, "Bash("); ok {
			written = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(command, ")"), " *"), ":*")
		}
		e.calls = append(e.calls, written)
	}
	for _, keyword := range rule.Triggers.Keywords {
		if !slices.ContainsFunc(e.patterns, func(glob string) bool { return phrase.Index(glob, keyword) >= 0 }) {
			e.keywords = append(e.keywords, keyword)
		}
	}
	return e
}

func (d detail) line(e entry) string {
	line := "- " + d.code(e.name)
	if (d.topic || e.onRequest) && e.addsToName() {
		topic := e.topic
		if d.markdown {
			topic = strings.NewReplacer("@", `\@`, "<", `\<`, "`", "").Replace(topic)
		}
		line += " (" + display.Line(topic) + ")"
	}
	if when := d.when(e); len(when) > 0 && d.items > 0 {
		line += ": " + strings.Join(when, "; ")
	}
	return line
}

// when returns a clause for each of a rule's patterns, calls and keywords.
func (d detail) when(e entry) []string {
	var clauses []string
	if len(e.patterns) > 0 {
		clauses = append(clauses, d.list(e.patterns))
		if e.base != "" {
			clauses[0] += " in " + d.code(e.base)
		}
	}
	if len(e.calls) > 0 {
		clauses = append(clauses, "before "+d.list(e.calls))
	}
	if len(e.keywords) > 0 && (d.items > 1 || len(e.patterns) == 0) {
		clauses = append(clauses, "about "+d.list(e.keywords))
	}
	return clauses
}

func (d detail) list(items []string) string {
	var shown []string
	for _, item := range items[:min(len(items), d.items)] {
		shown = append(shown, d.code(display.Shorten(item, 200)))
	}
	if len(items) > d.items {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

func (d detail) code(text string) string {
	text = display.Line(text)
	if d.markdown {
		return "`" + strings.ReplaceAll(text, "`", "?") + "`"
	}
	return text
}

// tellingWords returns the words of a topic, less those that could stand above any rule.
func tellingWords(topic string) []string {
	const anyRule = "rules conventions guidelines guide standards"
	isBreak := func(r rune) bool { return !phrase.IsWordRune(r) }
	return slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(topic), isBreak), func(word string) bool {
		return strings.Contains(anyRule, word) || phrase.Filler.Has(word)
	})
}

// addsToName reports whether the topic has a word that the rule's path does not give away.
func (e entry) addsToName() bool {
	name := strings.ToLower(e.name)
	return slices.ContainsFunc(e.words, func(word string) bool { return !strings.Contains(name, word) })
}
