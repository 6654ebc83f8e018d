package planner

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// order is a sentence that says what must or must never be done.
type order struct {
	markdown.Range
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
	paths     []string
	names     []string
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

// orderedEntry is an item or a row that the text above it makes an order, however it is worded.
type orderedEntry struct {
	markdown.Range
	isBan bool // It goes on from a "never", as the items under "Never do" go.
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
		clues := doc.Read(sentence)
		// Beside a name from the code, words about the conversation are about the code.
		isPlain := len(clues.Names) == 0
		isGeneral := isPlain && len(clues.Paths) == 0
		isConduct := isPlain && (phrase.Conduct+","+phrase.Approving).InLower(words) ||
			isGeneral && phrase.EveryTask.InLower(words)
		forbids := phrase.Forbidding.InLower(words)
		// No scope holds all that is outside a folder.
		isOutside := forbids && isPlain && !isGeneral && strings.Contains(words, "outside `") ||
			phrase.AtRoot.InLower(words) && phrase.Creating.InLower(afterProhibitions(words))
		// The deed is then the plain call, which any task makes.
		asksForWrapper := !forbids && slices.ContainsFunc(clues.Commands, evidence.Command.IsWrapped)
		barred := union(barredCalls(doc, sentence, words, clues), refusedPrograms(lead+doc.Slice(sentence)))
		forbidden := union(forbiddenCalls(barred, words, clues), evidence.Call(codeAfter("before", doc, sentence)))
		// No file announces a run, and it does not show the command.
		bansRun := forbids && isGeneral && len(forbidden) == 0 && len(clues.Commands) == 0 &&
			(phrase.WhileRunning.InLower(words) || phrase.Starting.InLower(afterProhibitions(words)))
		orders = append(orders, order{
			Range:         sentence,
			prose:         prose,
			isConduct:     isConduct || isOutside || asksForWrapper || bansRun || phrase.Unasked.InLower(words),
			isForNewFiles: opensWith(words, phrase.ToCome) || phrase.AnyNew.InLower(words),
			isGeneral:     isGeneral,
			forbids:       forbids,
			forbidden:     forbidden,
			barred:        barred,
			occasions:     occasionsOf(words, clues),
			paths:         clues.Paths,
			names:         clues.Names,
		})
	}
	return orders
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

// orderedEntries finds those at or beneath a node. It must see the tree before any entries are joined.
func orderedEntries(doc *evidence.Text, n *node) []orderedEntry {
	head := n.title
	if n.kind == slim.Lead {
		head = doc.Slice(n.head)
	}
	isBan := phrase.BanTitle.Has(strings.Join(phrase.Words(head), " "))
	givesOrders := sync.OnceValue(func() bool {
		return isBan || leadsToOrders(doc, n) || phrase.Forbidding.In(n.section().title)
	})
	var entries []orderedEntry
	for _, child := range n.children {
		if child.isEntry() && givesOrders() {
			own := cmp.Or(child.head, child.Range)
			entries = append(entries, orderedEntry{Range: own, isBan: isBan && child.kind == slim.Item})
		}
		entries = append(entries, orderedEntries(doc, child)...)
	}
	return entries
}

// leadsToOrders reports whether the head of a list or a table makes an order of each entry.
func leadsToOrders(doc *evidence.Text, parent *node) bool {
	if len(markdown.Within(doc.Tables, parent.head)) > 0 {
		return (phrase.OrderColumn + "," + phrase.Forbidding).In(doc.Slice(parent.head)) || leadsToOrders(doc, parent.parent)
	}
	if parent.isSection() {
		return false
	}
	orders := ordersIn(doc, parent.head, hasOrderLabel(doc, parent.head))
	return len(orders) > 0 && strings.TrimSpace(doc.Text[orders[len(orders)-1].End:parent.head.End]) == ""
}

// hasOrderLabel reports whether a text opens with a few words such as "Rules:" or "**Naming policy.**".
func hasOrderLabel(doc *evidence.Text, within markdown.Range) bool {
	const longest = 50
	text := strings.TrimLeft(doc.Slice(within), "-*> ")
	end := strings.IndexAny(text, ":*\n")
	return end >= 0 && end <= longest && text[end] != '\n' && phrase.OrderTitle.In(text[:end])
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
	for _, passage := range markdown.Within(doc.Passages, within) {
		found = slices.AppendSeq(found, doc.Sentences(passage))
	}
	for _, fence := range markdown.Within(doc.Fences, within) {
		if phrase.List(",text,txt").Has(fence.Info) || phrase.BadSample.In(doc.Slice(fence.Content)) {
			found = slices.AppendSeq(found, doc.Lines(fence.Content))
		}
	}
	return found
}

// union returns the items of both lists, each once.
func union(list, more []string) []string { return slim.AppendNew(slices.Clip(list), more...) }
