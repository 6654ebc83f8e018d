package hook

import (
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/ledger"
	"rulekeeper/internal/rules"
)

const (
	maxHolds     = 2      // of one path in one context
	maxHeldChars = 20_000 // of a file that the model would have to produce again
	maxQuoted    = 2_000  // characters of rules that go into the reason; the host will load them once more

	// HoldLead is how the reason for a hold begins.
	HoldLead = events.HoldLead // SHIM
)

// gate holds a write until its rules are in the context.
func (h *handler) gate() {
	h.beginWatch()
	paths := h.holdable()
	missing := h.lacking(paths, func(rule *rules.File) bool {
		h.context.AwaitCompaction(&h.event, h.identify(rule))
		return h.status(rule) != ledger.Held
	})
	// Without its count of holds, the gate could not promise to give way.
	if len(missing.rules) == 0 || h.ledger.Damaged || h.ledger.Fresh && h.heldBefore {
		return
	}
	for _, path := range missing.paths {
		h.context.Holds[path] = append(h.context.Holds[path], h.event.Call)
	}
	h.reply.Deny = h.holdReason(missing)
}

// holdable gives the call's paths that the mode lets the gate hold.
func (h *handler) holdable() []string {
	mode := h.project.Config.Gate
	if mode != config.GateHold && mode != config.GateStrict {
		return nil
	}
	var paths []string
	size := 0
	for _, w := range h.call.writes {
		size += w.size
		held := h.context.Holds[w.path]
		if len(held) >= maxHolds || h.event.Call != "" && slices.Contains(held, h.event.Call) {
			return nil // to hold the call for another path would hold this one too
		}
		// Where nothing reports the end of a turn, a second try at the same file shows it.
		if len(held) > 0 && !h.ledger.Batched && !w.appends && !h.context.InLastMessage(h.event.Call) {
			h.context.EndTurn()
		}
		// A file that was only touched is as new as one that is missing.
		if _, entry := h.project.Resolve(w.path); mode == config.GateStrict || w.creates && (entry.Type == fsys.Missing || entry.Type == fsys.Regular && entry.Size == 0) {
			paths = append(paths, w.path)
		}
	}
	if mode == config.GateHold && size > maxHeldChars {
		return nil
	}
	return paths
}

// holdReason gives the model the rules, or tells it where they are, and records that.
// The user sees its first lines, as an error.
func (h *handler) holdReason(missing lack) string {
	var coming, needed []*rules.File
	for _, rule := range missing.rules {
		if status := h.status(rule); status == ledger.Arriving || status == ledger.Named {
			coming = append(coming, rule)
		} else {
			needed = append(needed, rule)
		}
	}
	reason := HoldLead + " so that " + h.showPaths(missing.paths) + " is written with its rules in view. None of the call has run.\n"
	quoted, ok := h.quote(needed)
	status := ledger.Arriving
	switch {
	case len(needed) == 0:
	case ok:
		reason += "Make the call again, following these rules:\n" + quoted
	default:
		status = ledger.Named
		reason += "Read the whole of each file below. Then, in a later message, make the call again, following them:\n" + h.mapLines(needed) + "\n"
	}
	for _, rule := range needed {
		h.context.Advance(h.identify(rule), status, h.event.Call)
	}
	if len(coming) > 0 {
		reason += "Make the call again once you have read these, which another result of this turn brings or names:\n" + h.mapLines(coming)
	}
	return strings.TrimSpace(reason)
}

// quote gives the text of the rules, if they are short and the repository's or the user's own.
func (h *handler) quote(files []*rules.File) (string, bool) {
	var quoted strings.Builder
	chars := 0
	for _, rule := range files {
		if chars += rule.Chars; chars > maxQuoted || rule.Foreign {
			return "", false
		}
		text, err := h.project.Read(rule.Path)
		if err != nil {
			h.fail(err)
			return "", false
		}
		quoted.WriteString("\nRule " + display.Line(h.project.Show(rule.Name)) + ":\n" + display.Lines(rules.Sent(text)) + "\n\n")
	}
	return quoted.String(), true
}
