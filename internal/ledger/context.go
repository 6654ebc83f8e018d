package ledger

import (
	"maps"
	"slices"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
)

// Context is one conversation or one subagent, from its start or last compaction.
type Context struct {
	Said  map[string]Said     // the findings and notices that the model has been given
	Holds map[string][]string // for each path, the calls that were held
	Map   cache.Version       // of the rule map that the model has
	Start Start               // the last event, if that was a start

	rules     map[string]rule
	prompt    string
	offset    int64 // in the transcript
	turn      turn
	compacted int64 // the time of a compaction that the transcript has yet to confirm
}

// Said is something that the model has been told about a file, and how large the fault then was.
type Said struct {
	Path string
	Size int
}

// Start identifies an event, which arrives twice when the hook is registered twice.
type Start struct {
	Event cache.Version
	Time  int64
}

// Status says how far a rule has come into a context.
type Status uint8

// The statuses, in the order in which a rule goes through them.
const (
	Absent   Status = iota
	Glimpsed        // the model saw a part of it, so the host will never load it
	Named           // the model was asked, in this turn, to read it
	Arriving        // its text comes with this turn's results, after every call of the turn was composed
	Held            // in the context
)

type rule struct {
	status   Status
	glimpsed bool
	loaded   bool   // it is Arriving only because the host will attach it
	readTo   int    // the lines from the first to this one have been read
	call     string // that gave it the status
	time     int64
	witness  string // the transcript's line that carries the text
	doubtful bool   // it dates from before the unconfirmed compaction
}

func newContext() *Context {
	return &Context{Said: map[string]Said{}, Holds: map[string][]string{}, rules: map[string]rule{}}
}

// Status gives the furthest status of a rule under any of its paths, and the call that brought it there.
func (c *Context) Status(paths ...string) (status Status, call string) {
	for _, path := range paths {
		if r := c.rules[path]; r.status > status && !r.doubtful {
			status, call = r.status, r.call
		}
	}
	return status, call
}

// HeldPaths lists the rules that the context holds or is about to.
func (c *Context) HeldPaths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.rules)), func(path string) bool {
		status, _ := c.Status(path)
		return status < Arriving
	})
}

// Advance records that a call brought a rule to a status. It never goes back.
func (c *Context) Advance(path string, status Status, call string) {
	c.update(path, func(r *rule) {
		r.glimpsed = r.glimpsed || status == Glimpsed
		if status > r.status {
			r.status, r.call, r.time = status, call, time.Now().UnixMilli()
		}
	})
}

// Load records that the host attaches a rule to a call's result, which it does unless the model has opened the file.
func (c *Context) Load(path, call string) {
	c.update(path, func(r *rule) {
		if !r.glimpsed && r.status < Arriving {
			r.status, r.loaded, r.call, r.time = Arriving, true, call, time.Now().UnixMilli()
		}
	})
}

// Read records that the model was shown some lines of a rule. Reads that join up to the last line make a whole one.
func (c *Context) Read(path string, shown events.Excerpt, lines int, call string) {
	c.update(path, func(r *rule) {
		if shown.First <= r.readTo+1 {
			r.readTo = max(r.readTo, shown.Last)
		}
		// The host decides at the end of the turn, so this also stops a load that another call has just set off.
		if r.status == Arriving && r.loaded {
			r.status, r.loaded = Absent, false
		}
	})
	if c.Advance(path, Glimpsed, call); c.rules[path].readTo >= lines {
		c.Advance(path, Arriving, call)
	}
}

func (c *Context) update(path string, change func(*rule)) {
	r := c.rules[path]
	if r.doubtful {
		r = rule{}
	}
	change(&r)
	c.rules[path] = r
}

// EndTurn records that the model has been sent the results of all its calls.
func (c *Context) EndTurn() { c.settle(func(string) bool { return true }) }

// settle ends the turn of the calls that are over.
func (c *Context) settle(isOver func(call string) bool) {
	for path, r := range c.rules {
		if (r.status == Arriving || r.status == Named) && isOver(r.call) {
			switch {
			case r.status == Arriving:
				r.status = Held
			case r.glimpsed:
				r.status = Glimpsed
			default:
				r.status = Absent
			}
			c.rules[path] = r
		}
	}
}

// Compact records the host's word of a compaction. That may have been a subagent's, and it may keep the last turn,
// so the rules are only set aside until the transcript tells.
func (c *Context) Compact() {
	c.EndTurn()
	c.compacted = time.Now().UnixMilli()
	for path, r := range c.rules {
		r.doubtful = true
		c.rules[path] = r
	}
	c.forgetSpeech()
}

// Clear empties the context.
func (c *Context) Clear() {
	clear(c.rules)
	c.forgetSpeech()
}

func (c *Context) forgetSpeech() {
	clear(c.Said)
	clear(c.Holds)
	c.Map = 0
}

func (c *Context) fields(codec *cache.Codec) {
	cache.Map(codec, &c.Said, cache.String, func(codec *cache.Codec, said *Said) {
		cache.String(codec, &said.Path)
		cache.Number(codec, &said.Size)
	})
	cache.Map(codec, &c.Holds, cache.String, func(codec *cache.Codec, calls *[]string) { cache.Slice(codec, calls, cache.String) })
	cache.Number(codec, &c.Map)
	cache.Number(codec, &c.Start.Event)
	cache.Number(codec, &c.Start.Time)
	cache.Map(codec, &c.rules, cache.String, func(codec *cache.Codec, r *rule) {
		cache.Number(codec, &r.status)
		cache.Bool(codec, &r.glimpsed)
		cache.Bool(codec, &r.loaded)
		cache.Number(codec, &r.readTo)
		cache.String(codec, &r.call)
		cache.Number(codec, &r.time)
		cache.String(codec, &r.witness)
		cache.Bool(codec, &r.doubtful)
	})
	cache.String(codec, &c.prompt)
	cache.Number(codec, &c.offset)
	c.turn.fields(codec)
	cache.Number(codec, &c.compacted)
}
