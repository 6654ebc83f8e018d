package install

import (
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
)

// Receives reports whether one of the registrations gets an event about a tool or a source.
func Receives(registered []events.Registration, event events.Name, subject string) bool {
	return slices.ContainsFunc(registered, func(r events.Registration) bool {
		if r.Event != event || r.Matcher == "" {
			return r.Event == event
		}
		// The host reads plain names as a list, and anything else as a regular expression.
		if !strings.ContainsAny(r.Matcher, `\^$.*+?()[]{}`) {
			return slices.Contains(strings.Fields(strings.NewReplacer("|", " ", ",", " ").Replace(r.Matcher)), subject)
		}
		matches, _ := regexp.MatchString(r.Matcher, subject) // One that is not valid matches nothing.
		return matches
	})
}

// TriggerGap says in one sentence which of a project's triggers cannot work with these registrations, if any.
func TriggerGap(project *rules.Project, registered []events.Registration) string {
	var late, never bool
	for _, waiting := range project.WithTriggers() {
		set := waiting.Triggers
		never = never || len(set.Keywords) > 0 && !Receives(registered, events.UserPromptSubmit, "")
		for _, written := range set.Before {
			tool, _, _ := strings.Cut(written, "(")
			late = late || !Receives(registered, events.PreToolUse, tool) || !Receives(registered, events.PostToolBatch, "")
		}
	}
	var gaps []string
	if late {
		gaps = append(gaps, "a rule with before: arrives only after the call")
	}
	if never {
		gaps = append(gaps, "a rule with keywords: does not arrive with the prompt")
	}
	if gaps == nil {
		return ""
	}
	return "The hook is not registered for the events that this project's triggers need, so " +
		strings.Join(gaps, ", and ") + "."
}
