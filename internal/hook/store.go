package hook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/session"
	"rulekeeper/internal/watch"
)

const (
	storeFormat = 2
	lockRetry   = 500 * time.Microsecond
)

// remembered is all that is stored for one session.
type remembered struct {
	state     session.State
	snapshots map[string]*watch.Snapshot // by launch folder: a worktree has its own
}

func (r *remembered) fields(codec *cache.Codec) {
	format := storeFormat
	cache.Number(codec, &format)
	if format == storeFormat {
		r.state.Fields(codec)
		cache.Map(codec, &r.snapshots, cache.String, func(codec *cache.Codec, s **watch.Snapshot) {
			*s = cmp.Or(*s, &watch.Snapshot{})
			(*s).Fields(codec)
		})
	}
}

// store is a session's file, locked against the hooks that run beside this one until close.
type store struct {
	remembered
	folder  cache.Folder
	path    string
	stored  string
	lock    *flock.Flock
	lockErr error
}

// openStore locks and reads a session's file. A store that cannot be kept works all the same, and close says why.
func openStore(folder cache.Folder, id string, deadline time.Time) *store {
	s := &store{folder: folder, path: folder.Path("session", id)}
	s.lock = flock.New(folder.LockPath(s.path), flock.SetPermissions(0o600))
	s.lockErr = folder.Create(func() error {
		for ; ; time.Sleep(lockRetry) {
			if locked, err := s.lock.TryLock(); locked || err != nil {
				return err
			}
			if time.Now().After(deadline) { // A slow git may have used up the time, so one try comes first.
				return os.ErrDeadlineExceeded
			}
		}
	})
	s.stored, _ = folder.Read(s.path)
	if !cache.Decode(s.stored, s.fields) {
		s.remembered = remembered{snapshots: map[string]*watch.Snapshot{}}
		if _, err := os.Lstat(s.path); err == nil {
			s.state = session.Lost()
		}
	}
	return s
}

// peekState reads a session's state without the lock. A file that is being written reads as none.
func peekState(folder cache.Folder, id string) session.State {
	var r remembered
	if stored, _ := folder.Read(folder.Path("session", id)); !cache.Decode(stored, r.fields) {
		return session.State{}
	}
	return r.state
}

// close writes what has changed and lets the next hook in. With an error, nothing was recorded.
func (s *store) close() error {
	if s.lockErr != nil {
		return fmt.Errorf("lock the session's state: %w", s.lockErr)
	}
	var err error
	if data := cache.Encode(s.fields); data != s.stored {
		err = s.folder.Write(s.path, data)
	}
	return errors.Join(err, s.lock.Unlock())
}
