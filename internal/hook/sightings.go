package hook

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/session"
)

// sightings lists what a finished call showed of rules, and those that the host attaches to its result.
func (h *handler) sightings() []session.Sighting {
	if h.event.Action() == events.Reads {
		return h.sightingsOfRead()
	}
	return append(h.sightingsOfOutput(), h.sightingsOfWrites()...)
}

func (h *handler) sightingsOfRead() []session.Sighting {
	path := filePath(&h.event)
	if path == "" || h.event.Failed() && !h.event.LoadsRulesOnWrite {
		return nil
	}
	var seen []session.Sighting
	if file := h.onDemandAt(path); file != nil && !h.event.Failed() {
		seen = append(seen, session.Sighting{Rule: h.rule(file), Kind: session.Opened, Lines: h.event.Excerpt()})
	}
	return append(seen, h.attachedFor(path)...)
}

func (h *handler) sightingsOfOutput() []session.Sighting {
	output, shown := h.event.Output()
	if h.event.Action() != events.Runs || output == "" {
		return nil
	}
	var seen []session.Sighting
	var candidates []*rules.File
	for _, read := range h.call.Reads {
		takenForRead := read.Loads && !h.event.Failed()
		if file := h.onDemandAt(read.Path); file != nil {
			candidates = append(candidates, file)
			if takenForRead {
				seen = append(seen, h.sighting(file, session.Opened))
			}
		}
		if takenForRead && h.event.LoadsRulesOnWrite {
			seen = append(seen, h.attachedFor(read.Path)...)
		}
	}
	if command := h.event.Command(); strings.Contains(command, "rules") || strings.Contains(command, ".md") {
		candidates = slices.Concat(candidates, h.project.Scoped)
	}
	for _, file := range candidates {
		if shown && isPrinted(file, output) {
			seen = append(seen, h.sighting(file, session.Printed))
		}
	}
	return seen
}

// isPrinted reports whether a command's output holds each line of a rule, in order, however the command came by them.
func isPrinted(rule *rules.File, output string) bool {
	word, _, _ := strings.Cut(rule.Topic, " ")
	if rule.Chars > len(output) || !strings.Contains(output, word) {
		return false
	}
	found := false
	for line := range strings.Lines(fsys.TrimBOM(rule.Text())) {
		_, output, found = strings.Cut(output, strings.TrimSpace(line))
		if !found {
			break
		}
	}
	return found
}

func (h *handler) sightingsOfWrites() []session.Sighting {
	byTool := h.event.Action() != events.Runs
	var seen []session.Sighting
	for _, w := range h.call.writes {
		file := h.onDemandAt(w.path)
		if file != nil && byTool {
			seen = append(seen, h.sighting(file, session.Opened))
		}
		if file != nil && w.whole && w.size >= file.Chars {
			seen = append(seen, h.sighting(file, session.Authored))
		}
		if byTool && h.event.LoadsRulesOnWrite {
			seen = append(seen, h.attachedFor(w.path)...)
		}
	}
	return seen
}

func (h *handler) attachedFor(path string) []session.Sighting {
	var seen []session.Sighting
	for _, match := range h.project.LoadsFor(path) {
		seen = append(seen, h.sighting(match.File, session.Attached))
	}
	return seen
}

func (h *handler) sighting(file *rules.File, kind session.SightingKind) session.Sighting {
	return session.Sighting{Rule: h.rule(file), Kind: kind}
}

func (h *handler) onDemandAt(path string) *rules.File {
	if file := cmp.Or(h.project.Find(path), h.worktree.Find(path)); file != nil && !file.AtStart {
		return file
	}
	return nil
}
