package hook

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
	"rulekeeper/internal/watch"
)

const maxShownPaths = 500

// describe puts the host's event in terms of the project's rules.
func (h *handler) describe(ctx context.Context) session.Event {
	event := session.Event{
		Name:         h.event.Name,
		Agent:        h.event.Agent,
		Prompt:       h.event.Prompt,
		Call:         h.event.Call,
		Got:          h.got,
		Loaded:       h.event.Loaded,
		NamesContext: h.event.LoadsRulesOnWrite || h.event.Agent != "",
	}
	if h.project == nil {
		return event
	}
	event.Launch = h.project.Launch
	event.Gate = h.project.Config.Gate
	event.ForText = h.keywordNeeds
	switch {
	case h.event.Name == events.PreToolUse:
		h.describeCall(&event)
	case h.event.IsAfterCall():
		event.Needs = slices.Concat(h.writtenNeeds(), h.shownNeeds(), h.callNeeds())
		event.Sightings = append(h.sightings(), h.skillSightings()...)
	case h.event.Name == events.UserPromptSubmit:
		event.ID = fsys.VersionOfText(h.event.Raw)
		event.Needs = h.promptNeeds()
		event.Sightings = h.skillSightings()
	default:
		event.ID = fsys.VersionOfText(h.event.Raw)
		event.Start = h.start(ctx)
	}
	event.Problem = h.problem()
	return event
}

func (h *handler) describeCall(event *session.Event) {
	event.Input = fsys.VersionOfText(h.event.Tool() + h.event.Input())
	// After a cd, a held command would be made again in another folder.
	event.ReadOnly = h.call.ReadOnly && !h.call.ChangesDir && h.event.Tool() != "SendMessage" || h.event.Skill() != ""
	event.HostAttaches = h.event.LoadsRulesOnWrite && h.event.Action() != events.Runs
	event.Planning = h.event.Planning
	event.Brief = h.brief()
	event.CanRead = func() bool { return h.project.Agent(h.event.AgentType).CanRead }
	for _, w := range h.call.writes {
		if !w.composed {
			continue
		}
		kind := session.ChangedFile
		// A file that was only touched is as new as one that is missing.
		if _, entry := h.project.Resolve(w.Path); w.creates && isBlank(entry) {
			kind = session.NewFile
		}
		event.Composed += w.size
		event.Needs = append(event.Needs, h.needs(w.Path, kind)...)
	}
	event.Needs = append(event.Needs, h.callNeeds()...)
}

func isBlank(entry fsys.Entry) bool {
	return entry.Type == fsys.Missing || entry.Type == fsys.Regular && entry.Size == 0
}

func (h *handler) start(ctx context.Context) session.Start {
	project := h.project
	start := session.Start{
		Source:    h.event.Source,
		AgentType: h.event.AgentType,
		Bare:      project.Agent(h.event.AgentType).OmitsStart,
		Fork:      h.event.IsFork(),
		Label: func(path string) string {
			if file := h.onDemandAt(path); file != nil {
				return project.Show(file.Name)
			}
			return ""
		},
	}
	for _, file := range project.Start {
		start.Files = append(start.Files, file.Path)
		start.Copies = append(start.Copies, h.copyOf(file))
	}
	buildMap := func() { start.Map = rulemap.Remembered(ctx, project.Project, project.Config.Budget.Map) }
	if !h.startsSession() {
		buildMap()
		return start
	}
	var standing string
	var err error
	findErrors := func() { standing, err = watch.Standing(ctx, project) }
	takeSnapshot := h.newWatch().Take // A change between two sessions is not the model's.
	project.RunAll(findErrors, buildMap, takeSnapshot, project.FindMisnamed)
	start.Errors = slices.DeleteFunc([]string{standing, h.triggerGap()}, func(text string) bool { return text == "" })
	h.fail(errors.Join(err, h.folder.Prune()))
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

func (h *handler) writtenNeeds() []session.Need {
	var needs []session.Need
	for _, w := range h.call.writes {
		if _, entry := h.project.Resolve(w.Path); w.composed || !isBlank(entry) {
			needs = append(needs, h.needs(w.Path, session.ChangedFile)...)
		}
	}
	return needs
}

// shownNeeds returns the rules for the files that a command showed from git.
func (h *handler) shownNeeds() []session.Need {
	if h.event.Action() != events.Runs {
		return nil
	}
	paths := h.call.Shown(sync.OnceValue(h.event.WholeOutput))
	var needs []session.Need
	for _, path := range paths[:min(len(paths), maxShownPaths)] {
		needs = append(needs, h.needs(path, session.ShownFile)...)
	}
	return needs
}

func (h *handler) needs(path string, kind session.TriggerKind) []session.Need {
	path = h.inProject(path)
	trigger := session.Trigger{Kind: kind, Subject: h.worktree.Show(path)}
	var needs []session.Need
	for _, match := range h.project.LoadsFor(h.inCheckout(path)) {
		needs = append(needs, session.Need{Rule: h.rule(match.File), Trigger: trigger})
	}
	return needs
}

// copyOf takes two files for one rule when they have the same bytes and cover the same part of a checkout.
// To the host, a worktree that lies in the project is a subfolder with instructions of its own.
func (h *handler) copyOf(file *rules.File) fsys.Version {
	root := h.project.Root
	if file.Base != h.project.Launch {
		if other, ok := h.project.WorktreeAround(file.Base); ok {
			root = other
		}
	}
	base, _ := fsys.Within(root, file.Base)
	return fsys.VersionOfText(base).With(file.Hash)
}

func (h *handler) rule(file *rules.File) session.Rule {
	label := h.worktree.Show(file.Name)
	rule := session.Rule{
		Path:    file.Path,
		Name:    file.Name,
		Copy:    h.copyOf(file),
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
