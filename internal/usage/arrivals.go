package usage

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
)

// filesRead returns the Markdown files that the model asks to see. The host does not load a rule that it has read.
func (t *tally) filesRead(entry *events.Entry) []string {
	var paths []string
	for _, call := range entry.Calls {
		switch {
		case call.Action() == events.Reads:
			paths = append(paths, call.Path())
		case call.Action() == events.Runs && strings.Contains(call.Command(), ".md"):
			for _, read := range shell.DialectOf(call.Tool()).Analyze(call.Command(), entry.Cwd, t.Home).Reads {
				if read.Whole || read.Loads {
					paths = append(paths, read.Path)
				}
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !strings.HasSuffix(path, ".md") })
}

// loads returns the rules that the host loaded at an entry. Where a subagent's transcript records none, they follow
// from its calls: on such a host only Read loads a rule.
func (t *tally) loads(entry *events.Entry, progress *progress) (paths []string, inferred bool) {
	progress.recordsLoads = progress.recordsLoads || entry.RecordsLoads || entry.Loaded != ""
	if entry.Loaded != "" && !progress.held[t.locate(entry.Loaded, entry)] {
		return []string{entry.Loaded}, false
	}
	if !entry.Subagent || progress.recordsLoads {
		return nil, false
	}
	for _, call := range entry.Calls {
		if call.Action() != events.Reads {
			continue
		}
		path := t.locate(call.Path(), entry)
		progress.held[path] = true // It may be a rule itself.
		for _, rule := range t.LoadsFor(path) {
			if !progress.held[rule.Path] {
				progress.held[rule.Path] = true
				paths = append(paths, rule.Path)
			}
		}
	}
	return paths, true
}

// locate returns the original of a file that an entry names.
func (t *tally) locate(path string, entry *events.Entry) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(entry.Cwd, t.Launch), path)
	}
	return t.original(filepath.Clean(path))
}

// arrive notes that a file has come into a context, and returns its record.
func (t *tally) arrive(path string, entry *events.Entry, conversation key) *Rule {
	rule := t.rule(t.locate(path, entry))
	rule.conversations[conversation] = true
	rule.Last = later(rule.Last, entry.Time)
	return rule
}

// rule returns the one record of a file, by any of its names.
func (t *tally) rule(path string) *Rule {
	real, _ := t.Resolve(path)
	if t.rules[real] == nil {
		rule := &Rule{Path: t.Show(real), Gone: true, conversations: map[key]bool{}}
		if file := t.FindAround(path); file != nil {
			rule.Path = t.Show(file.Name)
			rule.Tokens = file.Tokens
			rule.Gone = false
			rule.atStart = file.AtStart
		} else if skill := t.SkillAt(path); skill != nil { // The hook sends the text of one that the model cannot use.
			rule.Tokens = skill.Tokens
			rule.Gone = false
		}
		t.rules[real] = rule
	}
	return t.rules[real]
}

// deliver counts what the hook sent. A rule that it only asked the model to read counts once that is read.
func (t *tally) deliver(sent events.Delivery, entry *events.Entry, conversation key) {
	path := t.Abs(sent.Path)
	if sent.Quoted {
		t.arrive(path, entry, conversation).Sent++
	}
	real, _ := t.Resolve(t.original(path))
	for i, trigger := range t.report.Triggers {
		if trigger.real == real && trigger.Trigger == sent.Trigger {
			t.report.Triggers[i].Fired++
			t.report.Triggers[i].Last = later(trigger.Last, entry.Time)
		}
	}
}

// listTriggers returns today's triggers, none of which has fired yet.
func listTriggers(project *rules.Project) []Trigger {
	var triggers []Trigger
	for _, waiting := range project.WithTriggers() {
		path := waiting.Path
		for _, written := range slices.Concat(waiting.Triggers.Before, waiting.Triggers.Keywords) {
			triggers = append(triggers, Trigger{Path: project.Show(path), Trigger: written, real: path})
		}
	}
	return triggers
}
