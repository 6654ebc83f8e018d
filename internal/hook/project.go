package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime/debug"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// openProject reports whether the project could be read.
func (h *handler) openProject(ctx context.Context) bool {
	debug.SetGCPercent(400) // a start with no cache would otherwise collect several times, just before it exits
	var options rules.Options
	if h.startsSession() {
		options.Start = ctx
	}
	h.project = h.open(h.launch(), options)
	if h.project == nil {
		return false
	}
	// A subagent in a worktree is sent the main checkout's rules, but reads and edits the worktree's copies.
	h.worktree = h.project
	if dir, ok := h.project.WorktreeAround(h.event.Cwd); ok {
		h.worktree = cmp.Or(h.open(dir, rules.Options{}), h.project)
	}
	return true
}

func (h *handler) startsSession() bool {
	return h.event.Name == events.SessionStart && h.event.Source != events.AfterCompact
}

// launch returns the folder that the host finds instructions from. The event's cwd follows cd, so it comes last.
func (h *handler) launch() string {
	launch := filepath.Clean(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), h.event.Cwd))
	// When the whole conversation enters a worktree, only its transcript moves along.
	if slug := h.event.ProjectSlug(); slug != rules.Slug(launch) {
		for _, dir := range fsys.Ancestors(h.event.Cwd) {
			if rules.Slug(dir) == slug {
				return dir
			}
		}
	}
	return launch
}

func (h *handler) open(dir string, options rules.Options) *workspace.Workspace {
	place, err := rules.LocateHost(dir)
	if err != nil {
		h.fail(err)
		return nil
	}
	opened, err := workspace.OpenWith(options, place, h.folder, checks.IDs())
	if err != nil {
		h.fail(err)
		if h.event.Name == events.SessionStart {
			h.reply.ToUser = append(h.reply.ToUser, "off for this project: "+err.Error())
		}
		return nil
	}
	return opened
}

func (h *handler) saveMemos() {
	h.fail(h.project.Memo().Save())
	if h.worktree != h.project {
		h.fail(h.worktree.Memo().Save())
	}
}

// inCheckout returns the project's own path for a file in a worktree outside it, for which the host loads no rule.
func (h *handler) inCheckout(path string) string {
	if fsys.Holds(h.project.Launch, path) {
		return path
	}
	return h.project.InOwnCheckout(path)
}

// inProject follows a link that leads into the project from outside, as /tmp does on macOS.
func (h *handler) inProject(path string) string {
	if !fsys.Holds(h.project.Launch, path) {
		path, _ = h.project.Resolve(path)
	}
	return path
}
