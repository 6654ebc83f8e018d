package hook

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
)

// afterCall answers a finished tool call.
func (h *handler) afterCall() {
	h.call = readCall(&h.event)
	if h.event.Action() != events.Reads {
		h.watch()
	}
	if h.project.Config.Gate != config.GateOff {
		h.lateNotice()
		h.diffNotice()
	}
	// The transcript also tells which rules the call brings into the context, but later, and not all of them.
	h.observeRead()
	h.observeShell()
	h.observeWrites()
}

// observeLoad answers InstructionsLoaded. Older hosts do not say which context it is about.
func (h *handler) observeLoad() {
	if h.event.Loaded != "" && (h.event.Recent || h.event.Agent != "" || !h.ledger.HasSubagents()) {
		h.context.Confirm(h.event.Loaded, !h.ledger.Batched)
	}
}

func (h *handler) observeRead() {
	path := filePath(&h.event)
	if h.event.Action() != events.Reads || path == "" || h.event.Failed() && !h.event.Recent {
		return
	}
	if rule := h.onDemandAt(path); rule != nil && !h.event.Failed() {
		h.context.Open(h.identify(rule), h.event.Excerpt(), rule.Lines, h.event.Call)
	}
	h.hostLoads(path)
}

func (h *handler) observeShell() {
	output, shown := h.event.Output()
	if h.event.Action() != events.Runs || output == "" {
		return
	}
	var printed []*rules.File // perhaps
	for _, read := range h.call.Reads {
		loads := read.Loads && !h.event.Failed()
		if rule := h.onDemandAt(read.Path); rule != nil {
			if printed = append(printed, rule); loads {
				h.context.Open(h.identify(rule), events.Excerpt{}, rule.Lines, h.event.Call)
			}
		}
		if loads && h.event.Recent {
			h.hostLoads(read.Path)
		}
	}
	if command := h.event.Command(); strings.Contains(command, "rules") || strings.Contains(command, ".md") {
		printed = slices.Concat(printed, h.project.Scoped)
	}
	for _, rule := range printed {
		if shown && h.status(rule) < ledger.Arriving && h.isPrinted(rule, output) {
			h.context.Advance(h.identify(rule), ledger.Arriving, h.event.Call)
		}
	}
}

// isPrinted reports whether a command's output holds each line of a rule, in order, however the command came by them.
func (h *handler) isPrinted(rule *rules.File, output string) bool {
	if word, _, _ := strings.Cut(rule.Topic, " "); rule.Chars > len(output) || !strings.Contains(output, word) {
		return false
	}
	text, err := h.project.Read(rule.Path)
	found := err == nil
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if _, output, found = strings.Cut(output, strings.TrimSpace(line)); !found {
			break
		}
	}
	return found
}

func (h *handler) observeWrites() {
	byTool := h.event.Action() != events.Runs
	for _, w := range h.call.writes {
		rule := h.onDemandAt(w.path)
		if rule != nil && byTool {
			h.context.Open(h.identify(rule), events.Excerpt{}, rule.Lines, h.event.Call)
		}
		if rule != nil && w.whole && w.size >= rule.Chars {
			h.context.Advance(h.identify(rule), ledger.Held, h.event.Call) // the model wrote every word of it
		}
		if byTool && h.event.Recent {
			h.hostLoads(w.path)
		}
	}
}

func (h *handler) onDemandAt(path string) *rules.File {
	if file := cmp.Or(h.project.Find(path), h.worktree.Find(path)); file != nil && !file.AtStart {
		return file
	}
	return nil
}

// hostLoads records that the host attaches the rules for a path to this call's result.
func (h *handler) hostLoads(path string) {
	for _, match := range h.project.Touch(path) {
		h.context.Load(h.identify(match.File), h.event.Call)
		h.watchFolder(match.Base)
	}
}

// identify takes two files for one rule when they have the same bytes and cover the same part of a checkout.
func (h *handler) identify(rule *rules.File) ledger.Rule {
	base, inside := fsys.Within(h.worktree.Root, rule.Base)
	if !inside {
		base, _ = fsys.Within(h.project.Root, rule.Base)
	}
	return ledger.Rule{Path: rule.Path, Name: rule.Name, Copy: fsys.VersionOfText(base).With(rule.Hash)}
}

func (h *handler) status(rule *rules.File) ledger.Status { return h.context.Status(h.identify(rule)) }
