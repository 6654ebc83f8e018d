package hook

import (
	"context"
	"path/filepath"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
	"rulekeeper/internal/shell"
	"rulekeeper/internal/watch"
)

const maxDiffPaths = 500

// describe puts the host's event in terms of the project's rules.
func (h *handler) describe(ctx context.Context) session.Event {
	event := session.Event{
		Name:         h.event.Name,
		Agent:        h.event.Agent,
		Prompt:       h.event.Prompt,
		Call:         h.event.Call,
		Loaded:       h.event.Loaded,
		NamesContext: h.event.LoadsRulesOnWrite || h.event.Agent != "",
	}
	if h.project == nil {
		return event
	}
	event.Gate = h.project.Config.Gate
	for _, w := range h.call.writes {
		event.Composed += w.size
		event.Needs = append(event.Needs, h.needs(w.path, h.triggerOf(w))...)
	}
	switch {
	case h.event.IsAfterCall():
		event.Needs = append(event.Needs, h.diffNeeds()...)
		event.Sightings = h.sightings()
	case h.event.Name != events.PreToolUse:
		event.Start = h.start(ctx)
	}
	event.Problem = h.problem()
	return event
}

func (h *handler) start(ctx context.Context) session.Start {
	project := h.project
	budget := project.Config.Budget.Map
	start := session.Start{
		ID:     fsys.VersionOfText(h.event.Raw),
		Source: h.event.Source,
		Bare:   !h.event.GetsStartFiles(),
		Fork:   h.event.IsFork(),
		Map: project.Memo().Remember("map", project.Version().With(uint64(budget)), func() string {
			return rulemap.Build(project.Project, budget).Text
		}),
		Label: func(path string) string {
			if file := h.onDemandAt(path); file != nil {
				return project.Show(file.Name)
			}
			return ""
		},
	}
	for _, file := range project.Start {
		start.Files = append(start.Files, file.Path)
	}
	if h.event.Name == events.SessionStart && h.event.Source != events.AfterCompact {
		project.FindMisnamed()
		var err error
		start.Errors, err = watch.Standing(ctx, project)
		h.fail(err)
		h.fail(h.folder.Prune())
	}
	return start
}

// problem returns a sentence on what is wrong with the configuration, or "".
func (h *handler) problem() string {
	problems := h.project.Problems
	if len(problems) == 0 {
		return ""
	}
	first := problems[0]
	first.Path = h.project.Show(first.Path)
	return strings.TrimSuffix(first.Error(), ".") + display.AndMore(len(problems)-1) + "."
}

// triggerOf takes a file that was only touched to be as new as one that is missing.
func (h *handler) triggerOf(w write) session.TriggerKind {
	_, entry := h.project.Resolve(w.path)
	isNew := entry.Type == fsys.Missing || entry.Type == fsys.Regular && entry.Size == 0
	if h.event.Name == events.PreToolUse && w.creates && isNew {
		return session.NewFile
	}
	return session.ChangedFile
}

// diffNeeds returns the rules for the files in a printed diff.
func (h *handler) diffNeeds() []session.Need {
	if !h.call.PrintsDiff {
		return nil
	}
	output, _ := h.event.Output()
	paths := shell.DiffPaths(output)
	var needs []session.Need
	for _, path := range paths[:min(len(paths), maxDiffPaths)] {
		if len(path) <= maxPath {
			needs = append(needs, h.needs(filepath.Join(h.worktree.Root, path), session.ShownFile)...)
		}
	}
	return needs
}

func (h *handler) needs(path string, kind session.TriggerKind) []session.Need {
	path = h.inProject(path)
	trigger := session.Trigger{Kind: kind, Subject: h.worktree.Show(path)}
	var needs []session.Need
	for _, match := range h.project.LoadsFor(path) {
		needs = append(needs, session.Need{Rule: h.rule(match.File), Trigger: trigger})
	}
	return needs
}

// rule takes two files for one rule when they have the same bytes and cover the same part of a checkout.
func (h *handler) rule(file *rules.File) session.Rule {
	base, inside := fsys.Within(h.worktree.Root, file.Base)
	if !inside {
		base, _ = fsys.Within(h.project.Root, file.Base)
	}
	label := h.worktree.Show(file.Name)
	rule := session.Rule{
		Path:    file.Path,
		Name:    file.Name,
		Copy:    fsys.VersionOfText(base).With(file.Hash),
		Label:   label,
		Lines:   file.Lines,
		Chars:   file.Chars,
		MapLine: func() string { return rulemap.Line(h.project.Project, file, label) },
	}
	if h.project.Trusted(file.Path) {
		rule.Text = file.Sent
	}
	return rule
}
