package ledger

import (
	"maps"
	"slices"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// Context is one conversation or one subagent, from its start or last compaction.
type Context struct {
	Said     map[string]Said     // the findings and notices that the model has been given
	Holds    map[string][]string // for each path, the calls that were held
	Map      fsys.Version        // of the rule map that the model has
	Start    Start               // the last event, if that was a start
	Withheld string              // a late notice that is due if the calls so far turn out to share a turn

	rules      map[string]rule
	startFiles []fsys.Version // of their paths
	prompt     string
	transcript transcript
}

// Said is something that the model has been told about a file, and how large the fault then was.
type Said struct {
	Path string
	Size int
}

// Start identifies an event, which arrives twice when the hook is registered twice.
type Start struct {
	Event fsys.Version
	Time  int64
}

// Rule identifies an instruction file.
type Rule struct {
	Path, Name string       // with its links resolved, and as the host came upon it
	Copy       fsys.Version // the same for the rule under a new name, or in a worktree
}

// Status says how far a rule has come into a context.
type Status uint8

// The statuses, in the order in which a rule goes through them.
const (
	Absent   Status = iota
	Named           // the model was asked, in this turn, to read it
	Arriving        // its text comes with this turn's results, after every call of the turn was composed
	Held            // in the context
)

type rule struct {
	status   Status
	copy     fsys.Version
	glimpsed bool   // the model has opened the file, so the host will never load it
	loaded   bool   // it is Arriving only because the host will attach it
	readTo   int    // the lines from the first to this one have been read
	call     string // that gave it the status
	time     int64  // in milliseconds
	witness  string // the transcript's line that carries the text
	doubtful bool   // it dates from before a compaction that the transcript has yet to confirm
}

func newContext() *Context {
	return &Context{Said: map[string]Said{}, Holds: map[string][]string{}, rules: map[string]rule{}, transcript: newTranscript()}
}

// Status says how far a rule has come, under any of its names.
func (c *Context) Status(of Rule) Status {
	if slices.Contains(c.startFiles, fsys.VersionOfText(of.Path)) {
		return Held
	}
	return c.furthest(of, false).status
}

func (c *Context) furthest(of Rule, doubtful bool) (best rule) {
	for path, r := range c.rules {
		if r.status > best.status && r.doubtful == doubtful && (path == of.Path || path == of.Name || r.copy == of.Copy && r.copy != 0) {
			best = r
		}
	}
	return best
}

// HeldPaths lists the rules that the context has loaded on demand, or is about to.
func (c *Context) HeldPaths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.rules)), func(path string) bool {
		return c.rules[path].status < Arriving || c.rules[path].doubtful
	})
}

// Begin records the files that the context starts with. One of them may be given a scope later.
func (c *Context) Begin(paths []string) {
	c.startFiles = make([]fsys.Version, len(paths))
	for i, path := range paths {
		c.startFiles[i] = fsys.VersionOfText(path)
	}
}

// Advance records that a call brought a rule to a status. It never goes back.
func (c *Context) Advance(of Rule, status Status, call string) {
	c.update(of, func(r *rule) {
		r.loaded = r.loaded && status < Arriving
		r.advance(status, call)
	})
}

// Load records that the host attaches a rule to a call's result, which it does unless the model has opened the file.
func (c *Context) Load(of Rule, call string) {
	c.update(of, func(r *rule) {
		if !r.glimpsed && r.status < Arriving {
			r.loaded = true
			r.advance(Arriving, call)
		}
	})
}

// Confirm records the host's word that it has loaded a rule. That can come late, so it undoes no compaction,
// and it ends a turn only where nothing else does.
func (c *Context) Confirm(path string, endsTurn bool) {
	if r := c.rules[path]; !r.doubtful && (r.status != Arriving || endsTurn) {
		c.Advance(Rule{Path: path}, Held, string(events.InstructionsLoaded))
	}
}

// Open records that the model opened a rule and was shown some of its lines, or none.
// Reads that join up to the last line make a whole one.
func (c *Context) Open(of Rule, shown events.Excerpt, lines int, call string) {
	c.update(of, func(r *rule) {
		// The host decides at the end of the turn, so this also stops a load that another call has just set off.
		if r.status == Arriving && r.loaded {
			r.status = Absent
		}
		if r.glimpsed, r.loaded = true, false; shown.First <= r.readTo+1 {
			r.readTo = max(r.readTo, shown.Last)
		}
		if r.readTo >= lines {
			r.advance(Arriving, call)
		}
	})
}

func (r *rule) advance(status Status, call string) {
	if status > r.status {
		r.status, r.call, r.time = status, call, time.Now().UnixMilli()
	}
}

func (c *Context) update(of Rule, change func(*rule)) {
	r := c.rules[of.Path]
	if r.doubtful {
		r = rule{}
	}
	if r.status < Arriving || r.copy == 0 { // else the text in the context may be an older one
		r.copy = of.Copy
	}
	change(&r)
	c.rules[of.Path] = r
}

// eachRule changes every rule, and keeps those for which change returns true.
func (c *Context) eachRule(change func(*rule) bool) {
	for path, r := range c.rules {
		if change(&r) {
			c.rules[path] = r
		} else {
			delete(c.rules, path)
		}
	}
}

// EndTurn records that the model has been sent the results of all its calls.
func (c *Context) EndTurn() { c.settle(func(string) bool { return true }) }

// settle ends the turn of the calls that are over.
func (c *Context) settle(isOver func(call string) bool) {
	c.eachRule(func(r *rule) bool {
		switch {
		case r.status == Arriving && isOver(r.call):
			r.status = Held
		case r.status == Named && isOver(r.call):
			r.status = Absent
		}
		return true
	})
}

// Compact records the host's word of a compaction. That may have been a subagent's, and it may keep the last turn,
// so the rules are only set aside until the transcript tells.
func (c *Context) Compact(hasSubagents bool) {
	c.EndTurn()
	c.transcript.compacted, c.transcript.shared = time.Now().UnixMilli(), hasSubagents
	c.eachRule(func(r *rule) bool {
		r.doubtful = true
		return true
	})
	c.Map = 0
	c.forgetSpeech()
}

// Clear empties the context.
func (c *Context) Clear() {
	clear(c.rules)
	c.Map = 0
	c.forgetSpeech()
}

func (c *Context) forgetSpeech() {
	clear(c.Said)
	clear(c.Holds)
	c.Withheld = ""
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
	cache.String(codec, &c.Withheld)
	cache.Map(codec, &c.rules, cache.String, func(codec *cache.Codec, r *rule) {
		cache.Number(codec, &r.status)
		cache.Number(codec, &r.copy)
		cache.Bool(codec, &r.glimpsed)
		cache.Bool(codec, &r.loaded)
		cache.Number(codec, &r.readTo)
		cache.String(codec, &r.call)
		cache.Number(codec, &r.time)
		cache.String(codec, &r.witness)
		cache.Bool(codec, &r.doubtful)
	})
	cache.Slice(codec, &c.startFiles, cache.Number)
	cache.String(codec, &c.prompt)
	c.transcript.fields(codec)
}
