package session

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/rules/trigger"
)

const maxBriefs = 32

// brief is a Brief whose subagent may be about to start. No event ties the start to the call that asked for it.
type brief struct {
	Brief
	from string // the agent that gave it
}

// prompt sends the rules that a user's prompt calls for, which arrive before the model composes anything.
func (s *step) prompt() {
	c := s.context
	for _, sighting := range s.Sightings {
		c.see(sighting, s.moment())
	}
	c.unmatchedPrompt = ""
	s.sendAhead(s.Needs)
}

// followPrompt is for a prompt that no call parts from the one before it. While calls are running, both may be waiting
// for their end.
func (s *step) followPrompt() {
	if t := s.context.transcript; t.newest != 0 && len(t.calls) == 0 {
		s.context.dropRefused(s.now + 1)
	}
}

// dropRefused takes back the rules that came with a prompt before some time, and that the transcript would show by
// now. Another hook has then refused the prompt, which leaves no trace of it.
func (c *context) dropRefused(before int64) {
	c.updateAll(func(e *entry) {
		if e.withPrompt && e.since.time < before {
			*e = entry{copy: e.copy, openedByModel: e.openedByModel}
		}
	})
}

func (s *step) sendAhead(needs []Need) {
	var keywords []string
	for _, need := range ofKind(needs, Keyword) {
		keywords = append(keywords, need.Trigger.Subject)
	}
	s.context.taskKeywords = cmp.Or(strings.Join(keywords, "; "), s.context.taskKeywords) // "Go on" begins no task.
	if s.Gate != config.GateOff {
		s.send(aheadLead, needs)
	}
	s.context.endTurn()
}

// awaitsLastPrompt reports whether the transcript is yet to show that the last prompt's rules reached the model.
func (s *step) awaitsLastPrompt() bool {
	for _, e := range s.context.rules {
		if s.Name == events.UserPromptSubmit && e.withPrompt && s.isRecent(e.since.time) {
			return s.isTranscriptLive()
		}
	}
	return false
}

func (s *step) keepBrief() {
	if s.Brief.Keywords != "" && s.reply.Deny == "" {
		recent := s.state.briefs[max(len(s.state.briefs)-maxBriefs+1, 0):]
		s.state.briefs = append(slices.Clip(recent), brief{Brief: s.Brief, from: s.Agent})
	}
}

// dropBriefs forgets those of a turn that is over. A workflow's agents start later, so its brief lasts until the next.
func (s *step) dropBriefs() {
	s.state.briefs = slices.DeleteFunc(slices.Clone(s.state.briefs), func(b brief) bool {
		if b.AgentType == events.WorkflowAgent {
			return s.Brief.AgentType == events.WorkflowAgent
		}
		return b.from == s.Agent && s.Name == events.PostToolBatch
	})
}

// briefedNeeds returns the rules for a new subagent. Several of one type that start together each get those of all.
func (s *step) briefedNeeds() []Need {
	var needs []Need
	for _, b := range s.state.briefs {
		if trigger.AgentName(b.AgentType) == trigger.AgentName(s.Start.AgentType) {
			needs = append(needs, s.keywordNeeds(b.Keywords)...)
		}
	}
	return needs
}

func (s *step) keywordNeeds(text string) []Need {
	if text == "" {
		return nil
	}
	return s.ForText(text)
}
