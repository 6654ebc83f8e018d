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
	_, held := p.repository.MainLanguage(areas)
	isPartial := held < 0.9
	for _, member := range g.pieces {
		for _, block := range member.only(hasOrders).blocks {
			names = union(names, member.doc.Routes(block.Range))
			names = union(names, p.rare(member.brandsInBans(block)))
			if isPartial {
				names = union(names, p.bannedMembers(member.doc, block))
			}
			for _, name := range p.namesInCode(member.doc, block) {
				isIn := func(o order) bool { return slices.Contains(o.Names, name) }
				isBanned := slices.ContainsFunc(block.orders, func(o order) bool { return o.forbids && isIn(o) })
				if !p.repository.Strays(name, areas, slices.ContainsFunc(block.orders, isIn), isBanned) {
					continue
				}
				if strings.HasSuffix(name, "_") || strings.HasSuffix(name, "-") {
					name += "*" // It is the start of a family of names.
				}
				names = union(names, member.asWritten(block, name))
			}
		}
	}
	names = slices.DeleteFunc(names, hasFence)
	if len(names) == 0 {
		return nil
	}
	return []string{trigger.OnNames + strings.Join(names, ", ") + ")"}
}

// bannedMembers returns the names such as console.log and fs::write that a block bans. Each part may be any word, and
// yet together they show the deed.
func (p *planner) bannedMembers(doc *evidence.Text, block *node) []string {
	isName := func(part string) bool { return part != "" && !strings.ContainsFunc(part, isNoLetter) }
	var names []string
	for _, o := range block.orders {
		code, _, _ := strings.Cut(codeAfter(phrase.Forbidding, doc, o.Range), "(")
		owner, member, _ := strings.Cut(strings.Replace(code, "::", ".", 1), ".")
		if isName(owner) && isName(member) && len(p.repository.Locate("*."+member)) == 0 {
			names = append(names, code)
		}
	}
	return names
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// asWritten returns what to wait for in place of a name. A plain word may be in any text. So it counts with the word
// beside it, as in "export default" and "console.log", or if it fills a code span and the prose has no use for it.
func (f *file) asWritten(block *node, name string) []string {
	if strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) }) {
		return []string{name}
	}
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '.' }
	var written []string
	for _, span := range markdown.Within(f.doc.CodeSpans, block.Range) {
		code, _, _ := strings.Cut(span.Code, "(")
		words := strings.Fields(strings.ReplaceAll(code, ".", " "))
		isPair := len(words) == 2 && slices.Contains(words, name) && !strings.ContainsFunc(code, isOther)
		if isPair || strings.TrimSuffix(span.Code, "()") == name && !f.spellings()[strings.ToLower(name)] {
			written = union(written, []string{code})
		}
	}
	return written
}

// namesInCode returns the names that a block sets off as code, but for files. Those in its prose may be brands.
func (p *planner) namesInCode(doc *evidence.Text, block *node) []string {
	var names []string
	for _, span := range markdown.Within(doc.CodeSpans, block.Range) {
		if len(p.repository.Locate(span.Code)) == 0 {
			names = append(names, doc.Read(span.Range).Names...)
		}
	}
	return names
}

// brandsInBans returns the proper names that a block's bans put in quotes, in lower case, as files and keys have them.
func (f *file) brandsInBans(block *node) []string {
	var brands []string
	for _, o := range block.orders {
		parts := strings.Split(o.prose, `"`)
		for i := 1; o.forbids && i < len(parts)-1; i += 2 {
			if !strings.Contains(parts[i], " ") { // In a title any word has a capital.
				brands = append(brands, f.capitalized(parts[i])...)
			}
		}
	}
	return brands
}
