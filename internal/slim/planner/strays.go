package planner

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/slim/evidence"
)

// onStrayNames returns the trigger that brings a group's orders to wherever their names are written, if it needs one.
// No scope foresees every file that an order holds for, but the deed often shows itself by a name.
func (p *planner) onStrayNames(g *group, areas []evidence.Area) []string {
	var names []string
	for _, member := range g.pieces {
		for _, block := range member.only(hasOrders).blocks {
			names = union(names, evidence.Routes(member.doc, block.Range))
			for _, name := range p.namesInCode(member.doc, block) {
				isBanned := slices.ContainsFunc(block.orders, func(o order) bool {
					return o.forbids && slices.Contains(o.names, name)
				})
				if !p.repository.Strays(name, areas, isBanned) {
					continue
				}
				if strings.HasSuffix(name, "_") || strings.HasSuffix(name, "-") {
					name += "*" // It is the start of a family of names.
				}
				names = union(names, []string{name})
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{trigger.OnNames + strings.Join(names, ", ") + ")"}
}

// namesInCode returns the names that a block sets off as code, but for files. Those in its prose may be brands.
func (p *planner) namesInCode(doc *markdown.Document, block *node) []string {
	var names []string
	for _, span := range markdown.Within(doc.CodeSpans, block.Range) {
		if len(p.repository.Locate(span.Code)) == 0 {
			names = append(names, evidence.Read(doc, span.Range).Names...)
		}
	}
	return names
}

// properNames returns the rare words for a brand or an abbreviation in a group's bans, or above its orders.
// A prompt that asks for the deed is likely to have them.
func (p *planner) properNames(g *group) []string {
	const (
		rare = 15 // uses in all of the instructions
		most = 4
	)
	if p.chance(g.place) >= narrow {
		return nil
	}
	var names []string
	for _, member := range g.pieces {
		for _, block := range member.blocks {
			for _, o := range block.orders {
				if o.forbids {
					_, rest, _ := strings.Cut(withoutCode(member.doc, o.Range), " ") // A sentence opens with a capital.
					names = union(names, capitalized(rest, member.doc.Text))
				}
			}
			if title := block.section().title; hasOrders(block) && title != strings.ToUpper(title) {
				abbreviations := slices.DeleteFunc(strings.Fields(title), func(w string) bool { return w != strings.ToUpper(w) })
				names = union(names, capitalized(strings.Join(abbreviations, " "), member.doc.Text))
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.uses(name) < 2 || p.uses(name) > rare })
	return names[:min(len(names), most)]
}

// capitalized returns the proper names among some words, in lower case. The whole text never spells them so.
func capitalized(words, text string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower := strings.ToLower(word)
		// A longer word in capitals is shouted.
		isAbbreviation := word == strings.ToUpper(word) && len(word) <= len("HTTP")
		isName := lower != word && len(word) > len("an") && (isAbbreviation || strings.HasSuffix(word, lower[1:]))
		if isName && !isOrder(lower) && !phrase.Shouted.Has(lower) && !strings.Contains(text, " "+lower+" ") {
			found = append(found, lower)
		}
	}
	return found
}
