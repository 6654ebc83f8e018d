// Package hook answers Claude Code's hook events. It reads the event, the project and the transcript, locks and
// stores the session's state, and prints the reply. What to say is up to the packages session and watch.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/session"
	"rulekeeper/internal/workspace"
)

const (
	timeout   = 5 * time.Second // of the wait for the lock and for git
	pollEvery = 10 * time.Millisecond
)

// Run answers one event. Whatever goes wrong is logged, and the host sees no reply at all.
func Run(stdin io.Reader, stdout io.Writer) {
	h := &handler{folder: cache.Default(), began: time.Now()}
	defer func() {
		if cause := recover(); cause != nil {
			h.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		h.log()
	}()
	var err error
	h.event, err = events.Read(stdin)
	if err != nil {
		h.fail(err)
		return
	}
	h.call = readCall(&h.event)
	if h.matters() {
		h.handle()
	}
	if reply := h.reply.JSON(h.event.Name); reply != nil {
		signal.Ignore(syscall.SIGPIPE)
		_, err = stdout.Write(reply)
		h.fail(err)
	}
}

// handler is the work on one event.
type handler struct {
	event  events.Event
	call   call
	folder cache.Folder
	began  time.Time

	project  *workspace.Workspace // nil for an event that needs none
	worktree *workspace.Workspace // the one that the event comes from, or else project

	reply events.Reply
	err   error
}

func (h *handler) fail(err error) { h.err = errors.Join(h.err, err) }

// matters touches no file, so that an idle event costs nothing.
func (h *handler) matters() bool {
	switch h.event.Name {
	case events.SessionStart, events.SubagentStart, events.PostToolBatch, events.InstructionsLoaded:
		return true
	case events.PreToolUse:
		return len(h.call.writes) > 0
	case events.PostToolUse, events.PostToolUseFailure:
		return h.event.Action() != events.Inert
	}
	return false
}

func (h *handler) handle() {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if h.event.Name != events.PostToolBatch && h.event.Name != events.InstructionsLoaded {
		if !h.openProject() {
			return
		}
		defer h.saveMemos()
	}
	event := h.describe(ctx)
	store := openStore(ctx, h.folder, h.event.Session)
	if h.project != nil {
		h.watch(ctx, store, event.Sightings)
	}
	if len(event.Needs) > 0 && !store.state.KnowsTurns() {
		event.Turns = h.turns()
	}
	h.step(store, event)
	if err := store.close(); err != nil {
		h.fail(err)
		h.reply.Deny = "" // a hold that is not recorded could repeat for ever
	}
}

// step runs the session's step until it has an answer.
func (h *handler) step(store *store, event session.Event) {
	for {
		tail, err := events.Follow(h.event.Transcript(), store.state.Cursor(event.Agent))
		h.fail(err)
		var reply session.Reply
		store.state, reply = session.Step(store.state, event, tail, time.Now())
		if !reply.Wait {
			h.reply.ToModel = append(h.reply.ToModel, reply.ToModel...)
			h.reply.ToUser = append(h.reply.ToUser, reply.ToUser...)
			h.reply.Deny = reply.Deny
			return
		}
		time.Sleep(pollEvery)
	}
}
