package session

import (
	"maps"
	"slices"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// context is one conversation or one subagent, from its start or last compaction.
type context struct {
	launch     string
	rules      map[string]entry // by path
	startFiles []fsys.Version   // of their paths, since one may be given a scope later, and their Rule.Copy
	ruleMap    fsys.Version     // of the map that the model has

	lastID     fsys.Version // of the last start or prompt, unless a call has followed
	lastIDTime int64
	prompt     string
	lastCall   string

	tools           []string // as in Triggers
	hasKeywords     bool
	unmatchedPrompt string // from the transcript, for want of an event that brought its rules
	taskKeywords    string // of the last prompt or brief that had any

	turn      turn
	turnBegan int64
	holds     map[fsys.Version]int  // the turns that were held, by the key of a rule and its trigger
	noticed   map[fsys.Version]bool // by the key of a rule and a kind of trigger

	transcript transcript
}

// status says how far a rule has come into a context.
type status uint8

// A rule goes through these in order, and may skip any.
const (
	absent   status = iota
	named           // the model was asked, in this turn, to read it
	arriving        // its text comes with this turn's results, after every call of the turn was composed
	present
)

// moment is the call that changed something, and its time.
type moment struct {
	call string
	time int64
}

// entry is what a context has of one rule.
type entry struct {
	status status
	since  moment
	copy   fsys.Version

	openedByModel  bool   // so the host will never load it
	awaitsHost     bool   // it is arriving only because the host will attach it
	readTo         int    // the lines from the first to this one have been read
	transcriptUUID string // the line that carries its text
	withPrompt     bool   // it was sent with a prompt that nothing has yet shown to have reached the model
	setAside       bool   // it dates from before a compaction that the transcript has yet to confirm
}

func newContext() *context {
	return &context{
		rules:      map[string]entry{},
		holds:      map[fsys.Version]int{},
		noticed:    map[fsys.Version]bool{},
		transcript: newTranscript(),
	}
}

// key identifies a rule together with what triggered it.
func key(rule Rule, trigger Trigger) fsys.Version {
	return fsys.VersionOfText(rule.Path + "\x00" + trigger.Subject).With(uint64(trigger.Kind))
}

func (c *context) status(rule Rule) status {
	if slices.Contains(c.startFiles, fsys.VersionOfText(rule.Path)) || slices.Contains(c.startFiles, rule.Copy) {
		return present
	}
	return c.furthest(rule, false).status
}

// furthest returns the entry that has come furthest under any of a rule's names, among those set aside or the others.
func (c *context) furthest(rule Rule, setAside bool) entry {
	var best entry
	for path, e := range c.rules {
		same := path == rule.Path || path == rule.Name || e.copy == rule.Copy && e.copy != 0
		if same && e.setAside == setAside && e.status > best.status {
			best = e
		}
	}
	return best
}

// loadedPaths lists the rules that the context has loaded on demand, or is about to.
func (c *context) loadedPaths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.rules)), func(path string) bool {
		return c.rules[path].status < arriving || c.rules[path].setAside
	})
}

// see records what a call showed of a rule.
func (c *context) see(sighting Sighting, now moment) {
	isInResult := sighting.Kind == Printed || sighting.Kind == Opened && sighting.Lines.Last > 0
	known := c.rules[sighting.Rule.Path]
	if isInResult && (known.status < arriving || known.awaitsHost || known.setAside) {
		c.turn.claims = append(c.turn.claims, Claim{Path: sighting.Rule.Path, Call: now.call, Lines: sighting.Lines})
	}
	c.update(sighting.Rule, func(e *entry) {
		switch sighting.Kind {
		case Attached:
			if !e.openedByModel && e.status < arriving {
				e.advance(arriving, now)
				e.awaitsHost = true
			}
		case Opened:
			e.open()
			e.read(sighting, now)
		case Printed:
			if sighting.Lines.Last == 0 {
				e.advance(arriving, now)
			}
			e.read(sighting, now)
		case Invoked:
			e.advance(arriving, now)
		case Authored:
			e.advance(present, now)
		}
	})
}

// open records that the host takes the model to have read a rule.
func (e *entry) open() {
	// The host decides at the end of the turn, so this also stops a load that another call has just set off.
	if e.status == arriving && e.awaitsHost {
		e.status = absent
	}
	e.openedByModel = true
	e.awaitsHost = false
}

// read records that the model was shown some lines of a rule, or none. Pieces that join up make one.
func (e *entry) read(shown Sighting, now moment) {
	if shown.Lines.First <= e.readTo+1 {
		e.readTo = max(e.readTo, shown.Lines.Last)
	}
	if e.readTo >= shown.Rule.Lines {
		e.advance(arriving, now)
	}
}

// advance never takes a rule back.
func (e *entry) advance(to status, now moment) {
	if to >= arriving {
		e.awaitsHost = false
	}
	if to > e.status {
		e.status = to
		e.since = now
	}
}

// confirmLoad records the host's word that it has loaded a rule. That can come late, so it undoes no compaction
// and ends no turn.
func (c *context) confirmLoad(path string, now int64) {
	if known := c.rules[path]; path == "" || known.setAside || known.status == arriving {
		return
	}
	c.update(Rule{Path: path}, func(e *entry) {
		e.advance(present, moment{call: string(events.InstructionsLoaded), time: now})
	})
}

func (c *context) update(rule Rule, change func(*entry)) {
	e := c.rules[rule.Path]
	if e.setAside {
		e = entry{}
	}
	// Once the rule has arrived, the text in the context may be older than the file's.
	if e.status < arriving || e.copy == 0 {
		e.copy = rule.Copy
	}
	change(&e)
	c.rules[rule.Path] = e
}

func (c *context) updateAll(change func(*entry)) {
	for path, e := range c.rules {
		change(&e)
		c.rules[path] = e
	}
}

func (c *context) keepRules(keep func(entry) bool) {
	maps.DeleteFunc(c.rules, func(_ string, e entry) bool { return !keep(e) })
}

// resetNotices forgets what the model was told, once it no longer has those words.
func (c *context) resetNotices() {
	clear(c.holds)
	clear(c.noticed)
	c.unmatchedPrompt = ""
}

// resetForCompaction is resetNotices for a task that may go on. Its next call then brings back its keywords' rules.
func (c *context) resetForCompaction() {
	c.resetNotices()
	c.unmatchedPrompt = c.taskKeywords
}
