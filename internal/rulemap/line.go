package rulemap

import (
	"strings"
	"unicode"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

const maxTopic = 48

// detail says how much a line tells.
type detail struct {
	topic    bool
	items    int  // at most this many patterns, calls and keywords of each kind
	grouped  bool // the folder stands once, above its rules
	markdown bool
}

// Line returns one rule's line: its file, under this name, what it is about and when to read it.
func Line(project *rules.Project, rule *rules.File, name string) string {
	return detail{topic: true, items: 12}.line(project, rule, name)
}

func (d detail) line(project *rules.Project, rule *rules.File, name string) string {
	line := "- " + d.code(name)
	if !project.Trusted(rule.Path) {
		return line
	}
	if (d.topic || rule.OnRequest()) && addsToName(rule.Topic, name) {
		topic := rule.Topic
		if !rule.OnRequest() {
			topic = display.Shorten(topic, maxTopic)
		}
		if d.markdown {
			topic = strings.NewReplacer("@", `\@`, "<", `\<`, "`", "").Replace(topic)
		}
		line += " (" + display.Line(topic) + ")"
	}
	if when := d.when(project, rule); len(when) > 0 {
		line += ": " + strings.Join(when, "; ")
	}
	return line
}

// when returns a clause for each of a rule's patterns, calls and keywords.
func (d detail) when(project *rules.Project, rule *rules.File) []string {
	if !rule.Scoped || d.items == 0 {
		return nil
	}
	var clauses []string
	if !rule.NamesOnlyItself() {
		clauses = append(clauses, d.list(rule.Written))
		if rule.Base != project.Launch {
			clauses[0] += " in " + d.code(project.Show(rule.Base))
		}
	}
	var calls []string
	for _, written := range rule.Triggers.Before {
		if command, ok := strings.CutPrefix(written, "Bash("); ok {
			written = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(command, ")"), " *"), ":*")
		}
		calls = append(calls, written)
	}
	if len(calls) > 0 {
		clauses = append(clauses, "before "+d.list(calls))
	}
	if len(rule.Triggers.Keywords) > 0 {
		clauses = append(clauses, "about "+d.list(rule.Triggers.Keywords))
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
