package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// misspeltPatterns is for a header whose patterns all reach the host.
func (l *linter) misspeltPatterns() (findings []diag.Finding) {
	for i, written := range l.scope.Written {
		wrong := l.misspelling(written)
		if wrong.cause == "" || len(findings) == maxFaults || slices.Index(l.scope.Written, written) < i {
			continue
		}
		var edits []diag.Edit
		if wrong.better != "" {
			better := strings.Join(l.respelled(written), ", ")
			wrong.remedy = "Write " + shorten(Quote(better)) + "."
			if it := l.itemOf(written); it.value != "" {
				edits = append(edits, it.quoted(strings.Replace(it.value, written, better, 1)))
			}
		}
		findings = append(findings, l.patternFault(written, wrong.cause, wrong.remedy, edits...))
	}
	return findings
}

func (l *linter) patternFault(written, cause, remedy string, edits ...diag.Edit) diag.Finding {
	found := l.fault(l.itemOf(written).start, shorten(written)+" "+cause, remedy, edits...)
	if strings.HasPrefix(written, "!") {
		effect := ", so Claude Code does not apply it as meant to this rule (%s)."
		found = l.finding(l.itemOf(written).start, found.Cause, effect, remedy, edits...)
	}
	found.Key = written
	return found
}

// noEffect returns a warning: the scope works, but the part with this pattern changes nothing.
func (l *linter) noEffect(offset int, written, cause, remedy string) []diag.Finding {
	found := l.finding(offset, cause, ", so it has no effect on when Claude Code loads this rule (%s).", remedy)
	found.Key = written
	return asWarning(found)
}

// itemOf returns the item that holds one of the host's patterns. For a form of YAML that only the host knows, it is
// an empty one at the header's start.
func (l *linter) itemOf(written string) item {
	for _, it := range l.meant.items {
		if l.meant.isPaths() && slices.Contains(pattern.SplitAtCommas(it.value), written) {
			return it
		}
	}
	return item{start: l.host.Start}
}

// PatternLine returns the line on which one of a rule's written patterns stands.
func PatternLine(rule *rules.File, written string) int {
	l := newLinter(nil, rule, rule.Text())
	return l.lineOf(l.itemOf(written).start)
}

func (l *linter) unexpandedBraces() []diag.Finding {
	for _, line := range l.scope.Patterns {
		_, rest, _ := strings.Cut(line.Line, "{")
		if _, _, closed := pattern.CutGroup(rest); closed {
			cause := "takes the header past " + display.Number(pattern.MaxExpansions) + " combinations of braces"
			return []diag.Finding{l.patternFault(l.scope.Written[line.Source], cause, "Use wildcards for some choices.")}
		}
	}
	return nil
}

func (l *linter) replacedPaths() []diag.Finding {
	for _, earlier := range l.fields {
		if lost := l.lostItem(earlier); lost != nil && earlier.start < l.meant.start {
			cause := "a second paths: replaces the one with " + shorten(lost.value)
			return l.noEffect(lost.start, lost.value, cause, "Join the two lists.")
		}
	}
	return nil
}

func (l *linter) unquoted() []diag.Finding {
	var edits []diag.Edit
	for _, it := range l.meant.items {
		if it.isBare() && strings.ContainsAny(it.value, "*?[{") {
			edits = append(edits, it.quoted(it.value))
		}
	}
	// In a block, which is as safe, quotes would become part of the pattern.
	if len(edits) == 0 || !l.meant.isPaths() || l.meant.ambiguous || !l.yields(edits, l.scope.Written) {
		return nil
	}
	first := shorten(l.text[edits[0].Start:edits[0].End])
	cause := first + " is unquoted"
	remedy := "Write " + shorten(edits[0].Text) + "."
	if len(edits) > 1 {
		cause = first + " and " + display.Count(len(edits)-1, "more glob") + " are unquoted"
		remedy = "Quote each, as in " + shorten(edits[0].Text) + "."
	}
	effect := ". That works today, but one unquoted list item that starts with * or { would load this rule " +
		"at every start (+%s)."
	found := l.finding(edits[0].Start, cause, effect, remedy, edits...)
	found.Check = GlobUnquoted
	return asWarning(found)
}
