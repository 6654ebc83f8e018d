package hook

import (
	"context"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
	"rulekeeper/internal/watch"
)

// watch brings the snapshot of the instruction files up to date, and tells what a finished call did to them.
// It reports whether any has changed.
func (h *handler) watch(ctx context.Context, store *store, sightings []session.Sighting) (changed bool) {
	project := h.worktree
	snapshot := store.snapshots[project.Launch]
	w := watch.Watch{Snapshot: &snapshot, Project: project, Folder: h.folder, Agent: h.event.Agent, Now: time.Now()}
	switch {
	case h.event.IsAfterCall() && h.event.Action() != events.Reads && h.event.Action() != events.Inert:
		news, err := w.Look(ctx, watch.Call{
			Targets:     h.call.targets(),
			Began:       h.began.Add(-tick),
			ReadOnly:    h.call.ReadOnly,
			ByGit:       h.call.GitBringsFiles,
			AmongOthers: store.state.HasSubagents(),
		})
		h.fail(err)
		changed = news.Changed
		cwd, _ := project.Resolve(h.event.Cwd)
		h.reply.ToModel = news.ToModel(project.Place, cwd)
		h.reply.ToUser = news.ToUser(h.project.Place)
	case !w.Taken() || h.event.Name == events.SessionStart && h.event.Source != events.AfterCompact:
		w.Take() // a change between two sessions is not the model's
	}
	if h.event.Name == events.PreToolUse {
		w.Expect(h.call.targets())
	}
	for _, sighting := range sightings {
		if dir, ok := rules.HomeOf(sighting.Rule.Name); ok && project == h.project {
			w.Follow(dir)
		}
	}
	store.snapshots[project.Launch] = snapshot
	return changed
}
