// Package session decides what the hook says to a conversation: the map, the holds and the notices. It knows which
// rules each context has. It reads no file and no clock, so every order of events can be played in a test.
package session

import (
	"cmp"
	"slices"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// echoWindow is the time, in milliseconds, within which the same event is a second registration's copy.
const echoWindow = 2000

// Reply is the answer to an event.
type Reply struct {
	events.Reply
	// Wait says that the answer hangs on something that the transcript is about to show. The caller should pause,
	// and give Step the same event again. That ends within half a second.
	Wait bool
}

// step is the work on one event.
type step struct {
	Event
	state   State
	context *context
	now     int64 // in milliseconds, as all stored times are
	reply   Reply
}

// Step answers an event, given what its context's transcript has gained since state.Cursor. It changes no argument.
func Step(state State, event Event, tail events.Tail, now time.Time) (State, Reply) {
	s := step{Event: event, state: state, now: now.UnixMilli(), reply: Reply{Reply: event.Said}}
	s.context = s.state.open(event.Agent)
	if s.ID != 0 && s.ID == s.context.lastID && s.now-s.context.lastIDTime < echoWindow {
		return state, s.reply
	}
	s.context.launch = cmp.Or(s.Launch, s.context.launch)
	if s.Triggers != nil {
		s.context.tools = s.Triggers.Tools
		s.context.hasKeywords = s.Triggers.HasKeywords
	}
	s.catchUp(tail)
	s.reply.Wait = slices.ContainsFunc(s.Needs, s.hangsOnTranscript) || s.awaitsLastPrompt()
	if !s.reply.Wait {
		s.answer()
	}
	return s.state.with(event.Agent, s.context, tail.Cursor), s.reply
}

func (s *step) answer() {
	c := s.context
	if s.Name == events.UserPromptSubmit && c.lastID != 0 {
		s.followPrompt()
	}
	if s.ID != 0 {
		c.lastID = s.ID
		c.lastIDTime = s.now
	} else if s.Call != "" {
		c.lastID = 0
		c.lastCall = s.Call
	}
	// A compaction may be a subagent's, and a prompt may be typed while calls are running.
	isStart := s.Name == events.SessionStart || s.Name == events.SubagentStart
	if s.Name == events.PostToolBatch || isStart && s.Start.Source != events.AfterCompact {
		c.turnBegan = s.now
	}
	switch s.Name {
	case events.SessionStart, events.SubagentStart:
		s.start()
	case events.UserPromptSubmit:
		s.prompt()
	case events.PreToolUse:
		s.gate()
		s.dropBriefs()
		s.keepBrief()
	case events.PostToolUse, events.PostToolUseFailure:
		s.afterCall()
	case events.PostToolBatch:
		s.checkClaims()
		s.dropBriefs()
		c.endTurn()
		s.state.turns = turnsReported
	case events.InstructionsLoaded:
		if s.NamesContext || !s.state.HasSubagents() {
			c.confirmLoad(s.Loaded, s.now)
		}
	}
	if s.Launch != "" {
		s.tellProblem()
	}
}

func (s *step) turns() Turns { return cmp.Or(s.state.turns, s.Turns) }

func (s *step) moment() moment { return moment{call: s.Call, time: s.now} }

func (s *step) tellModel(text string) {
	if text != "" {
		s.reply.ToModel = append(s.reply.ToModel, text)
	}
}

// tellProblem tells the user what is wrong with the configuration, unless they were last told the same.
func (s *step) tellProblem() {
	version := fsys.VersionOfText(s.Problem)
	if s.Problem != "" && version != s.state.problem {
		s.reply.ToUser = append(s.reply.ToUser, s.Problem)
	}
	s.state.problem = version
}
