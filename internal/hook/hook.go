// Package hook answers Claude Code's hook events: the watch, the map, the late notice and the gate.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// patience bounds the wait for the ledger's lock and for git.
const patience = 5 * time.Second

// Run answers one event. Whatever goes wrong is logged, and the host sees no reply at all.
func Run(stdin io.Reader, stdout io.Writer) {
	h := &handler{folder: cache.Default()}
	defer func() {
		if cause := recover(); cause != nil {
			h.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		h.log()
	}()
	var err error
	if h.event, err = events.Read(stdin); err != nil {
		h.fail(err)
		return
	}
	h.handle()
	if reply := h.reply.JSON(h.event.Name); reply != nil {
		signal.Ignore(syscall.SIGPIPE)
		_, err = stdout.Write(reply)
		h.fail(err)
	}
}

// handler is the work on one event.
type handler struct {
	ctx    context.Context
	event  events.Event
	folder cache.Folder
	call   call

	project  *workspace.Workspace
	worktree *workspace.Workspace // the one that the event comes from, or else project
	ledger   *ledger.Ledger
	context  *ledger.Context
	// heldBefore is set when the transcript's new lines show a hold.
	heldBefore bool

	reply events.Reply
	err   error
}

func (h *handler) fail(err error) { h.err = errors.Join(h.err, err) }

func (h *handler) handle() {
	respond := h.responder()
	if respond == nil {
		return
	}
	var cancel context.CancelFunc
	h.ctx, cancel = context.WithTimeout(context.Background(), patience)
	defer cancel()
	if h.event.Name != events.PostToolBatch && h.event.Name != events.InstructionsLoaded {
		if h.project = h.open(h.launch()); h.project == nil {
			return
		}
		defer func() { h.fail(h.project.Memo().Save()) }()
		if h.worktree = h.openWorktree(); h.worktree != h.project {
			defer func() { h.fail(h.worktree.Memo().Save()) }()
		}
	}
	h.ledger = ledger.Open(h.ctx, h.folder, h.event.Session, h.event.Agent)
	h.context = h.ledger.Context()
	h.fail(h.context.CatchUp(&h.event, h.recognise))
	respond()
	if h.project != nil {
		h.tellProblems()
	}
	if h.event.Action() != events.Inert || h.event.Name == events.PostToolBatch {
		h.context.Start = ledger.Start{}
	}
	if err := h.ledger.Close(); err != nil {
		h.fail(err)
		h.reply.Deny = "" // a hold that is not recorded could repeat for ever
	}
}

// responder picks the part that answers the event, or none. It touches no file, so that an idle event costs nothing.
func (h *handler) responder() func() {
	switch h.event.Name {
	case events.SessionStart, events.SubagentStart:
		return h.start
	case events.PostToolBatch:
		return h.endTurn
	case events.InstructionsLoaded:
		return h.observeLoad
	case events.PreToolUse:
		if h.call = readCall(&h.event); len(h.call.writes) > 0 {
			return h.gate
		}
	case events.PostToolUse, events.PostToolUseFailure:
		if h.event.Action() != events.Inert {
			return h.afterCall
		}
	}
	return nil
}

// launch gives the folder that the host finds instructions from. The event's cwd follows cd, so it is the last resort.
func (h *handler) launch() string {
	launch := filepath.Clean(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), h.event.Cwd))
	// When the whole conversation enters a worktree, only its transcript moves along.
	if worktree, ok := rules.Worktree(launch, h.event.Cwd); ok && rules.Slug(worktree) == h.event.ProjectSlug() {
		return worktree
	}
	return launch
}

func (h *handler) open(dir string) *workspace.Workspace {
	place, err := rules.Locate(dir)
	if err != nil {
		h.fail(err)
		return nil
	}
	opened, err := workspace.Open(place, h.folder)
	if err != nil {
		h.fail(err)
		if h.event.Name == events.SessionStart {
			h.reply.ToUser = append(h.reply.ToUser, "off for this project: "+err.Error())
		}
		return nil
	}
	return opened
}

// openWorktree gives the project whose files the call can change. A subagent in a worktree is sent the main
// checkout's rules, but reads and edits the worktree's copies.
func (h *handler) openWorktree() *workspace.Workspace {
	if dir, ok := rules.Worktree(h.project.Launch, h.event.Cwd); ok {
		return cmp.Or(h.open(dir), h.project)
	}
	return h.project
}

// recognise finds our own words in the transcript, which outlives a ledger.
func (h *handler) recognise(record events.Record) {
	if record.Kind == events.Returned && strings.Contains(record.Text, HoldLead) {
		h.heldBefore = true
	}
	if record.Kind == events.Added {
		if text, ok := findMap(record.Text); ok && h.ledger.Fresh {
			h.context.Map = fsys.VersionOfText(text)
		}
	}
}

// tellProblems tells the user what is wrong with the configuration, unless they were last told the same.
func (h *handler) tellProblems() {
	problems := h.project.Problems
	if len(problems) == 0 {
		h.ledger.Problems = 0
		return
	}
	first := problems[0]
	first.Path = h.project.Show(first.Path)
	text := strings.TrimSuffix(first.Error(), ".") + andMore(len(problems)-1) + "."
	if version := fsys.VersionOfText(text); version != h.ledger.Problems {
		h.ledger.Problems = version
		h.reply.ToUser = append(h.reply.ToUser, text)
	}
}

func andMore(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count)
}
