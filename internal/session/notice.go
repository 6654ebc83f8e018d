package session

import (
	"slices"

	"rulekeeper/internal/config"
	"rulekeeper/internal/jstext"
)

// afterCall records what a call showed, and tells the model of the rules that the call did without.
func (s *step) afterCall() {
	c := s.context
	late := filter(ofKind(s.Needs, ChangedFile), func(need Need) bool {
		return !s.wasNoticed(need) && s.wasComposedWithout(need)
	})
	// The transcript also tells what a call brings into the context, but later, and not all of it.
	for _, sighting := range s.Sightings {
		c.see(sighting, s.moment())
	}
	// The model may be fetching those that it was asked to, in this very turn.
	prompted := filter(s.keywordNeeds(c.unmatchedPrompt), func(need Need) bool { return !s.wasNoticed(need) })
	c.unmatchedPrompt = ""
	if s.Gate == config.GateOff {
		return
	}
	isAbsent := func(need Need) bool { return c.status(need.Rule) < arriving }
	if len(late) > 0 {
		// The model would have to read what the host does not attach, which takes one more request.
		text := lateText(late)
		quotes, _ := pack(filter(distinct(late), isAbsent), s.room()-jstext.Chars(text))
		s.markSent(quotes)
		s.tellModel(withQuotes(text, quotes))
		s.markNoticed(late)
	}
	s.send(afterCallLead, ofKind(s.Needs, Call))
	s.send(aheadLead, slices.Concat(prompted, ofKind(s.Needs, Likely)))
	unseen := filter(ofKind(s.Needs, ShownFile), func(need Need) bool { return isAbsent(need) && !s.wasNoticed(need) })
	if len(unseen) > 0 {
		s.tellModel(shownLead + mapLines(distinct(unseen)))
		s.markNoticed(unseen)
	}
}

// wasNoticed reports whether a notice of this kind has named the rule in this context.
func (s *step) wasNoticed(need Need) bool {
	return s.context.noticed[key(need.Rule, Trigger{Kind: need.Trigger.Kind})]
}

// markNoticed leaves the rules that did not fit into the notice for the next.
func (s *step) markNoticed(needs []Need) {
	needs = distinct(needs)
	for _, need := range needs[:min(len(needs), maxListed)] {
		s.context.noticed[key(need.Rule, Trigger{Kind: need.Trigger.Kind})] = true
	}
}

// wasComposedWithout reports whether the model lacked a rule when it composed the call.
func (s *step) wasComposedWithout(need Need) bool {
	status := s.context.status(need.Rule)
	if status == arriving && s.turns() < TurnsPromised {
		// Nothing says where turns end. Short of proof, a model that read the rule is taken to have waited for it.
		return s.sharesTurn(need.Rule)
	}
	return status != present
}
