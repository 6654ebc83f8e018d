package planner

import (
	"cmp"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// order is a sentence that says what must or must never be done.
type order struct {
	markdown.Range
	evidence.Clues
	prose         string // its text, with a backtick in the place of each code span
	isConduct     bool   // it is about the conversation, or about every task
	isForNewFiles bool
	isGeneral     bool // it names nothing in the code
	forbids       bool
	// forbidden are the calls that it forbids, or that must wait for it.
	// A call that it asks for announces nothing: left out, it is never made.
	forbidden []string
	// barred are those of them that it shows as commands.
	barred []string
	// occasions are the calls of the deeds that it speaks of, such as a commit.
	occasions []string
}

func (o order) isDueAtCommit() bool {
	return slices.Contains(o.forbidden, commitCall) || slices.Contains(o.occasions, commitCall)
}

func hasOrders(block *node) bool { return len(block.orders) > 0 }

func hasBans(block *node) bool {
	return slices.ContainsFunc(block.orders, func(o order) bool { return o.forbids })
}

func isForNewFiles(block *node) bool {
	return slices.ContainsFunc(block.orders, func(o order) bool { return o.isForNewFiles })
}

// speaksOfDeed reports whether a section has a deed or a command of its own, and is not on conduct.
// A recurring heading, or a part of one topic, goes by the one above it.
func (f *file) speaksOfDeed(section *node) bool {
	if section.parent != nil && (f.titles[section.title] > 1 || section.parent.isOneTopic) {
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

// ordersIn finds the orders in a range. With all, every sentence is one, and so is each in one of the entries.
func ordersIn(doc *evidence.Text, within markdown.Range, all bool, entries ...orderedEntry) []order {
	var orders []order
	previous := -1
	for _, sentence := range sentences(doc, within) {
		entry, isInEntry := markdown.At(entries, sentence.Start)
		lead := ""
		if entry.isBan && previous < entry.Start {
			lead = "never "
		}
		previous = sentence.Start
		prose := withoutCode(doc, sentence)
		words := lead + strings.ToLower(prose)
		if start, end := phrase.Recalling.Find(words); start >= 0 {
			words = words[:start] + words[end:]
		}
		if !all && !isInEntry && !isOrder(words) {
			continue
		}
		o := order{Range: sentence, Clues: doc.Read(sentence), prose: prose, forbids: phrase.Forbidding.InLower(words)}
		o.isGeneral = len(o.Names) == 0 && len(o.Paths) == 0
		o.isForNewFiles = opensWith(words, phrase.ToCome) || phrase.AnyNew.InLower(words)
		o.barred = union(o.barredCalls(doc, words), refusedPrograms(lead+doc.Slice(sentence)))
		o.forbidden = union(o.forbiddenCalls(words), evidence.Call(codeAfter("before", doc, sentence)))
		o.occasions = o.occasionCalls(doc, words)
		o.isConduct = o.isUnannounced(words)
		orders = append(orders, o)
	}
	return orders
}

// isUnannounced reports whether an order falls due with no file or call to announce it.
func (o order) isUnannounced(words string) bool {
	// Beside a name from the code, words about the conversation are about the code.
	isPlain := len(o.Names) == 0
	isConduct := isPlain && (phrase.Conduct+","+phrase.Approving).InLower(words) ||
		o.isGeneral && phrase.EveryTask.InLower(words)
	// No scope holds all that is outside a folder.
	isOutside := o.forbids && isPlain && !o.isGeneral && strings.Contains(words, "outside `") ||
		phrase.AtRoot.InLower(words) && phrase.Creating.InLower(afterProhibitions(words))
	// The deed is then the plain call, which any task makes.
	asksForWrapper := !o.forbids && slices.ContainsFunc(o.Commands, evidence.Command.IsWrapped)
	// No file announces a run, and it does not show the command.
	bansRun := o.forbids && o.isGeneral && len(o.forbidden) == 0 && len(o.Commands) == 0 &&
		(phrase.WhileRunning.InLower(words) || phrase.Starting.InLower(afterProhibitions(words)))
	return isConduct || isOutside || asksForWrapper || bansRun || phrase.Unasked.InLower(words)
}

func isOrder(words string) bool {
	const (
		anywhere = phrase.Forbidding + "," + phrase.Obliging + "," + phrase.Unasked + "," + phrase.Beforehand +
			"," + phrase.Approving
		atStart = phrase.ToCome + "," + phrase.Imperative
	)
	return anywhere.InLower(words) || opensWith(words, atStart) || endsInImperative(words) || warnsOfError(words)
}

// warnsOfError reports whether a sentence has the code of a compiler's error, such as TS6142, and so is on a pitfall.
func warnsOfError(words string) bool {
	const digits = "0123456789"
	return strings.ContainsAny(words, digits) && slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		word = strings.Trim(word, "()[]*.,:")
		compiler := strings.TrimRight(word, digits)
		return len(word)-len(compiler) == len("6142") && phrase.Among(compiler, "ts cs e lnk")
	})
}

// endsInImperative reports whether a sentence describes first and then orders, as in "It has the shapes; add yours".
func endsInImperative(words string) bool {
	for _, mark := range []string{" — ", " – ", " -- ", "; ", ":** ", ": ", "| "} {
		for _, clause := range strings.Split(words, mark)[1:] {
			if opensWith(clause, phrase.PlainImperative) {
				return true
			}
		}
	}
	return false
}

func opensWith(sentence string, words phrase.List) bool {
	sentence = strings.TrimLeft(sentence, " \t#-*_>|.)0123456789")
	end := words.Opening(sentence)
	return end >= 0 && !strings.HasPrefix(sentence[end:], "-")
}

func withoutCode(doc *evidence.Text, within markdown.Range) string {
	var text strings.Builder
	at := within.Start
	for _, span := range markdown.Within(doc.CodeSpans, within) {
		text.WriteString(doc.Text[at:span.Start] + "`")
		at = min(span.End, within.End)
	}
	return text.String() + doc.Text[at:within.End]
}

// sentences returns those of a range's prose, and the lines of the fences that hold prose or show what not to write.
func sentences(doc *evidence.Text, within markdown.Range) []markdown.Range {
	var found []markdown.Range
	// A piece that touches a tag is only a part of its passage.
	first, _ := markdown.At(doc.Passages, within.Start)
	passages := markdown.Range{Start: cmp.Or(first, within).Start, End: within.End}
	for _, passage := range markdown.Within(doc.Passages, passages) {
		passage.Start = max(passage.Start, within.Start)
		passage.End = min(passage.End, within.End)
		found = slices.AppendSeq(found, doc.Sentences(passage))
	}
	for _, fence := range markdown.Within(doc.Fences, within) {
		if phrase.List(",text,txt").Has(fence.Language) || phrase.BadSample.In(doc.Slice(fence.Content)) {
			found = slices.AppendSeq(found, doc.Lines(fence.Content))
		}
	}
	return found
}

// union returns the items of both lists, each once.
func union(list, more []string) []string { return slim.AppendNew(slices.Clip(list), more...) }
