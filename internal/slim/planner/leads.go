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

// What stands above a text bears on its orders in two ways. It makes an order of each entry in its list or table, and
// its own orders count towards the blocks that it introduces.

// orderedEntry is an item or a row that the text above it makes an order, however it is worded.
type orderedEntry struct {
	markdown.Range
	isBan bool // It goes on from a "never", as the items under "Never do" go.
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

// inheritOrders counts the orders in each head towards the blocks that it stands above.
func (f *file) inheritOrders(n *node) {
	isRuleTitle := !f.isTop(n) && phrase.OrderTitle.In(n.title)
	orders := ordersIn(f.doc, n.head, isRuleTitle)
	beneath := n.blocks()
	// "Before committing:" and "Ask first:" say when each entry is due.
	saysWhen := n.kind == slim.Lead && len(orders) > 0 &&
		(orders[len(orders)-1].isDueAtCommit() || orders[len(orders)-1].isConduct) && leadsToOrders(f.doc, n)
	if !n.isSection() && !saysWhen || f.isTop(n) {
		beneath = beneath[:1]
	}
	for _, block := range beneath {
		// A record only lists what exists.
		if _, inRecord := markdown.At(f.records, block.Start); !inRecord || !isRuleTitle {
			block.orders = append(block.orders, orders...)
		}
	}
	inheritAnnouncement(n)
	for _, child := range n.children {
		f.inheritOrders(child)
	}
}

// inheritAnnouncement counts an order such as "When asked to, take these steps:" towards the subsections after it.
func inheritAnnouncement(n *node) {
	first := slices.IndexFunc(n.children, (*node).isSection)
	if first < 1 || !strings.HasSuffix(strings.TrimSpace(n.children[first-1].lower), ":") {
		return
	}
	lead := n.children[first-1]
	orders := slices.DeleteFunc(slices.Clone(lead.orders), func(o order) bool {
		return !o.isConduct || !lead.Contains(o.Start)
	})
	for _, section := range n.children[first:] {
		for _, block := range section.blocks() {
			block.orders = append(block.orders, orders...)
		}
	}
}
