package hook

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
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
		seen = append(seen, session.Sighting{Rule: h.rule(file), Kind: session.Opened, Lines: widen(h.event.Excerpt(), file)})
	}
	return append(seen, h.attachedFor(path)...)
}

// widen adds to what a Read showed the lines that hold no word of the rule: its header, and blank ones at its ends.
func widen(shown events.Excerpt, rule *rules.File) events.Excerpt {
	text := rule.Text()
	start := len(text) - len(strings.TrimLeftFunc(rule.Body(), unicode.IsSpace))
	end := len(strings.TrimRightFunc(text, unicode.IsSpace))
	if shown.Last > 0 && shown.First <= strings.Count(text[:start], "\n")+1 {
		shown.First = 1
	}
	if shown.Last > strings.Count(text[:end], "\n") {
		shown.Last = rule.Lines
	}
	return shown
}

func (h *handler) sightingsOfOutput() []session.Sighting {
	if h.event.Action() != events.Runs {
		return nil
	}
	output, shown := h.event.Output()
	if output == "" {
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
			if shown && !isPrinted(file, output) {
				seen = append(seen, h.printedPiece(file, output)...)
			}
		}
		if takenForRead && h.event.LoadsRulesOnWrite {
			seen = append(seen, h.attachedFor(read.Path)...)
		}
	}
	if !shown {
		return seen
	}
	if command := h.event.Command(); strings.Contains(command, "rules") || strings.Contains(command, ".md") {
		candidates = slices.Concat(candidates, h.project.Scoped)
	}
	for _, file := range candidates {
		if isPrinted(file, output) {
			seen = append(seen, h.sighting(file, session.Printed))
		}
	}
	return seen
}

// isPrinted reports whether a command's output holds a rule, however the command came by it.
func isPrinted(rule *rules.File, output string) bool {
	word, _, _ := strings.Cut(rule.Topic, " ")
	return rule.Chars <= len(output) && strings.Contains(output, word) && holdsLines(output, rule.Sent())
}

// printedPiece returns the longest run of a rule's lines that an output holds in order, if there is one.
func (h *handler) printedPiece(rule *rules.File, output string) []session.Sighting {
	var longest events.Excerpt
	var size, longestSize int // in bytes, since blank lines and fences fit anywhere
	first := 1
	rest := output
	for i, line := range strings.Split(rule.Text(), "\n") {
		line = jstext.Trim(line)
		if !strings.Contains(rest, line) {
			first = i + 1
			size = 0
			rest = output
		}
		_, after, found := strings.Cut(rest, line)
		if !found {
			first = i + 2
			continue
		}
		rest = after
		size += len(line)
		if size >= longestSize {
			longest = events.Excerpt{First: first, Last: i + 1}
			longestSize = size
		}
	}
	if longestSize == 0 {
		return nil
	}
	return []session.Sighting{{Rule: h.rule(rule), Kind: session.Printed, Lines: widen(longest, rule)}}
}

// holdsLines reports whether an output holds each line of a text, in order.
func holdsLines(output, text string) bool {
	found := false
	for line := range strings.Lines(text) {
		_, output, found = strings.Cut(output, jstext.Trim(line))
		if !found {
			break
		}
	}
	return found
}

// got checks a claim against the result that the model got, which another hook may have replaced.
func (h *handler) got(claim session.Claim) bool {
	result, shown := h.event.ResultOf(claim.Call)
	if !shown {
		return true
	}
	text, err := fsys.ReadFile(claim.Path, rules.MaxFileSize)
	if err != nil {
		return true
	}
	rule := rules.ParseStructure(text)
	if claim.Lines.Last == 0 {
		return holdsLines(result, rule.Sent())
	}
	lines := slices.Collect(strings.Lines(text))
	last := min(claim.Lines.Last, len(lines))
	first := min(max(claim.Lines.First-1, strings.Count(text[:rule.BodyOffset], "\n")), last)
	return first == last || holdsLines(result, strings.Join(lines[first:last], ""))
}

func (h *handler) sightingsOfWrites() []session.Sighting {
	byTool := h.event.Action() == events.Writes || h.event.Action() == events.Edits
	var seen []session.Sighting
	for _, w := range h.call.writes {
		file := h.onDemandAt(w.Path)
		if file != nil && byTool {
			seen = append(seen, h.sighting(file, session.Opened))
		}
		if file != nil && w.whole && w.size >= file.Chars {
			seen = append(seen, h.sighting(file, session.Authored))
		}
		if byTool && h.event.LoadsRulesOnWrite {
			seen = append(seen, h.attachedFor(w.Path)...)
		}
	}
	return seen
}

func (h *handler) attachedFor(path string) []session.Sighting {
	var seen []session.Sighting
	for _, match := range h.project.LoadsFor(path) {
		if !match.LoadsOnlyForRead() || h.event.Action() == events.Reads {
			seen = append(seen, h.sighting(match.File, session.Attached))
		}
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
	if skill := h.project.SkillAt(path); skill != nil && !skill.Triggers.Empty() {
		return skill.AsFile()
	}
	return nil
}
