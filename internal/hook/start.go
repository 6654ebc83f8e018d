package hook

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

const (
	// The same start within this time is the second registration's copy.
	echoWindow = 2 * time.Second
	maxDropped = 12
)

// start gives a new context the map, and the user the standing errors.
func (h *handler) start() {
	this := ledger.Start{Event: fsys.VersionOfText(h.event.Raw), Time: time.Now().UnixMilli()}
	if last := h.context.Start; last.Event == this.Event && this.Time-last.Time < echoWindow.Milliseconds() {
		return
	}
	h.context.Start = this
	var dropped []string
	switch h.event.Source {
	case events.AfterCompact:
		dropped = h.onDemandInContext()
		h.context.Compact(h.ledger.HasSubagents())
	case events.AfterClear:
		h.context.Clear()
	default:
		h.context.EndTurn()
	}
	if h.event.GetsStartFiles() {
		paths := make([]string, len(h.project.Start))
		for i, file := range h.project.Start {
			paths[i] = file.Path
		}
		if h.context.Begin(paths); h.event.Name == events.SubagentStart {
			h.ledger.Inherit(h.event.IsFork())
		}
		h.sendMap(dropped)
	}
	h.beginWatch()
	if h.event.Name == events.SessionStart && h.event.Source != events.AfterCompact {
		h.project.FindMisnamed()
		h.tellStandingErrors()
		h.fail(h.folder.Prune())
	}
}

func (h *handler) sendMap(dropped []string) {
	budget := h.project.Config.Budget.Map
	text := h.project.Memo().Remember("map", h.project.Version().With(uint64(budget)), func() string {
		return rulemap.Build(h.project.Project, budget).Text
	})
	if version := fsys.VersionOfText(text); text != "" && version != h.context.Map {
		h.context.Map = version
		h.reply.ToModel = append(h.reply.ToModel, text)
	}
	if len(dropped) > 0 {
		h.reply.ToModel = append(h.reply.ToModel, "Compaction dropped these rules. Unless its text is shown again, read one anew before you write a file that it covers: "+
			display.Line(strings.Join(dropped[:min(len(dropped), maxDropped)], ", "))+andMore(len(dropped)-maxDropped))
	}
}

// findMap picks the map out of the text that hooks added to a context.
func findMap(added string) (string, bool) {
	at := strings.Index(added, rulemap.Lead)
	text, _, _ := strings.Cut(added[max(at, 0):], "\n\n")
	return text, at >= 0
}

// onDemandInContext names the scoped rules that the context holds.
func (h *handler) onDemandInContext() []string {
	var names []string
	for _, path := range h.context.HeldPaths() {
		if file := h.project.Find(path); file != nil && !file.AtStart && !slices.Contains(names, h.project.Show(file.Name)) {
			names = append(names, h.project.Show(file.Name))
		}
	}
	return names
}

// tellStandingErrors goes to the user alone: the model did not cause them, and has other work.
func (h *handler) tellStandingErrors() {
	findings, err := checks.Standing(h.ctx, h.project.Project, h.project.Config)
	h.fail(err)
	if len(findings) > 0 {
		h.reply.ToUser = append(h.reply.ToUser, fmt.Sprintf("%s in this project's instructions: %s. Run `rulekeeper check`.",
			display.Count(len(findings), "error"), summarise(h.project.Place, findings)))
	}
}

// summarise names findings by file and check, in a few words.
func summarise(place rules.Place, findings []diag.Finding) string {
	const shown = 3
	var parts []string
	for _, finding := range findings[:min(len(findings), shown)] {
		parts = append(parts, fmt.Sprintf("%s [%s]", place.Show(finding.Path), finding.Check))
	}
	return strings.Join(parts, ", ") + andMore(len(findings)-shown)
}
