package session

import (
	"slices"

	"rulekeeper/internal/config"
)

const (
	maxHolds     = 2      // for one rule and one trigger, in one context
	maxHeldChars = 20_000 // of a file that the model would have to produce again
	maxQuoted    = 2_000  // characters of rules that go into the reason; the host will load them once more
)

// gate holds a call until its rules are in the context.
func (s *step) gate() {
	c := s.context
	needs := filter(s.Needs, s.mayHold)
	for _, need := range needs {
		if s.Call != "" && slices.Contains(c.holds[key(need.Rule, need.Trigger)], s.Call) {
			return // a second registration's copy of a call that is held already
		}
	}
	missing := filter(needs, func(need Need) bool {
		return c.status(need.Rule) != present && len(c.holds[key(need.Rule, need.Trigger)]) < maxHolds
	})
	// Without its count of holds, the gate could not promise to give way.
	if len(missing) == 0 || s.state.lost {
		return
	}
	for _, need := range missing {
		at := key(need.Rule, need.Trigger)
		c.holds[at] = append(c.holds[at], s.Call)
	}
	s.reply.Deny = holdText(missing, s.deliver(rulesOf(missing)))
}

func (s *step) mayHold(need Need) bool {
	if s.turns() == TurnsUnreported {
		return false
	}
	if s.Gate == config.GateHold {
		return need.Trigger.Kind == NewFile && s.Composed <= maxHeldChars
	}
	return s.Gate == config.GateStrict
}

// delivery sorts rules by the way in which they reach the model.
type delivery struct {
	quoted []Rule
	named  []Rule // the model has to read them
	coming []Rule // another result of this turn brings or names them
}

// deliver picks a way for each rule, and records it.
func (s *step) deliver(rules []Rule) delivery {
	var d delivery
	var needed []Rule
	chars := 0
	for _, rule := range rules {
		if s.context.status(rule) == absent {
			needed = append(needed, rule)
			chars += rule.Chars
		} else {
			d.coming = append(d.coming, rule)
		}
	}
	reached := arriving
	if chars > maxQuoted || slices.ContainsFunc(needed, func(rule Rule) bool { return rule.Text == nil }) {
		reached = named
		d.named = needed
	} else {
		d.quoted = needed
	}
	for _, rule := range needed {
		s.context.update(rule, func(e *entry) { e.advance(reached, s.moment()) })
	}
	return d
}

func filter(needs []Need, keep func(Need) bool) []Need {
	return slices.DeleteFunc(slices.Clone(needs), func(need Need) bool { return !keep(need) })
}

// rulesOf lists each rule once.
func rulesOf(needs []Need) []Rule {
	var rules []Rule
	listed := map[string]bool{}
	for _, need := range needs {
		if !listed[need.Rule.Path] {
			listed[need.Rule.Path] = true
			rules = append(rules, need.Rule)
		}
	}
	return rules
}
