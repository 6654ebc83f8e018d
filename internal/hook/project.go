package hook

import (
	"cmp"
	"os"
	"path/filepath"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// openProject reports whether the project could be read.
func (h *handler) openProject() bool {
	h.project = h.open(h.launch())
	if h.project == nil {
		return false
	}
	// A subagent in a worktree is sent the main checkout's rules, but reads and edits the worktree's copies.
	h.worktree = h.project
	if dir, ok := rules.Worktree(h.project.Launch, h.event.Cwd); ok {
		h.worktree = cmp.Or(h.open(dir), h.project)
	}
	return true
}

// launch returns the folder that the host finds instructions from. The event's cwd follows cd, so it comes last.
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
	opened, err := workspace.Open(place, h.folder, checks.IDs()...)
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

// inProject follows a link that leads into the project from outside, as /tmp does on macOS.
func (h *handler) inProject(path string) string {
	if _, inside := fsys.Within(h.project.Launch, path); !inside {
		path, _ = h.project.Resolve(path)
	}
	return path
}
