package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

const (
	commitCall = "Bash(git commit *)"
	pushCall   = "Bash(git push *)"
	prCall     = "Bash(gh pr *)"
)

// callsOfDeeds returns the calls that announce the deeds that a text speaks of.
func callsOfDeeds(text string) []string {
	branching := []string{"Bash(git checkout *)", "Bash(git switch *)", commitCall, pushCall}
	deeds := []struct {
		words phrase.List
		calls []string
	}{
		{words: phrase.Committing, calls: []string{commitCall}},
		{words: phrase.Pushing, calls: []string{pushCall}},
		{words: phrase.Proposing, calls: []string{prCall, pushCall}},
		{words: phrase.Merging, calls: []string{"Bash(git merge *)", prCall}},
		{words: phrase.Branching, calls: branching},
		{words: "git", calls: append([]string{"Bash(git add *)"}, branching...)},
		{words: phrase.Releasing, calls: []string{"Bash(git tag *)", "Bash(gh release *)"}},
		{words: phrase.Filing, calls: []string{"Bash(gh issue *)"}},
		{words: phrase.Subagent, calls: []string{"Agent"}},
	}
	var calls []string
	for _, deed := range deeds {
		if deed.words.In(text) {
			calls = union(calls, deed.calls)
		}
	}
	return calls
}

// order is a sentence that says what must or must never be done.
type order struct {
	markdown.Range
	isConduct     bool // it is about the conversation, or about every task
	isForNewFiles bool
	isGeneral     bool // it names nothing in the code
	// forbidden are the calls that it forbids, or that must wait for it.
	// A call that it asks for announces nothing: left out, it is never made.
	forbidden []string
	// occasions are the calls of the deeds that it speaks of, such as a commit.
	occasions []string
	paths     []string
}

func (o order) forbidsCommit() bool { return slices.Contains(o.forbidden, commitCall) }

// callsOfRareDeeds returns the calls of the deeds in a sentence that few tasks do, so that a trigger costs little.
func callsOfRareDeeds(words string, clues evidence.Clues) []string {
	if len(clues.Names) > 1 && !phrase.List("no merg*,merge to main,merge into main").In(words) {
		return nil // Code is merged and released too.
	}
	return slices.DeleteFunc(callsOfDeeds(words), func(call string) bool {
		return strings.HasPrefix(call, "Bash(git ") && call != "Bash(git merge *)" || call == "Bash(gh release *)"
	})
}

// speaksOfDeed reports whether a section has a deed or a command of its own, and is not on conduct.
// A recurring heading goes by the one above it.
func (f *file) speaksOfDeed(section *node) bool {
	if f.titles[section.title] > 1 {
		section = section.parent
	}
	if f.isTop(section) || len(callsOfDeeds(section.title)) > 0 {
		return true
	}
	u := f.unitAt(section)
	isConduct := func(block *node) bool {
		return slices.ContainsFunc(block.orders, func(o order) bool { return o.isConduct })
	}
	return u.share(isConduct) == 0 && (len(callsOfDeeds(f.doc.Slice(section.Range))) > 0 || len(u.clues().Commands) > 0)
}

