package session

import (
	"slices"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// maxContexts is how many are kept. The subagents that were idle for longest are forgotten.
const maxContexts = 64

// State is what is known of one session. The zero value is a session of which nothing is known.
type State struct {
	turns    Turns           // as far as the events have shown
	problem  fsys.Version    // of what the user was last told about the configuration
	contexts []storedContext // the most recently used last
	briefs   []brief
	// lost is set when there was a state before this one. It is not stored, so it lasts for one event.
	lost bool
}

// storedContext stays encoded unless the event is about it. That is quick, and lets states share it.
type storedContext struct {
	agent  string
	cursor events.Cursor
	tools  []string // those of the context, or all while a turn is held
	data   string
}

// Lost returns the state of a session whose stored one cannot be read.
func Lost() State { return State{lost: true} }

// Cursor returns how far the transcript of a context has been read.
func (s State) Cursor(agent string) events.Cursor { return s.find(agent).cursor }

// Tools returns, as patterns, the tools whose calls can matter to a context even if they write no file.
// It lets the hook pass over the others without reading the project.
func (s State) Tools(agent string) []string {
	if stored := s.find(agent); stored.data != "" {
		return stored.tools
	}
	return []string{"*"}
}

// TurnBegan returns a time before all calls that are running in a context.
func (s State) TurnBegan(agent string) time.Time { return time.UnixMilli(s.open(agent).turnBegan) }

// KnowsTurns reports whether the events have shown if the host reports the ends of turns.
func (s State) KnowsTurns() bool { return s.turns != TurnsUnknown }

func (s State) find(agent string) storedContext {
	for _, stored := range s.contexts {
		if stored.agent == agent {
			return stored
		}
	}
	return storedContext{}
}

// HasSubagents reports whether the session has had any.
func (s State) HasSubagents() bool { return slices.ContainsFunc(s.contexts, isSubagent) }

func isSubagent(stored storedContext) bool { return stored.agent != "" }

// open returns a copy of a context, or a new one.
func (s State) open(agent string) *context {
	opened := &context{}
	if !cache.Decode(s.find(agent).data, opened.fields) {
		return newContext()
	}
	return opened
}

// with returns the state with one context replaced.
func (s State) with(agent string, changed *context, cursor events.Cursor) State {
	s.contexts = slices.DeleteFunc(slices.Clone(s.contexts), func(c storedContext) bool { return c.agent == agent })
	if len(s.contexts) >= maxContexts {
		oldest := slices.IndexFunc(s.contexts, isSubagent)
		s.contexts = slices.Delete(s.contexts, oldest, oldest+1)
	}
	stored := storedContext{agent: agent, cursor: cursor, tools: changed.tools, data: cache.Encode(changed.fields)}
	if len(changed.turn.held) > 0 {
		stored.tools = []string{"*"}
	}
	s.contexts = append(s.contexts, stored)
	return s
}

// Fields describes the stored form.
func (s *State) Fields(codec *cache.Codec) {
	cache.Number(codec, &s.turns)
	cache.Number(codec, &s.problem)
	cache.Slice(codec, &s.contexts, func(codec *cache.Codec, stored *storedContext) {
		cache.String(codec, &stored.agent)
		cache.Number(codec, &stored.cursor.Offset)
		cache.Bool(codec, &stored.cursor.Followed)
		cache.Slice(codec, &stored.tools, cache.String)
		cache.String(codec, &stored.data)
	})
	cache.Slice(codec, &s.briefs, func(codec *cache.Codec, b *brief) {
		cache.String(codec, &b.AgentType)
		cache.String(codec, &b.Keywords)
		cache.String(codec, &b.from)
	})
}

func (c *context) fields(codec *cache.Codec) {
	cache.Map(codec, &c.rules, cache.String, func(codec *cache.Codec, e *entry) {
		cache.Number(codec, &e.status)
		cache.String(codec, &e.since.call)
		cache.Number(codec, &e.since.time)
		cache.Number(codec, &e.copy)
		cache.Bool(codec, &e.openedByModel)
		cache.Bool(codec, &e.awaitsHost)
		cache.Number(codec, &e.readTo)
		cache.String(codec, &e.transcriptUUID)
		cache.Bool(codec, &e.withPrompt)
		cache.Bool(codec, &e.setAside)
	})
	cache.Slice(codec, &c.startFiles, cache.Number)
	cache.String(codec, &c.launch)
	cache.Number(codec, &c.ruleMap)
	cache.Number(codec, &c.lastID)
	cache.Number(codec, &c.lastIDTime)
	cache.String(codec, &c.prompt)
	cache.String(codec, &c.lastCall)
	cache.Number(codec, &c.turnBegan)
	cache.Slice(codec, &c.tools, cache.String)
	cache.Bool(codec, &c.hasKeywords)
	cache.String(codec, &c.unmatchedPrompt)
	cache.String(codec, &c.taskKeywords)
	c.turn.fields(codec)
	cache.Map(codec, &c.holds, cache.Number, cache.Number)
	cache.Map(codec, &c.noticed, cache.Number, cache.Bool)
	c.transcript.fields(codec)
}

func (t *turn) fields(codec *cache.Codec) {
	cache.Slice(codec, &t.held, func(codec *cache.Codec, held *heldCall) {
		cache.String(codec, &held.id)
		cache.Number(codec, &held.input)
	})
	cache.Slice(codec, &t.keys, cache.Number)
	cache.Slice(codec, &t.claims, func(codec *cache.Codec, claim *Claim) {
		cache.String(codec, &claim.Path)
		cache.String(codec, &claim.Call)
		cache.Number(codec, &claim.Lines.First)
		cache.Number(codec, &claim.Lines.Last)
	})
}

func (t *transcript) fields(codec *cache.Codec) {
	cache.Number(codec, &t.newest)
	cache.Number(codec, &t.compacted)
	cache.Bool(codec, &t.maybeSubagents)
	cache.String(codec, &t.message)
	cache.Slice(codec, &t.calls, cache.String)
	cache.Slice(codec, &t.sinceAnswer, cache.Number)
	cache.Map(codec, &t.branches, cache.Number, cache.Number)
}
