package ledger

import (
	"maps"
	"slices"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const (
	lag         = 400 * time.Millisecond // after which the transcript has caught up with an event
	pollEvery   = 10 * time.Millisecond
	maxBranches = 256
)

// transcript is what the ledger keeps of a context's transcript. Times are in milliseconds.
type transcript struct {
	offset    int64
	newest    int64 // the time of the last line
	compacted int64 // the time of a compaction that it has yet to confirm
	followed  bool  // an earlier event has looked at it
	shared    bool  // the session has subagents, so that compaction may have been one of theirs

	// The model's last message.
	message            string
	calls              []string
	complete, returned bool

	tail     []fsys.Version         // the lines since the model last answered
	branches map[fsys.Version]int64 // for each line that a prompt could have followed, that prompt's time
}

func newTranscript() transcript {
	return transcript{tail: []fsys.Version{fsys.VersionOfText("")}, branches: map[fsys.Version]int64{}}
}

func (t *transcript) fields(c *cache.Codec) {
	for _, n := range [...]*int64{&t.offset, &t.newest, &t.compacted} {
		cache.Number(c, n)
	}
	cache.Bool(c, &t.followed)
	cache.Bool(c, &t.shared)
	cache.String(c, &t.message)
	cache.Slice(c, &t.calls, cache.String)
	cache.Bool(c, &t.complete)
	cache.Bool(c, &t.returned)
	cache.Slice(c, &t.tail, cache.Number)
	cache.Map(c, &t.branches, cache.Number, cache.Number)
}

// CatchUp learns from the event, and from what is new in the transcript, what has loaded and which turns are over.
// It hands each record on to also.
func (c *Context) CatchUp(event *events.Event, also func(events.Record)) error {
	if event.Prompt != "" && event.Prompt != c.prompt && event.Agent == "" {
		c.prompt = event.Prompt
		c.EndTurn()
	}
	t := &c.transcript
	var err error
	t.offset, err = events.Follow(event.Transcript(), t.offset, t.followed, func(record events.Record) {
		c.learn(record)
		also(record)
	})
	t.followed = true
	// A call is seldom in the transcript yet, but then it is no part of a message that is complete there.
	if t.complete && t.returned && event.Call != "" && !c.InLastMessage(event.Call) {
		c.settle(c.InLastMessage)
	}
	return err
}

// InLastMessage reports whether the transcript shows a call in the model's last message.
func (c *Context) InLastMessage(call string) bool { return slices.Contains(c.transcript.calls, call) }

// AwaitCompaction lets the transcript say whether a compaction that has only just happened kept a rule.
func (c *Context) AwaitCompaction(event *events.Event, of Rule) {
	if c.furthest(of, true).status != Absent {
		c.await(event, c.transcript.compacted, func() bool { return c.transcript.compacted == 0 })
	}
}

// SharesTurn reports whether the transcript shows the event's call in the turn that brings an Arriving rule.
func (c *Context) SharesTurn(event *events.Event, of Rule) bool {
	arriving := c.furthest(of, false)
	shared := func() bool { return c.InLastMessage(arriving.call) && c.InLastMessage(event.Call) }
	c.await(event, arriving.time, func() bool { return shared() || c.Status(of) != Arriving })
	return shared()
}

// await follows the transcript until it has caught up with something that happened at a time, or until known.
// It does not wait for one that nothing is writing to.
func (c *Context) await(event *events.Event, since int64, known func() bool) {
	const idle = 30 * time.Minute
	for !known() && time.Since(time.UnixMilli(since)) < lag && time.Since(time.UnixMilli(c.transcript.newest)).Abs() < idle {
		time.Sleep(pollEvery)
		if c.CatchUp(event, func(events.Record) {}) != nil {
			return
		}
	}
}

func (c *Context) learn(record events.Record) {
	t := &c.transcript
	t.newest = max(t.newest, record.Time)
	switch record.Kind {
	case events.Attached: // the host writes these when a turn is over
		doubtful := record.Time != 0 && record.Time < t.compacted
		if known := c.rules[record.Path]; !doubtful || known.status == Absent || known.doubtful {
			c.rules[record.Path] = rule{status: Held, copy: known.copy, time: record.Time, witness: record.UUID, doubtful: doubtful}
		}
	case events.Compacted:
		c.confirmCompaction(record)
	case events.Skipped:
		*t = transcript{branches: t.branches}
	case events.Prompted:
		c.noticeRewind(record)
		c.markBranch(record)
	case events.Answered:
		c.disproveCompaction(record.Time)
		if record.Message != t.message {
			c.settle(c.InLastMessage)
			t.message, t.calls, t.returned = record.Message, nil, false
		}
		t.calls, t.complete, t.tail = append(t.calls, record.Calls...), record.Complete, t.tail[:0]
	case events.Returned:
		c.disproveCompaction(record.Time)
		c.witness(record)
	case events.Added, events.Other: // such as a hook's output at a resume, which then stands before the prompt
		if record.Parent != "" {
			c.noticeRewind(record)
		}
	}
	if record.Kind != events.Prompted && record.UUID != "" && len(t.tail) < 16 {
		t.tail = append(t.tail, fsys.VersionOfText(record.UUID))
	}
}

// witness notes the line that carries a call's result. It also finds the reads that the ledger never saw, as in a fork.
func (c *Context) witness(record events.Record) {
	c.transcript.returned = true
	if _, named := rules.HomeOf(record.Path); named && len(record.Calls) > 0 {
		if _, known := c.rules[record.Path]; !known {
			c.rules[record.Path] = rule{status: Arriving, glimpsed: true, call: record.Calls[0], time: record.Time}
		}
	}
	c.eachRule(func(r *rule) bool {
		if r.witness == "" && slices.Contains(record.Calls, r.call) {
			r.witness = record.UUID
		}
		return true
	})
}

// noticeRewind looks for a line that follows the same one as an earlier prompt did, and so undoes all since.
func (c *Context) noticeRewind(record events.Record) {
	parent := fsys.VersionOfText(record.Parent)
	if undone, ok := c.transcript.branches[parent]; ok && undone < record.Time && record.UUID != "" {
		c.eachRule(func(r *rule) bool { return r.time < undone || r.time > record.Time })
		c.forgetSpeech()
		c.transcript.tail = []fsys.Version{parent}
	}
}

// markBranch notes the lines that a rewind to before this prompt would go on from.
func (c *Context) markBranch(prompt events.Record) {
	t := &c.transcript
	for _, line := range t.tail {
		t.branches[line] = prompt.Time
	}
	if t.tail = t.tail[:0]; len(t.branches) > maxBranches {
		middle := slices.Sorted(maps.Values(t.branches))[len(t.branches)/2]
		maps.DeleteFunc(t.branches, func(_ fsys.Version, at int64) bool { return at <= middle })
	}
}

// confirmCompaction drops what came before it, except for the lines that it preserves.
func (c *Context) confirmCompaction(record events.Record) {
	announced := c.transcript.compacted != 0
	c.eachRule(func(r *rule) bool {
		later := r.witness == "" && !r.doubtful && r.call != "" && (announced || record.Time != 0 && r.time > record.Time)
		r.doubtful = false
		return later || slices.Contains(record.Preserved, r.witness)
	})
	if c.transcript.compacted = 0; !announced {
		c.forgetSpeech()
	}
}

// disproveCompaction restores the rules when the conversation went on without one: it was a subagent's.
func (c *Context) disproveCompaction(at int64) {
	if t := &c.transcript; t.shared && t.compacted != 0 && at > t.compacted {
		t.compacted = 0
		c.eachRule(func(r *rule) bool {
			r.doubtful = false
			return true
		})
	}
}
