package hook

import (
	"context"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
	"rulekeeper/internal/watch"
)

func (h *handler) newWatch() watch.Watch {
	launch := h.worktree.Launch
	if h.store.snapshots[launch] == nil {
		h.store.snapshots[launch] = watch.NewSnapshot()
	}
	return watch.Watch{
		Snapshot: h.store.snapshots[launch], Project: h.worktree, Folder: h.folder, Agent: h.event.Agent, Now: time.Now(),
	}
}

// watch brings the snapshot of the instruction files up to date, and tells what a finished call did to them.
// It returns those that have changed.
func (h *handler) watch(ctx context.Context, sightings []session.Sighting) (changed []string) {
	project := h.worktree
	w := h.newWatch()
	switch {
	case h.event.IsAfterCall() && h.event.Action() != events.Reads && h.event.Action() != events.Inert:
		news, err := w.Look(ctx, watch.Call{
			Targets:     h.call.targets(),
			Began:       h.began.Add(-tick),
			ReadOnly:    h.call.ReadOnly,
			ByGit:       h.call.GitBringsFiles,
			AmongOthers: h.store.state.HasSubagents(),
		})
		h.fail(err)
		changed = news.Changed
		cwd, _ := project.Resolve(h.event.Cwd)
		h.reply.ToModel = news.ToModel(project.Place, cwd)
		h.reply.ToUser = news.ToUser(h.project.Place)
	case !w.Taken():
		w.Take()
	}
	if h.event.Name == events.PreToolUse {
		w.Expect(h.call.targets())
	}
	for _, sighting := range sightings {
		if dir, ok := rules.HomeOf(sighting.Rule.Name); ok && project == h.project {
			w.Follow(dir)
		}
	}
	return changed
}
