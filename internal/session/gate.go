package session

import (
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
)

const (
	maxHolds     = 2      // the turns that are held for one rule and one trigger, in one context
	maxHeldChars = 20_000 // of a file that the model would have to produce again
	maxHeldCalls = 100    // in one turn; with more, its end is evidently not being reported
)

// turn is what a context keeps until the model's calls have all had their results.
type turn struct {
	held   []heldCall
	keys   []fsys.Version // of the rules and triggers that the calls were held for
	claims []Claim
}

type heldCall struct {
	id    string
	input fsys.Version
}

// gate holds a call until its rules are in the context. It then holds all that follows in the turn and could change
// anything, which the model composed in the belief that the first would run.
func (s *step) gate() {
	c := s.context
	if slices.ContainsFunc(c.turn.held, func(held heldCall) bool { return held.id == s.Call && s.Call != "" }) {
		return // a second registration's copy of a call that is held already
	}
	if s.isStuck() {
		s.state.turns = TurnsUnreported
		c.endTurn()
	}
	missing := filter(s.Needs, func(need Need) bool {
		return s.mayHold(need) && c.status(need.Rule) != present && c.holds[key(need.Rule, need.Trigger)] < maxHolds
	})
	followsHold := len(c.turn.held) > 0 && !s.ReadOnly
	// Without its count of holds, the gate could not promise to give way.
	if len(missing) == 0 && !followsHold || s.state.lost {
		return
	}
	c.turn.held = append(c.turn.held, heldCall{id: s.Call, input: s.Input})
	s.reply.Deny = holdReason(missing)
	if len(missing) > 0 {
		s.sendWithHold(missing)
	}
	for _, need := range missing {
		if at := key(need.Rule, need.Trigger); !slices.Contains(c.turn.keys, at) {
			c.turn.keys = append(c.turn.keys, at)
		}
	}
}

func (s *step) mayHold(need Need) bool {
	switch {
	case s.turns() == TurnsUnreported:
		return false
	case s.Planning && need.Trigger.Kind != Call: // Plan mode refuses writes, but other calls do run.
		return false
	case s.Gate == config.GateHold && need.Trigger.Kind == NewFile:
		return s.Composed <= maxHeldChars
	case s.Gate == config.GateHold:
		return need.Trigger.Kind == Call
	}
	return s.Gate == config.GateStrict
}

// isStuck reports whether a held turn seems never to end. Where the settings cannot be seen, a third try shows that.
func (s *step) isStuck() bool {
	tries := 0
	for _, held := range s.context.turn.held {
		if held.input == s.Input {
			tries++
		}
	}
	endless := s.turns() != turnsReported && len(s.context.turn.held) >= maxHeldCalls
	return endless || s.turns() == TurnsUnknown && tries >= maxHolds
}

// sendWithHold puts the rules beside the reason, where the user does not see them and no other hook replaces them.
func (s *step) sendWithHold(missing []Need) {
	needed, coming := partition(distinct(missing), func(need Need) bool { return s.context.status(need.Rule) == absent })
	// A model that was asked in vain may lack the permission to fetch a rule or a skill, so now it is sent the text.
	wasAsked := func(need Need) bool { return s.context.holds[key(need.Rule, need.Trigger)] > 0 }
	for i := range needed {
		if wasAsked(needed[i]) {
			needed[i].Rule.Skill = ""
		}
	}
	room := s.room() - jstext.Chars(holdContext(nil, nil, coming))
	quotes, rest := pack(needed, room)
	if len(rest) > 0 { // the lines that ask for them take room too
		room = s.room() - jstext.Chars(holdContext(nil, needed, coming))
		quotes, rest = pack(needed, room)
	}
	switch {
	case slices.ContainsFunc(rest, wasAsked) || len(rest) > 0 && !s.CanRead():
		var more []quote
		more, rest = pack(rest, events.MaxReason-jstext.Chars(s.reply.Deny))
		s.markSent(more)
		s.reply.Deny = withQuotes(s.reply.Deny, more)
		for _, q := range more {
			s.context.turn.claims = append(s.context.turn.claims, Claim{Path: q.Rule.Path, Call: s.Call})
		}
	case s.HostAttaches && slices.ContainsFunc(rest, func(need Need) bool { return need.Rule.Skill == "" }):
		// The model has to read anyway, and what it reads the host does not attach a second time.
		calls, files := partition(needed, func(need Need) bool { return need.Trigger.Kind == Call })
		quotes, rest = pack(calls, room)
		rest = append(rest, files...)
	}
	s.markSent(quotes)
	for _, need := range rest {
		s.context.update(need.Rule, func(e *entry) { e.advance(named, s.moment()) })
	}
	s.tellModel(holdContext(quotes, rest, coming))
}

// endTurn records that the model has been sent the results of all its calls.
func (c *context) endTurn() {
	for _, at := range c.turn.keys {
		c.holds[at]++
	}
	c.turn = turn{}
	c.updateAll(func(e *entry) {
		switch e.status {
		case arriving:
			e.status = present
		case named:
			e.status = absent
		}
	})
}

// checkClaims takes back the rules that came in a result which another hook then replaced.
func (s *step) checkClaims() {
	for _, claim := range s.context.turn.claims {
		if e, ok := s.context.rules[claim.Path]; ok && e.status != present && !s.Got(claim) {
			e.status = absent
			e.readTo = min(e.readTo, max(claim.Lines.First-1, 0))
			s.context.rules[claim.Path] = e
		}
	}
}
