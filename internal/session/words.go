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

const (
	aheadLead     = "rulekeeper: these rules apply to the task at hand."
	afterCallLead = "rulekeeper: these rules apply to the call that you just made. Check it against them."
	shownLead     = "rulekeeper: these rules cover files that this command showed, and are not in your context. " +
		"Read them before you review or change those files:\n"
)

// holdReason is one line, because the user sees it, as an error.
func holdReason(missing []Need) string {
	switch {
	case len(missing) == 0:
		return events.HoldLead + " because an earlier one of this turn is paused. Make them again in the same order."
	case missing[0].Trigger.Kind == Call:
		return events.HoldLead + " so that it is made with " + display.Line(missing[0].Rule.Label) +
			display.AndMore(len(distinct(missing))-1) + " in view."
	}
	files := filter(missing, func(need Need) bool { return need.Trigger.Kind != Call })
	return events.HoldLead + " so that " + subjects(files) + " is written with its rules in view."
}

func holdContext(quotes []quote, asked, coming []Need) string {
	text := "rulekeeper: none of the paused call has run. Make it again, following its rules."
	if len(asked) > 0 {
		text += " First fetch these, and make the call in a later message:" + askLines(asked)
	}
	if len(coming) > 0 {
		text += "\nAnother result of this turn brings or names these:\n" + mapLines(coming)
	}
	return withQuotes(text, quotes)
}

// askLines begins each line with a line break.
func askLines(needs []Need) string {
	var lines strings.Builder
	for _, need := range needs[:min(len(needs), maxListed)] {
		lines.WriteString("\n" + need.delivery().Ask(display.Line(need.Rule.Skill)))
	}
	return lines.String() + display.AndMore(len(needs)-maxListed)
}

func lateText(late []Need) string {
	return "rulekeeper: you wrote " + subjects(late) + " before these rules were in your context. " +
		"Read those that you have not been shown, then check all that you wrote against them:\n" + mapLines(distinct(late))
}

func droppedText(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	return "Compaction dropped these rules. Unless its text is shown again, " +
		"read one anew before you go on with what it covers: " + display.Line(display.FirstOf(labels, maxDropped))
}

// subjects names the first thing that calls for a rule, and counts the others.
func subjects(needs []Need) string {
	var all []string
	for _, need := range needs {
		all = append(all, need.Trigger.Subject)
	}
	return display.Line(all[0]) + display.AndMore(len(slices.Compact(all))-1)
}

func mapLines(needs []Need) string {
	var lines []string
	for _, need := range needs[:min(len(needs), maxListed)] {
		lines = append(lines, need.Rule.MapLine())
	}
	return strings.Join(lines, "\n") + display.AndMore(len(needs)-maxListed)
}
