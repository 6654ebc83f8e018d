package session

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
)

// gap stands between two paragraphs.
const gap = "\n\n"

// quote is a rule's text in its frame.
type quote struct {
	Need
	text string
}

func (n Need) delivery() events.Delivery {
	return events.Delivery{Path: display.Line(n.Rule.Label), Trigger: display.Line(n.Trigger.Subject)}
}

// room returns how many characters one more paragraph to the model may have.
func (s *step) room() int {
	return events.MaxContext - jstext.Chars(strings.Join(s.reply.ToModel, gap)) - len(gap)
}

// pack quotes the rules that fit into some characters, and returns the others too. A skill is never quoted.
func pack(needs []Need, room int) (quotes []quote, rest []Need) {
	for _, need := range needs {
		if need.Rule.Skill == "" && need.Rule.Text != nil && need.Rule.Chars <= room {
			text := need.delivery().Quote(display.Lines(need.Rule.Text()))
			if size := jstext.Chars(text) + len(gap); size <= room {
				room -= size
				quotes = append(quotes, quote{Need: need, text: text})
				continue
			}
		}
		rest = append(rest, need)
	}
	return quotes, rest
}

// markSent records that some quotes are on their way.
func (s *step) markSent(quotes []quote) {
	for _, q := range quotes {
		s.context.update(q.Rule, func(e *entry) {
			e.advance(arriving, s.moment())
			e.withPrompt = s.Name == events.UserPromptSubmit
		})
	}
}

// withQuotes returns a text followed by some quotes, each as a paragraph.
func withQuotes(text string, quotes []quote) string {
	paragraphs := []string{text}
	for _, q := range quotes {
		paragraphs = append(paragraphs, q.text)
	}
	return strings.Join(paragraphs, gap)
}

// send gives the model the rules that it lacks, without a hold. It asks once for a triggered one that does not fit.
func (s *step) send(lead string, needs []Need) {
	needs = distinct(filter(needs, func(need Need) bool { return s.context.status(need.Rule) < arriving }))
	mayAsk := func(need Need) bool { return need.Trigger.Kind != Likely && !s.wasNoticed(need) }
	quotes, rest := pack(needs, s.room()-jstext.Chars(lead+askLines(filter(needs, mayAsk))))
	rest = filter(rest, mayAsk)
	if len(quotes)+len(rest) > 0 {
		s.markNoticed(rest)
		s.markSent(quotes)
		s.tellModel(withQuotes(lead+askLines(rest), quotes))
	}
}

func filter(needs []Need, keep func(Need) bool) []Need {
	kept, _ := partition(needs, keep)
	return kept
}

func partition(needs []Need, test func(Need) bool) (passed, failed []Need) {
	for _, need := range needs {
		if test(need) {
			passed = append(passed, need)
		} else {
			failed = append(failed, need)
		}
	}
	return passed, failed
}

func ofKind(needs []Need, kind TriggerKind) []Need {
	return filter(needs, func(need Need) bool { return need.Trigger.Kind == kind })
}

// distinct keeps the first need for each rule and its copies.
func distinct(needs []Need) []Need {
	listed := map[fsys.Version]bool{}
	return slices.DeleteFunc(slices.Clone(needs), func(need Need) bool {
		path := fsys.VersionOfText(need.Rule.Path)
		repeated := listed[path] || listed[need.Rule.Copy]
		listed[path] = true
		listed[cmp.Or(need.Rule.Copy, path)] = true
		return repeated
	})
}
