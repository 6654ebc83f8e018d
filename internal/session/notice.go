package session

import "rulekeeper/internal/config"

// notice tells the model of the rules that a finished call did without. Each kind of notice names a rule once.
func (s *step) notice() {
	if s.Gate == config.GateOff {
		return
	}
	c := s.context
	late := filter(s.notYetNoticed(ChangedFile), s.wasComposedWithout)
	s.tellModel(lateText(late))
	s.markNoticed(late)
	unseen := filter(s.notYetNoticed(ShownFile), func(need Need) bool { return c.status(need.Rule) < arriving })
	s.tellModel(shownText(unseen))
	s.markNoticed(unseen)
}

func (s *step) notYetNoticed(kind TriggerKind) []Need {
	return filter(s.Needs, func(need Need) bool {
		return need.Trigger.Kind == kind && !s.context.noticed[key(need.Rule, Trigger{Kind: kind})]
	})
}

// markNoticed takes needs of one kind. The rules that did not fit into the notice may come in the next.
func (s *step) markNoticed(needs []Need) {
	rules := rulesOf(needs)
	for _, rule := range rules[:min(len(rules), maxListed)] {
		s.context.noticed[key(rule, Trigger{Kind: needs[0].Trigger.Kind})] = true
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
