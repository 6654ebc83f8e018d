package planner

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// keywords returns the short topics, or the one word of the first that the rest of the instructions seldom use.
func (p *planner) keywords(topics []string) []string {
	const (
		maxWords = 3
		seldom   = 5
	)
	isTelling := func(word string) bool { return !phrase.Filler.Has(word) && !phrase.Vague.Has(word) }
	var keywords []string
	for _, word := range phrase.Words(topics[0]) {
		if len(word) > len("the") && p.uses(word) <= seldom && isTelling(word) {
			keywords = union(keywords, []string{word})
		}
	}
	if len(keywords) > 1 || slices.ContainsFunc(keywords, phrase.Commonplace.Has) {
		keywords = nil // Together they are the topic, and apart they are any word.
	}
	for i, topic := range topics[:min(len(topics), maxWords)] {
		words := phrase.Words(topic)
		isFound := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(keywords, word) })
		isShortTopic := len(words) > 1 && len(words) <= maxWords && slices.ContainsFunc(words, isTelling)
		if !isFound && len(words) > 0 && (i == 0 || isShortTopic) {
			keywords = append(keywords, strings.TrimRight(strings.ToLower(topic), ":/"))
		}
	}
	return slices.DeleteFunc(keywords, isInAnyPrompt)
}

// uses returns how often a word in lower case occurs in the instructions.
func (p *planner) uses(word string) int {
	count := 0
	for _, f := range p.files {
		count += f.uses[word]
	}
	return count
}

// properNames returns the rare words for a brand or an abbreviation in a group's bans, or at the head of its orders.
// A prompt that asks for the deed is likely to have them.
func (p *planner) properNames(g *group) []string {
	const most = 12
	isNarrow := p.chance(g.place) < narrow
	var names []string
	for _, member := range g.pieces {
		for _, block := range member.only(hasOrders).blocks {
			for _, o := range block.orders {
				if o.forbids && isNarrow && !member.isTitle(o) {
					names = union(names, p.rare(member.capitalized(withoutOpenings(o.prose))))
				}
			}
			if head := member.headOf(block); head != strings.ToUpper(head) {
				abbreviations := slices.DeleteFunc(strings.Fields(head), func(w string) bool { return w != strings.ToUpper(w) })
				names = union(names, member.capitalized(strings.Join(abbreviations, " ")))
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.uses(name) > manyUses })
	return names[:min(len(names), most)]
}

// withoutOpenings drops the first word of a sentence, or of each cell in a row but its head. It has a capital anyway.
func withoutOpenings(sentence string) string {
	cells := strings.Split(sentence, "|")
	for i, cell := range cells {
		if i != 1 {
			_, cells[i], _ = strings.Cut(strings.TrimLeftFunc(cell, isNoLetter), " ")
		}
	}
	return strings.Join(cells, " ")
}

// isTitle reports whether an order is a heading or a line of a sample, where any word may have a capital.
func (f *file) isTitle(o order) bool {
	section := f.doc.SectionAt(o.Start)
	return f.doc.InCodeBlock(o.Start) || section >= 0 && o.Start < f.doc.Sections[section].BodyStart
}

// headOf returns the heading above a block, and the first words of a row.
func (f *file) headOf(block *node) string {
	const longest = 120 // bytes
	head := block.section().title
	if block.kind == slim.Row {
		cell, _, _ := strings.Cut(strings.TrimLeft(withoutCode(f.doc, block.Range), "| "), "|")
		head += " " + cell[:min(len(cell), longest)]
	}
	return head
}

// folderNames returns the words in the headings above a group's orders that name a folder of its scope. A task on that
// folder may begin with a command, and touch no file.
func (p *planner) folderNames(g *group) []string {
	if p.chance(g.place) >= narrow {
		return nil
	}
	var names []string
	for _, member := range g.pieces {
		for _, block := range member.only(hasOrders).blocks {
			for _, area := range member.areas {
				name := path.Base(area.Folder)
				if slices.Contains(phrase.Words(block.section().title), name) && !area.IsTests() && !isInAnyPrompt(name) {
					names = union(names, []string{name})
				}
			}
		}
	}
	return names
}

// isInAnyPrompt reports whether a word, or the name of a folder, is in many a prompt that is not about it.
func isInAnyPrompt(name string) bool {
	return phrase.Among(name, evidence.PlainFolders+" web config server client core") || phrase.Commonplace.Has(name)
}

// manyUses is how often the instructions may use a word that is to stand for one topic.
const manyUses = 15

// rare returns those of some words that the instructions use seldom, but not just once, as they might any word.
func (p *planner) rare(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return p.uses(word) < 2 || p.uses(word) > manyUses })
}

// capitalized returns the proper names among some words, in lower case. The whole text never spells them so.
func (f *file) capitalized(words string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(words, isNoLetter) {
		lower := strings.ToLower(word)
		// A longer word in capitals is shouted.
		isAbbreviation := word == strings.ToUpper(word) && len(word) <= len("HTTP")
		isName := lower != word && (isAbbreviation || strings.HasSuffix(word, lower[1:]))
		if !isName || utf8.RuneCountInString(word) <= len("an") {
			continue
		}
		isCommon := isOrder(lower) || phrase.Shouted.Has(lower) || phrase.Everyday.Has(lower)
		if !isCommon && !f.spellings()[lower] {
			found = append(found, lower)
		}
	}
	return found
}
