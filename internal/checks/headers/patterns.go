package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

// patternFaults is for a header whose patterns all reach the host.
func (l *linter) patternFaults() []diag.Finding {
	var findings []diag.Finding
	for i, written := range l.scope.Written {
		wrong := l.misspelling(written)
		if wrong.cause == "" || len(findings) == maxFaults || slices.Index(l.scope.Written, written) < i {
			continue
		}
		if wrong.better == "" {
			findings = append(findings, l.patternFault(written, wrong.cause, wrong.remedy))
			continue
		}
		better := strings.Join(l.respelled(written), ", ")
		found := l.patternFault(written, wrong.cause, "Write "+cite(Quote(better))+".")
		if it := l.itemOf(written); it != nil {
			found.Edits = []diag.Edit{it.quoted(strings.Replace(it.value, written, better, 1))}
		}
		findings = append(findings, found)
	}
	if len(findings) > 0 {
		return findings
	}
	return slices.Concat(l.unexpandedBraces(), l.idleNegations(), l.replacedPaths(), l.unquoted())
}

func (l *linter) patternFault(written, cause, remedy string) diag.Finding {
	found := l.fault(l.offsetOf(written), cite(written)+" "+cause, remedy)
	if strings.HasPrefix(written, "!") {
		effect := ", so Claude Code does not apply it as meant to this rule (%s)."
		found = l.finding(ScopeNever, diag.Error, l.offsetOf(written), found.Cause, effect, remedy, nil)
	}
	found.Key = written
	return found
}

// idle returns a warning: the scope works, but the part with this pattern changes nothing.
func (l *linter) idle(offset int, written, cause, remedy string) diag.Finding {
	effect := ", so it has no effect on when Claude Code loads this rule (%s)."
	found := l.finding(ScopeNever, diag.Warning, offset, cause, effect, remedy, nil)
	found.Key = written
	return found
}

// itemOf returns the item that holds one of the host's patterns, or nil for a form of YAML that only the host knows.
func (l *linter) itemOf(written string) *item {
	if f := l.scopeField(); f != nil && f.isPaths() {
		for i, it := range f.items {
			if slices.Contains(pattern.SplitAtCommas(it.value), written) {
				return &f.items[i]
			}
		}
	}
	return nil
}

func (l *linter) offsetOf(written string) int {
	if it := l.itemOf(written); it != nil {
		return it.Start
	}
	return l.host.Start
}

// PatternLine returns the line of a rule's text on which one of its written patterns stands.
func PatternLine(text, written string) int {
	l := newLinter(nil, nil, text, frontmatter.Read(text))
	return l.lineOf(l.offsetOf(written))
}

func (l *linter) unexpandedBraces() []diag.Finding {
	for _, line := range l.scope.Patterns {
		_, rest, _ := strings.Cut(line.Line, "{")
		if _, _, closed := pattern.CutGroup(rest); closed {
			cause := "takes the header past " + display.Number(pattern.MaxExpansions) + " combinations of braces"
			remedy := "Use wildcards in place of some of the choices."
			return []diag.Finding{l.patternFault(l.scope.Written[line.Source], cause, remedy)}
		}
	}
	return nil
}

func (l *linter) replacedPaths() []diag.Finding {
	for _, earlier := range l.scopeFields() {
		if lost := l.lostItem(earlier); lost != nil && earlier.isPaths() && earlier != l.scopeField() {
			cause := "a second paths: replaces the one with " + cite(lost.value)
			return []diag.Finding{l.idle(lost.Start, lost.value, cause, "Join the two lists.")}
		}
	}
	return nil
}

func (l *linter) unquoted() []diag.Finding {
	f := l.scopeField()
	if f == nil || !f.isPaths() || f.ambiguous {
		return nil
	}
	var edits []diag.Edit
	for _, it := range f.items {
		if it.isBare() && strings.ContainsAny(it.value, "*?[{") {
			edits = append(edits, it.quoted(it.value))
		}
	}
	// In a block, which is as safe, quotes would become part of the pattern.
	if len(edits) == 0 || !l.yields(edits, l.scope.Written) {
		return nil
	}
	first := cite(l.text[edits[0].Start:edits[0].End])
	cause := first + " is unquoted"
	remedy := "Write " + cite(edits[0].Text) + "."
	if len(edits) > 1 {
		cause = first + " and " + display.Count(len(edits)-1, "more glob") + " are unquoted"
		remedy = "Quote each, as in " + cite(edits[0].Text) + "."
	}
	effect := ". That works today, but one unquoted list item that starts with * or { would load this rule " +
		"at every start (+%s)."
	return []diag.Finding{l.finding(GlobUnquoted, diag.Warning, edits[0].Start, cause, effect, remedy, edits)}
}
