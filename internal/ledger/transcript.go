package ledger

import (
	"slices"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
)

// turn is the model's last message in the transcript.
type turn struct {
	message            string
	calls              []string
	complete, returned bool
}

func (t *turn) fields(c *cache.Codec) {
	cache.String(c, &t.message)
	cache.Slice(c, &t.calls, cache.String)
	cache.Bool(c, &t.complete)
	cache.Bool(c, &t.returned)
}

// CatchUp learns from the event, and from what is new in the transcript, what has loaded and which turns are over.
// It hands each record on to also.
func (c *Context) CatchUp(event *events.Event, also func(events.Record)) error {
	if event.Prompt != "" && event.Prompt != c.prompt && event.Agent == "" {
		c.prompt = event.Prompt
		c.EndTurn()
	}
	var err error
	c.offset, err = events.Follow(event.Transcript(), c.offset, func(record events.Record) {
		c.learn(record)
		also(record)
	})
	// A call is seldom in the transcript yet, but then it is no part of a message that is complete there.
	if c.turn.complete && c.turn.returned && event.Call != "" && !c.InLastMessage(event.Call) {
		c.settle(c.InLastMessage)
	}
	return err
}

// InLastMessage reports whether the transcript shows a call in the model's last message.
func (c *Context) InLastMessage(call string) bool { return slices.Contains(c.turn.calls, call) }

func (c *Context) learn(record events.Record) {
	switch record.Kind {
	case events.Attached: // the host writes these when a turn is over
		doubtful := !record.Time.IsZero() && record.Time.UnixMilli() < c.compacted
		for _, path := range record.Paths {
			if status, _ := c.Status(path); !doubtful || status == Absent {
				c.rules[path] = rule{status: Held, witness: record.UUID, doubtful: doubtful}
			}
		}
	case events.Compacted:
		c.confirmCompaction(record)
	case events.Skipped:
		c.compacted, c.turn = 0, turn{}
	case events.Answered:
		c.disproveCompaction(record.Time)
		if record.Message != c.turn.message {
			c.settle(c.InLastMessage)
			c.turn = turn{message: record.Message}
		}
		c.turn.calls, c.turn.complete = append(c.turn.calls, record.Calls...), record.Complete
	case events.Returned:
		c.disproveCompaction(record.Time)
		c.turn.returned = true
		for path, r := range c.rules {
			if r.witness == "" && slices.Contains(record.Calls, r.call) {
				r.witness = record.UUID
				c.rules[path] = r
			}
		}
	case events.Added:
	}
}

// confirmCompaction drops what came before it, except for the lines that it preserves.
func (c *Context) confirmCompaction(record events.Record) {
	for path, r := range c.rules {
		later := r.witness == "" && !r.doubtful && r.time != 0 && (c.compacted != 0 || !record.Time.IsZero() && r.time > record.Time.UnixMilli())
		if r.doubtful = false; later || slices.Contains(record.Preserved, r.witness) {
			c.rules[path] = r
		} else {
			delete(c.rules, path)
		}
	}
	if c.compacted == 0 {
		c.forgetSpeech()
	}
	c.compacted = 0
}

// disproveCompaction restores the rules when the conversation went on without one: it was a subagent's.
func (c *Context) disproveCompaction(at time.Time) {
	if c.compacted == 0 || at.UnixMilli() <= c.compacted {
		return
	}
	c.compacted = 0
	for path, r := range c.rules {
		r.doubtful = false
		c.rules[path] = r
	}
}
