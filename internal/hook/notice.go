package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
)

const (
	maxDiffPaths = 500
	maxListed    = 20 // rules in one message
)

// lack is the rules that some files need and the context does not hold.
type lack struct {
	paths []string
	rules []*rules.File
}

// lacking gathers the rules for paths that absent picks.
func (h *handler) lacking(paths []string, absent func(*rules.File) bool) lack {
	var found lack
	for _, path := range paths {
		for _, match := range h.project.Touch(h.inProject(path)) {
			if !absent(match.File) {
				continue
			}
			if !slices.Contains(found.paths, path) {
				found.paths = append(found.paths, path)
			}
			if !slices.ContainsFunc(found.rules, func(rule *rules.File) bool { return rule.Path == match.Path }) {
				found.rules = append(found.rules, match.File)
			}
		}
	}
	return found
}

// inProject follows a link that leads into the project from outside, as /tmp does on macOS.
func (h *handler) inProject(path string) string {
	if _, inside := fsys.Within(h.project.Launch, path); !inside {
		path, _ = h.project.Resolve(path)
	}
	return path
}

// lateNotice tells the model, once for each rule, that it wrote a file without knowing the rule.
func (h *handler) lateNotice() {
	var paths []string
	for _, w := range h.call.writes {
		paths = append(paths, w.path)
	}
	if late := h.unsaid("late", paths, h.wasAbsent); len(late.rules) > 0 {
		h.reply.ToModel = append(h.reply.ToModel, h.lateText(late))
	} else if !h.ledger.Batched && h.context.Withheld == "" {
		if unproven := h.lacking(paths, func(rule *rules.File) bool { return h.status(rule) == ledger.Arriving && !h.wasNamed("late", rule) }); len(unproven.rules) > 0 {
			h.context.Withheld = h.lateText(unproven)
		}
	}
}

func (h *handler) lateText(late lack) string {
	return "rulekeeper: you wrote " + h.showPaths(late.paths) + " before these rules were in your context. " +
		"Read those that you have not been shown, then check all that you wrote against them:\n" + h.mapLines(late.rules)
}

// wasAbsent reports whether the model composed this call without the rule.
func (h *handler) wasAbsent(rule *rules.File) bool {
	h.context.AwaitCompaction(&h.event, h.identify(rule))
	if status := h.status(rule); status != ledger.Arriving || h.ledger.Batched {
		return status != ledger.Held
	}
	// Nothing has said yet where turns end. Short of proof, a model that read the rule is taken to have waited for it.
	return h.context.SharesTurn(&h.event, h.identify(rule))
}

// endTurn answers PostToolBatch. The first one also shows that all calls before it shared a turn.
func (h *handler) endTurn() {
	if h.context.Withheld != "" {
		h.reply.ToModel = append(h.reply.ToModel, h.context.Withheld)
	}
	h.ledger.Batched, h.context.Withheld = true, ""
	h.context.EndTurn()
}

// diffNotice names the rules for the files in a printed diff, which the host does not load.
func (h *handler) diffNotice() {
	if !h.call.PrintsDiff {
		return
	}
	output, _ := h.event.Output()
	paths := slices.DeleteFunc(shell.DiffPaths(output), func(path string) bool { return len(path) > maxPath })
	paths = paths[:min(len(paths), maxDiffPaths)]
	for i, path := range paths {
		paths[i] = filepath.Join(h.worktree.Root, path)
	}
	if unseen := h.unsaid("diff", paths, func(rule *rules.File) bool { return h.status(rule) < ledger.Arriving }); len(unseen.rules) > 0 {
		h.reply.ToModel = append(h.reply.ToModel, "rulekeeper: these rules cover files in this diff and are not in your context. "+
			"Read them before you review or change those files:\n"+h.mapLines(unseen.rules))
	}
}

// unsaid is lacking without the rules that this kind of notice has named in this context. It counts the rest as named.
func (h *handler) unsaid(kind string, paths []string, absent func(*rules.File) bool) lack {
	found := h.lacking(paths, func(rule *rules.File) bool { return !h.wasNamed(kind, rule) && absent(rule) })
	for _, rule := range found.rules[:min(len(found.rules), maxListed)] {
		h.context.Said[kind+":"+rule.Path] = ledger.Said{}
	}
	return found
}

func (h *handler) wasNamed(kind string, rule *rules.File) bool {
	_, said := h.context.Said[kind+":"+rule.Path]
	return said
}

func (h *handler) mapLines(files []*rules.File) string {
	var lines []string
	for _, rule := range files[:min(len(files), maxListed)] {
		lines = append(lines, rulemap.Line(h.project.Project, rule, h.worktree.Show(rule.Name)))
	}
	return strings.Join(lines, "\n") + andMore(len(files)-maxListed)
}

func (h *handler) showPaths(paths []string) string {
	return display.Line(h.worktree.Show(h.inProject(paths[0]))) + andMore(len(paths)-1)
}
