package session

import (
	"maps"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const (
	lag  = 400            // milliseconds, after which the transcript has caught up with an event
	idle = 30 * 60 * 1000 // milliseconds, after which nothing seems to be writing to it

	maxBranches    = 256
	maxSinceAnswer = 16
	maxPromptBytes = 32 << 10
)

// transcript is what a context keeps of its transcript.
type transcript struct {
	newest         int64 // the time of the last line
	compacted      int64 // the time of a compaction that it has yet to confirm
	maybeSubagents bool  // that compaction may have been a subagent's

	message string   // the model's last one
	calls   []string // in that message

	sinceAnswer []fsys.Version         // the lines since the model last answered
	branches    map[fsys.Version]int64 // for each line that a prompt could have followed, that prompt's time
}

func newTranscript() transcript {
	return transcript{sinceAnswer: []fsys.Version{fsys.VersionOfText("")}, branches: map[fsys.Version]int64{}}
}

// catchUp learns from the event, and from what is new in the transcript, what has loaded and which turns are over.
func (s *step) catchUp(tail events.Tail) {
	c := s.context
	if s.Prompt != "" && s.Prompt != c.prompt && s.Agent == "" {
		c.prompt = s.Prompt
		c.endTurn()
	}
	if tail.Skipped {
		c.transcript = transcript{branches: c.transcript.branches}
		c.updateAll(func(e *entry) { e.withPrompt = false }) // The proof may be among the lines left out.
	}
	for _, record := range tail.Records {
		if record.Kind == events.Answered && record.Message != c.transcript.message {
			s.noticeUnreportedTurn()
		}
		c.learn(record)
		for _, delivery := range record.Sent {
			if delivery.Quoted {
				c.learnAttachment(rules.Place{Launch: c.launch}.Abs(delivery.Path), record)
			}
		}
		if len(s.state.contexts) == 0 {
			s.recognize(record)
		}
	}
}

// noticeUnreportedTurn is called for the model's next message. PostToolBatch comes before that, or never.
func (s *step) noticeUnreportedTurn() {
	c := s.context
	stillHeld := len(c.turn.held) > 0 && c.inLastMessage(c.turn.held[0].id)
	if stillHeld || s.state.turns == TurnsUnknown && c.inLastMessage(c.lastCall) {
		s.state.turns = TurnsUnreported
		c.endTurn()
	}
}

// recognize finds our own words in a transcript that is older than the state.
func (s *step) recognize(record events.Record) {
	switch {
	case record.Kind == events.Returned && strings.Contains(record.Text, events.HoldLead):
		s.state.lost = true
	case record.Kind == events.Added && s.Start.Map != "" && strings.Contains(record.Text, s.Start.Map):
		s.context.ruleMap = fsys.VersionOfText(s.Start.Map)
	case record.Kind == events.Compacted:
		s.context.ruleMap = 0
	}
}

// hangsOnTranscript reports whether it takes lines that are yet to be written to tell if the model had a rule.
func (s *step) hangsOnTranscript(need Need) bool {
	c := s.context
	matters := s.Name != events.PreToolUse || s.mayHold(need)
	if !matters || !s.isTranscriptLive() || c.status(need.Rule) == present {
		return false
	}
	if s.isRecent(c.transcript.compacted) && c.furthest(need.Rule, true).status != absent {
		return true
	}
	known := c.furthest(need.Rule, false)
	isLate := s.Name != events.PreToolUse && need.Trigger.Kind == ChangedFile
	turnUnknown := isLate && s.turns() < TurnsPromised && !s.sharesTurn(need.Rule)
	return turnUnknown && known.status == arriving && known.transcriptUUID == "" && s.isRecent(known.since.time)
}

func (s *step) isTranscriptLive() bool {
	age := s.now - s.context.transcript.newest
	return -idle < age && age < idle
}

// isRecent is false for a time to come, so that a clock that is set back prolongs no wait.
func (s *step) isRecent(time int64) bool { return time <= s.now && s.now-time < lag }

// sharesTurn reports whether the transcript shows the event's call in the turn that brings an arriving rule.
func (s *step) sharesTurn(rule Rule) bool {
	c := s.context
	return c.inLastMessage(c.furthest(rule, false).since.call) && c.inLastMessage(s.Call)
}

func (c *context) inLastMessage(call string) bool { return slices.Contains(c.transcript.calls, call) }

func (c *context) learn(record events.Record) {
	t := &c.transcript
	t.newest = max(t.newest, record.Time)
	switch record.Kind {
	case events.Attached:
		for _, path := range record.Paths {
			c.learnAttachment(path, record)
		}
	case events.Compacted:
		c.confirmCompaction(record)
	case events.Prompted:
		c.dropRefused(record.Time) // The rules that did come with this prompt follow it.
		c.noticeRewind(record)
		t.markBranch(record)
		c.keepPrompt(record.Text)
	case events.Messaged: // No event may have brought rules with it.
		c.keepPrompt(record.Text)
	case events.Answered:
		c.dropRefused(record.Time)
		c.disproveCompaction(record.Time)
		c.learnAnswer(record)
	case events.Returned:
		c.disproveCompaction(record.Time)
		c.learnResult(record)
	case events.Added, events.Other:
		// A hook's output at a resume stands before the prompt, so it can be the first line after a rewind.
		if record.Parent != "" {
			c.noticeRewind(record)
		}
	}
	if record.Kind != events.Prompted && record.UUID != "" && len(t.sinceAnswer) < maxSinceAnswer {
		t.sinceAnswer = append(t.sinceAnswer, fsys.VersionOfText(record.UUID))
	}
}

func (c *context) keepPrompt(text string) {
	if c.hasKeywords && text != "" {
		c.unmatchedPrompt = text[:min(len(text), maxPromptBytes)]
	}
}

// learnAttachment records a line that carries a rule. One that is arriving still has to wait for the turn's end.
func (c *context) learnAttachment(path string, record events.Record) {
	beforeCompaction := record.Time != 0 && record.Time < c.transcript.compacted
	known := c.rules[path]
	if beforeCompaction && known.status != absent && !known.setAside {
		return
	}
	learned := entry{
		status:         present,
		since:          moment{time: max(record.Time, known.since.time)},
		copy:           known.copy,
		transcriptUUID: record.UUID,
		setAside:       beforeCompaction,
	}
	if known.status == arriving && !known.awaitsHost && !known.setAside {
		learned.status = arriving
	}
	c.rules[path] = learned
}

func (c *context) learnAnswer(record events.Record) {
	t := &c.transcript
	if record.Message != t.message {
		t.message = record.Message
		t.calls = nil
	}
	t.calls = append(t.calls, record.Calls...)
	t.sinceAnswer = nil
}

// learnResult notes the line that carries a call's result. It also finds the reads that no event told of, as in a fork.
func (c *context) learnResult(record events.Record) {
	for _, path := range record.Paths {
		_, isRule := rules.HomeOf(path)
		if _, known := c.rules[path]; isRule && !known {
			c.rules[path] = entry{status: present, since: moment{time: record.Time}, transcriptUUID: record.UUID}
		}
	}
	c.updateAll(func(e *entry) {
		if e.transcriptUUID == "" && slices.Contains(record.Calls, e.since.call) {
			e.transcriptUUID = record.UUID
		}
	})
}

// noticeRewind looks for a line that follows the same one as an earlier prompt did, and so undoes all since.
func (c *context) noticeRewind(record events.Record) {
	parent := fsys.VersionOfText(record.Parent)
	if undone, ok := c.transcript.branches[parent]; ok && undone < record.Time && record.UUID != "" {
		c.keepRules(func(e entry) bool { return e.since.time < undone || e.since.time > record.Time })
		c.resetNotices()
		c.transcript.sinceAnswer = []fsys.Version{parent}
	}
}

// markBranch notes the lines that a rewind to before this prompt would go on from.
func (t *transcript) markBranch(prompt events.Record) {
	for _, line := range t.sinceAnswer {
		t.branches[line] = prompt.Time
	}
	t.sinceAnswer = nil
	if len(t.branches) > maxBranches {
		middle := slices.Sorted(maps.Values(t.branches))[len(t.branches)/2]
		maps.DeleteFunc(t.branches, func(_ fsys.Version, at int64) bool { return at <= middle })
	}
}

// announceCompaction records the host's word of a compaction. That may have been a subagent's, and it may keep the
// last turn, so the rules are only set aside until the transcript tells.
func (c *context) announceCompaction(now int64, hasSubagents bool) {
	c.transcript.compacted = now
	c.transcript.maybeSubagents = hasSubagents
	c.updateAll(func(e *entry) { e.setAside = true })
}

// confirmCompaction drops what came before it, except for the lines that it preserves.
func (c *context) confirmCompaction(record events.Record) {
	announced := c.transcript.compacted != 0
	c.keepRules(func(e entry) bool {
		onlyInEvents := e.transcriptUUID == "" && e.since.call != "" && !e.setAside
		later := onlyInEvents && (announced || record.Time != 0 && e.since.time > record.Time)
		return later || slices.Contains(record.Preserved, e.transcriptUUID)
	})
	c.restoreRules()
	if !announced {
		c.resetForCompaction()
	}
}

// disproveCompaction restores the rules when the conversation went on without one: it was a subagent's.
func (c *context) disproveCompaction(at int64) {
	if t := c.transcript; t.maybeSubagents && t.compacted != 0 && at > t.compacted {
		c.restoreRules()
	}
}

func (c *context) restoreRules() {
	c.transcript.compacted = 0
	c.updateAll(func(e *entry) { e.setAside = false })
}
