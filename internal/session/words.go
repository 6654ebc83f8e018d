package session

import (
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
)

// How many rules one message names.
const (
	maxListed  = 20
	maxDropped = 12
)

// holdText is the reason for a hold. The user sees its first lines, as an error.
func holdText(missing []Need, d delivery) string {
	text := events.HoldLead + " so that " + subjects(missing) +
		" is written with its rules in view. None of the call has run.\n"
	if len(d.quoted) > 0 {
		text += "Make the call again, following these rules:\n"
	}
	for _, rule := range d.quoted {
		text += "\nRule " + display.Line(rule.Label) + ":\n" + display.Lines(rule.Text()) + "\n\n"
	}
	if len(d.named) > 0 {
		text += "Read the whole of each file below. Then, in a later message, make the call again, following them:\n" +
			mapLines(d.named) + "\n"
	}
	if len(d.coming) > 0 {
		text += "Make the call again once you have read these, which another result of this turn brings or names:\n" +
			mapLines(d.coming)
	}
	return strings.TrimSpace(text)
}

func lateText(late []Need) string {
	if len(late) == 0 {
		return ""
	}
	return "rulekeeper: you wrote " + subjects(late) + " before these rules were in your context. " +
		"Read those that you have not been shown, then check all that you wrote against them:\n" + mapLines(rulesOf(late))
}

func shownText(unseen []Need) string {
	if len(unseen) == 0 {
		return ""
	}
	return "rulekeeper: these rules cover files in this diff and are not in your context. " +
		"Read them before you review or change those files:\n" + mapLines(rulesOf(unseen))
}

func droppedText(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	listed := display.Line(strings.Join(labels[:min(len(labels), maxDropped)], ", "))
	return "Compaction dropped these rules. Unless its text is shown again, " +
		"read one anew before you write a file that it covers: " + listed + display.AndMore(len(labels)-maxDropped)
}

// subjects names the first thing that calls for a rule, and counts the others.
func subjects(needs []Need) string {
	var all []string
	for _, need := range needs {
		all = append(all, need.Trigger.Subject)
	}
	return display.Line(all[0]) + display.AndMore(len(slices.Compact(all))-1)
}

func mapLines(rules []Rule) string {
	var lines []string
	for _, rule := range rules[:min(len(rules), maxListed)] {
		lines = append(lines, rule.MapLine())
	}
	return strings.Join(lines, "\n") + display.AndMore(len(rules)-maxListed)
}
