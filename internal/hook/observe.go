package hook

import (
	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
)

// afterCall answers a finished tool call.
func (h *handler) afterCall() {
	h.call = h.finishedCall()
	if h.event.Action() != events.Reads {
		h.watch()
	}
	if h.project.Config.Gate != config.GateOff {
		h.lateNotice()
		h.diffNotice()
	}
	h.observe()
}

// observe records which rules the call brings into the context. The transcript says so too, but later.
func (h *handler) observe() {
	failed := h.event.Name == events.PostToolUseFailure
	action := h.event.Action()
	if path := filePath(&h.event); action == events.Reads && path != "" && (!failed || h.event.Recent) {
		if rule := h.onDemandAt(path); rule != nil && !failed {
			h.context.Read(rule.Path, h.event.Excerpt(), rule.Lines, h.event.Call)
		}
		h.hostLoads(path)
	}
	for _, read := range h.call.Reads {
		rule := h.onDemandAt(read.Path)
		if _, shown := h.event.Output(); rule != nil && read.Whole && shown && !failed {
			h.context.Advance(rule.Path, ledger.Arriving, h.event.Call)
		} else if rule != nil && read.Loads && h.event.Recent && !failed {
			h.context.Read(rule.Path, events.Excerpt{}, rule.Lines, h.event.Call)
		}
		if read.Loads && h.event.Recent && !failed {
			h.hostLoads(read.Path)
		}
	}
	for _, w := range h.call.writes {
		if rule := h.onDemandAt(w.path); rule != nil && w.whole && w.size >= rule.Chars {
			h.context.Advance(rule.Path, ledger.Arriving, h.event.Call) // the model wrote every word of it
		} else if rule != nil && action != events.Runs {
			h.context.Advance(rule.Path, ledger.Glimpsed, h.event.Call)
		}
		if action != events.Runs && h.event.Recent {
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
