package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
)

// patternTroubles is for a header whose patterns all reach the host.
func (e *exam) patternTroubles() []trouble {
	key := e.meant()
	if key != nil && !key.isPaths() {
		key = nil // the host's patterns come from a form of YAML that a draft does not know
	}
	var troubles []trouble
	better := map[string]string{}
	for _, item := range e.scope.Written {
		if _, seen := better[item]; seen || len(troubles) == maxRepairs {
			continue
		}
		wrong := e.misspelling(item)
		if wrong.cause == "" {
			continue
		}
		if better[item] = wrong.better; wrong.better != "" {
			wrong.remedy = "Write " + cite(Quote(wrong.better)) + "."
		}
		troubles = append(troubles, e.patternTrouble(Never, item, wrong.cause, wrong.remedy))
	}
	if len(troubles) > 0 {
		e.addRespelling(key, troubles, better)
		return troubles
	}
	return slices.Concat(e.overflow(), e.negationTroubles(), e.replacedKey(key), e.unquoted(key))
}

func (e *exam) patternTrouble(effect Effect, item, cause, remedy string) trouble {
	found := e.trouble(effect, e.offsetOf(item), cite(item)+" "+cause, remedy)
	found.Pattern = item
	return found
}

func (e *exam) offsetOf(item string) int {
	if key := e.meant(); key != nil {
		for _, w := range key.words {
			if slices.Contains(pattern.SplitAtCommas(w.value), item) {
				return w.start
			}
		}
	}
	return e.host.Start + max(strings.Index(e.text[e.host.Start:e.host.End], item), 0)
}

// PatternLine gives the line of a rule's text on which one of its written patterns stands.
func PatternLine(text, item string) int {
	e := examine(text, nil)
	return e.lineOf(e.offsetOf(item))
}

// addRespelling gives each trouble that has a better spelling the one edit that repairs them all.
func (e *exam) addRespelling(key *scopeKey, troubles []trouble, better map[string]string) {
	if key == nil {
		return
	}
	values := make([]string, len(key.words))
	respelled := map[string]bool{}
	for i, w := range key.words {
		rest := w.value
		for _, item := range pattern.SplitAtCommas(w.value) {
			before, after, _ := strings.Cut(rest, item)
			if better[item] != "" {
				respelled[item], item = true, better[item]
			}
			values[i], rest = values[i]+before+item, after
		}
		values[i] += rest
	}
	edits := e.restate(key, values, func(word) bool { return false })
	for i := range troubles {
		if respelled[troubles[i].Pattern] {
			troubles[i].edits = edits
		}
	}
}

// overflow finds braces that the host left as they are.
func (e *exam) overflow() []trouble {
	for _, item := range e.scope.Patterns {
		_, rest, _ := strings.Cut(item.Line, "{")
		if _, _, closed := pattern.CutGroup(rest); closed {
			cause := "takes the header past " + display.Number(pattern.MaxExpansions) + " combinations of braces"
			return []trouble{e.patternTrouble(Never, e.scope.Written[item.Source], cause, "Use wildcards in place of some of the choices.")}
		}
	}
	return nil
}

func (e *exam) replacedKey(key *scopeKey) []trouble {
	for _, earlier := range e.keys {
		if key == nil || !earlier.isPaths() || earlier.row.start >= key.row.start {
			continue
		}
		if lost, ok := e.lost(&earlier); ok {
			found := e.trouble(Idle, lost.start, "a second paths: replaces the one with "+cite(lost.value), "Join the two lists.")
			found.Pattern = lost.value
			return []trouble{found}
		}
	}
	return nil
}

func (e *exam) unquoted(key *scopeKey) []trouble {
	isBare := func(w word) bool { return w.quote == 0 && strings.ContainsAny(w.value, "*?[{") }
	if key == nil || !slices.ContainsFunc(key.words, isBare) {
		return nil
	}
	if value := jstext.TrimLeft(e.text[key.value.start:key.value.end]); value[0] == '|' || value[0] == '>' {
		return nil // a block is as safe as quotes
	}
	values, bare := make([]string, len(key.words)), 0
	for i, w := range key.words {
		if values[i] = w.value; isBare(w) {
			bare++
		}
	}
	first := key.words[slices.IndexFunc(key.words, isBare)]
	cause, remedy := cite(first.value)+" is unquoted", "Write "+cite(Quote(first.value))+"."
	if bare > 1 {
		cause = cite(first.value) + " and " + display.Count(bare-1, "more glob") + " are unquoted"
		remedy = "Quote each, as in " + cite(Quote(first.value)) + "."
	}
	return []trouble{e.trouble(Unquoted, first.start, cause, remedy, e.restate(key, values, isBare)...)}
}