// ordersIn finds the orders in a range. With all, every sentence is one.
func ordersIn(doc *markdown.Document, within markdown.Range, all bool) []order {
	var orders []order
	for _, sentence := range sentences(doc, within) {
		words := strings.ToLower(withoutCode(doc, sentence))
		if start, end := phrase.Recalling.Find(words); start >= 0 {
			words = words[:start] + words[end:]
		}
		forbids := phrase.Forbidding.In(words)
		isForNewFiles := opensWith(words, phrase.ToCome)
		if !all && !forbids && !isForNewFiles && !phrase.Obliging.In(words) && !opensWith(words, phrase.Imperative) {
			continue
		}
		clues := evidence.Read(doc, sentence)
		found := order{Range: sentence, paths: clues.Paths, isForNewFiles: isForNewFiles || phrase.AnyNew.In(words)}
		if forbids {
			found.forbidden = union(evidence.Triggers(clues), evidence.OwnCalls(doc, sentence))
		}
		if forbids && len(found.forbidden) == 0 {
			deeds := afterProhibitions(words)
			// Code is branched on and merged too.
			if len(clues.Names) == 0 || phrase.Committing.In(deeds) || phrase.Pushing.In(deeds) {
				found.forbidden = callsOfDeeds(deeds)
			}
		}
		// What is to be done before a push must be known then, whichever files were touched.
		if _, occasion, ok := strings.Cut(words, "before "); ok {
			occasion = occasion[:min(len(occasion), len("opening a pull request"))]
			if phrase.Pushing.In(occasion) || phrase.Proposing.In(occasion) {
				found.forbidden = union(found.forbidden, []string{pushCall})
			}
		}
		if forbids || opensWith(words, "no,before") {
			found.forbidden = union(found.forbidden, callsOfRareDeeds(words, clues))
		}
		// Beside a name from the code, such words are about the code.
		if len(clues.Names) == 0 {
			found.isGeneral = len(clues.Paths) == 0
			found.isConduct = phrase.Conduct.In(words) || found.isGeneral && phrase.EveryTask.In(words)
			found.occasions = callsOfDeeds(strings.ReplaceAll(words, "branch", "")) // Most deeds name a branch.
			if !phrase.AtCommit.In(words) {
				found.occasions = slices.DeleteFunc(found.occasions, func(call string) bool { return call == commitCall })
			}
		}
		orders = append(orders, found)
	}
	return orders
}

// leadsToOrders reports whether the head of a list or a table makes an order of each entry.
func leadsToOrders(doc *markdown.Document, parent *node) bool {
	if len(markdown.Within(doc.Tables, parent.head)) > 0 {
		return phrase.OrderColumn.In(doc.Slice(parent.head)) || leadsToOrders(doc, parent.parent)
	}
	orders := ordersIn(doc, parent.head, hasOrderLabel(doc, parent.head))
	return !parent.isSection() && len(orders) > 0 &&
		strings.TrimSpace(doc.Text[orders[len(orders)-1].End:parent.head.End]) == ""
}

// hasOrderLabel reports whether a text opens with a few words such as "Rules:" or "**Naming policy.**".
func hasOrderLabel(doc *markdown.Document, within markdown.Range) bool {
	const longest = 50
	text := strings.TrimLeft(doc.Slice(within), "-*> ")
	end := strings.IndexAny(text, ":*\n")
	return end >= 0 && end <= longest && text[end] != '\n' && phrase.OrderTitle.In(text[:end])
}

// afterProhibitions returns the words that follow "never" and its like, which are the deeds.
func afterProhibitions(sentence string) string {
	var deeds []string
	for {
		_, end := phrase.Forbidding.Find(sentence)
		if end < 0 {
			break
		}
		sentence = sentence[end:]
		next, _, _ := strings.Cut(strings.TrimSpace(sentence), " ")
		deeds = append(deeds, next)
	}
	return strings.Join(deeds, " ")
}

func opensWith(sentence string, words phrase.List) bool {
	sentence = strings.TrimLeft(sentence, " \t#-*_>|.)0123456789")
	start, end := words.Find(sentence)
	return start == 0 && !strings.HasPrefix(sentence[end:], "-")
}

func withoutCode(doc *markdown.Document, within markdown.Range) string {
	var text strings.Builder
	at := within.Start
	for _, span := range markdown.Within(doc.CodeSpans, within) {
		text.WriteString(doc.Text[at:span.Start] + "`")
		at = min(span.End, within.End)
	}
	return text.String() + doc.Text[at:within.End]
}

// sentences returns those of a range's prose, and the lines of the fences that hold prose or show what not to write.
func sentences(doc *markdown.Document, within markdown.Range) []markdown.Range {
	var found []markdown.Range
	for _, passage := range markdown.Within(doc.Passages, within) {
		found = slices.AppendSeq(found, doc.Sentences(passage))
	}
	for _, fence := range markdown.Within(doc.Fences, within) {
		if phrase.List(",text,txt").Has(fence.Info) || phrase.List("❌,bad,wrong,never").In(doc.Slice(fence.Content)) {
			found = slices.AppendSeq(found, doc.Lines(fence.Content))
		}
	}
	return found
}

// union returns the items of both lists, each once.
func union(list, more []string) []string {
	all := slices.Clone(list)
	for _, item := range more {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
