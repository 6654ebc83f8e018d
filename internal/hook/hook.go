// Package hook answers Claude Code's hook events. It reads the event, the project and the transcript, locks and
// stores the session's state, and prints the reply. What to say is up to the packages session and watch.
package hook

import (
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/git"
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
	began  time.Time // the hook or, once that is known, the earliest time at which a finished call may have

	project  *workspace.Workspace // nil for an event that needs none
	worktree *workspace.Workspace // the one that the event comes from, or else project

	store *store

	isWaitedFor bool // a trigger may match the call, or its turn is held

	reply events.Reply
	err   error
}

func (h *handler) fail(err error) { h.err = errors.Join(h.err, err) }

// matters reads at most the session's state, so that an idle event costs next to nothing.
func (h *handler) matters() bool {
	switch h.event.Name {
	case events.SessionStart, events.SubagentStart, events.UserPromptSubmit, events.PostToolBatch,
		events.InstructionsLoaded:
		return true
	case events.PreToolUse:
		h.call = readCall(&h.event, h.began)
		return len(h.call.targets()) > 0 || h.mayTrigger(peekState(h.folder, h.event.Session))
	case events.PostToolUse, events.PostToolUseFailure:
		return h.event.Action() != events.Inert || h.mayTrigger(peekState(h.folder, h.event.Session))
	}
	return false
}

func (h *handler) handle() {
	deadline := time.Now().Add(timeout)
	ctx := git.Until(deadline)
	if h.event.Name != events.PostToolBatch && h.event.Name != events.InstructionsLoaded {
		if !h.openProject(ctx) {
			return
		}
		defer h.saveMemos()
	}
	h.store = openStore(h.folder, h.event.Session, deadline)
	if h.event.IsAfterCall() {
		h.began = h.began.Add(-h.event.Duration - slack)
		if turnBegan := h.store.state.TurnBegan(h.event.Agent); turnBegan.After(h.began) {
			h.began = turnBegan
		}
		h.call = readCall(&h.event, h.began)
	}
	h.isWaitedFor = h.event.Tool() != "" && h.mayTrigger(h.store.state)
	event := h.describe(ctx)
	if h.project != nil {
		changed := h.watch(ctx, event.Sightings)
		// Triggers are in skills too, and looking at all of those after every call would be slow.
		isKnownCall := h.event.Tool() != "" && h.event.Action() != events.Unknown
		if !isKnownCall || h.isWaitedFor || h.call.GitBringsFiles || slices.ContainsFunc(changed, h.mayAddTriggers) {
			event.Triggers = h.triggers()
		}
	}
	if len(event.Needs) > 0 && !h.store.state.KnowsTurns() {
		event.Turns = h.turns()
	}
	event.Said = h.reply
	h.step(event)
	err := h.store.close()
	h.fail(err)
	if err != nil && h.reply.Deny != "" {
		h.reply = events.Reply{} // a hold that is not recorded could repeat for ever
	}
}

// step runs the session's step until it has an answer.
func (h *handler) step(event session.Event) {
	for {
		tail, err := events.Follow(h.event.Transcript(), h.store.state.Cursor(event.Agent))
		h.fail(err)
		var reply session.Reply
		h.store.state, reply = session.Step(h.store.state, event, tail, time.Now())
		if !reply.Wait {
			h.reply = reply.Reply
			return
		}
		time.Sleep(pollEvery)
	}
}
