package hook

import (
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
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

func (h *handler) observeRead() {
	path := filePath(&h.event)
	if h.event.Action() != events.Reads || path == "" || h.event.Failed() && !h.event.Recent {
		return
	}
	if rule := h.onDemandAt(path); rule != nil && !h.event.Failed() {
		h.context.Read(rule.Path, h.event.Excerpt(), rule.Lines, h.event.Call)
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
		if rule := h.onDemandAt(read.Path); rule != nil && read.Whole && shown {
			h.context.Advance(rule.Path, ledger.Arriving, h.event.Call)
		} else if rule != nil {
			if printed = append(printed, rule); read.Loads {
				h.context.Read(rule.Path, events.Excerpt{}, rule.Lines, h.event.Call)
			}
		}
		if read.Loads && h.event.Recent {
			h.hostLoads(read.Path)
		}
	}
	if strings.Contains(h.event.Command(), "rules") || strings.Contains(h.event.Command(), ".md") {
		printed = slices.Concat(printed, h.project.Scoped)
	}
	for _, rule := range printed {
		if shown && h.status(rule) < ledger.Arriving && h.isPrinted(rule, output) {
			h.context.Advance(rule.Path, ledger.Arriving, h.event.Call)
		}
	}
}

// isPrinted reports whether a command's output holds a rule's whole text, however the command came by it.
func (h *handler) isPrinted(rule *rules.File, output string) bool {
	if word, _, _ := strings.Cut(rule.Topic, " "); rule.Chars > len(output) || !strings.Contains(output, word) {
		return false
	}
	text, err := h.project.Read(rule.Path)
	return err == nil && len(text) > rule.BodyOffset && strings.Contains(output, strings.TrimSpace(text[rule.BodyOffset:]))
}

func (h *handler) observeWrites() {
	byTool := h.event.Action() != events.Runs
	for _, w := range h.call.writes {
		if rule := h.onDemandAt(w.path); rule != nil && w.whole && w.size >= rule.Chars {
			h.context.Advance(rule.Path, ledger.Arriving, h.event.Call) // the model wrote every word of it
		} else if rule != nil && byTool {
			h.context.Advance(rule.Path, ledger.Glimpsed, h.event.Call)
		}
		if byTool && h.event.Recent {
			h.hostLoads(w.path)
		}
	}
}

func (h *handler) onDemandAt(path string) *rules.File {
	if file := h.project.Find(path); file != nil && !file.AtStart {
		return file
	}
	return nil
}

// hostLoads records that the host attaches the rules for a path to this call's result.
func (h *handler) hostLoads(path string) {
	for _, match := range h.project.Touch(path) {
		h.context.Load(match.Path, h.event.Call)
		h.watchFolder(match.Base)
	}
}
