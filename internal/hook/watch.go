package hook

import (
	"context"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
	"rulekeeper/internal/watch"
)

// watch brings the snapshot of the instruction files up to date, and tells what a finished call did to them.
func (h *handler) watch(ctx context.Context, store *store, sightings []session.Sighting) {
	project := h.worktree
	snapshot := store.snapshots[project.Launch]
	switch {
	case h.event.IsAfterCall() && h.event.Action() != events.Reads:
		news, err := snapshot.Look(ctx, project, watch.Call{Targets: h.call.targets, ByGit: h.call.GitBringsFiles})
		h.fail(err)
		cwd, _ := project.Resolve(h.event.Cwd)
		h.reply.ToModel = news.ToModel(project.Place, cwd)
		h.reply.ToUser = news.ToUser(h.project.Place)
	case !snapshot.Taken() || h.event.Name == events.SessionStart: // a change between two sessions is not the model's
		snapshot.Take(project.Project)
	}
	for _, sighting := range sightings {
		if dir, ok := rules.HomeOf(sighting.Rule.Name); ok && project == h.project {
			snapshot.Follow(project.Project, dir)
		}
	}
	store.snapshots[project.Launch] = snapshot
}
