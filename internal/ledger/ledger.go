// Package ledger remembers, for one session, which rules each context holds and what it has been told.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

const (
	format      = 1
	maxContexts = 64 // the subagents idle for longest are forgotten
	lockRetry   = 500 * time.Microsecond
)

// Ledger is a session's state, locked against the hooks that run beside this one until Close.
type Ledger struct {
	// Damaged is set when the stored state could not be read, and Fresh when there was none either.
	Damaged, Fresh bool

	Batched  bool             // a PostToolBatch has arrived, so the end of every turn is known
	Problems fsys.Version     // of what the user was last told about the configuration
	Watches  map[string]Watch // by launch folder: a worktree has its own

	contexts []storedContext // the most recently used last
	current  *Context

	folder cache.Folder
	path   string
	stored string
	lock   *flock.Flock
	err    error
}

// storedContext stays encoded unless the event is about it.
type storedContext struct{ agent, data string }

// Open locks and reads a session's ledger. One that cannot be kept works all the same, and Close says why.
func Open(ctx context.Context, folder cache.Folder, session, agent string) *Ledger {
	l := &Ledger{folder: folder, path: folder.Path("session", session)}
	l.lock = flock.New(folder.LockPath(l.path), flock.SetPermissions(0o600))
	l.err = folder.Create(func() error {
		_, err := l.lock.TryLockContext(ctx, lockRetry)
		return err
	})
	stored, ok := folder.Read(l.path)
	if read := *l; ok && cache.Decode(stored, read.fields) {
		*l, l.stored = read, stored
	} else {
		_, err := os.Lstat(l.path)
		l.Fresh, l.Damaged = true, err == nil
		l.Watches = map[string]Watch{}
	}
	l.current = newContext()
	if at := slices.IndexFunc(l.contexts, func(c storedContext) bool { return c.agent == agent }); at >= 0 {
		if !cache.Decode(l.contexts[at].data, l.current.fields) {
			l.current, l.Damaged = newContext(), true
		}
		l.contexts = slices.Delete(l.contexts, at, at+1)
	}
	if len(l.contexts) >= maxContexts {
		oldest := slices.IndexFunc(l.contexts, func(c storedContext) bool { return c.agent != "" })
		l.contexts = slices.Delete(l.contexts, oldest, oldest+1)
	}
	l.contexts = append(l.contexts, storedContext{agent: agent})
	return l
}

// Context gives the conversation or subagent that the ledger was opened for.
func (l *Ledger) Context() *Context { return l.current }

// Inherit gives a subagent the main conversation's start files, which the host does not read again.
// A fork gets all else that the conversation holds too.
func (l *Ledger) Inherit(fork bool) {
	at := slices.IndexFunc(l.contexts, func(c storedContext) bool { return c.agent == "" })
	parent := newContext()
	if at < 0 || !cache.Decode(l.contexts[at].data, parent.fields) {
		return
	}
	l.current.startFiles = slices.Compact(slices.Sorted(slices.Values(append(parent.startFiles, l.current.startFiles...))))
	if fork && l.current.Map == 0 {
		parent.eachRule(func(r *rule) bool { return r.status == Held && !r.doubtful })
		l.current.rules, l.current.Said, l.current.Map = parent.rules, parent.Said, parent.Map
	}
}

// HasSubagents reports whether the session has had any.
func (l *Ledger) HasSubagents() bool {
	return slices.ContainsFunc(l.contexts, func(c storedContext) bool { return c.agent != "" })
}

// Close stores the ledger and lets the next hook in. With an error, nothing was recorded.
func (l *Ledger) Close() error {
	if l.err != nil {
		return fmt.Errorf("lock the ledger: %w", l.err)
	}
	l.contexts[len(l.contexts)-1].data = cache.Encode(l.current.fields)
	var err error
	if data := cache.Encode(l.fields); data != l.stored {
		err = l.folder.Write(l.path, data)
	}
	return errors.Join(err, l.lock.Unlock())
}

func (l *Ledger) fields(c *cache.Codec) {
	version := format
	if cache.Number(c, &version); version != format {
		return
	}
	cache.Bool(c, &l.Batched)
	cache.Number(c, &l.Problems)
	cache.Map(c, &l.Watches, cache.String, func(c *cache.Codec, watch *Watch) { watch.fields(c) })
	cache.Slice(c, &l.contexts, func(c *cache.Codec, stored *storedContext) {
		cache.String(c, &stored.agent)
		cache.String(c, &stored.data)
	})
}
