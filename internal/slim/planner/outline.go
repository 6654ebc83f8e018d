package planner

import (
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// node is a piece of a file with all that lies beneath it. One without children is a block, which moves whole.
type node struct {
	markdown.Range
	kind       slim.Kind
	head       markdown.Range // the piece itself, if it has children; it travels with each of them
	title      string         // of a section
	parent     *node
	children   []*node
	tokens     int  // of its blocks
	isOneTopic bool // its subsections are the steps of one procedure, or it is a frame

	// These describe a block.
	lower     string // its text in lower case
	agentTalk int    // how many of its words are about how an agent works
	clues     evidence.Clues
	orders    []order
	moved     bool
	stays     string // why it has not moved
}

// Sizes in bytes.
const (
	longStep   = 400  // Numbered items that are shorter on average are steps, which mean nothing apart.
	fewSteps   = 5000 // So are those of a list or a section that is shorter in all.
	shortTable = 800
	shortList  = 1500 // with its lead, which may say "both" or "all of these"
	longItem   = 2500 // A shorter item keeps the items that are nested in it.
	hugeItem   = 16000
)

// outline returns the tree of a file. It leaves out the pieces that never move.
func outline(source *slim.Source) *node {
	doc := source.Markdown
	root := &node{Range: markdown.Range{Start: doc.Preamble.Start, End: len(doc.Text)}, kind: slim.Heading}
	nodes := make([]*node, len(source.Pieces))
	frames := frames{source: source, around: map[*node]*node{}}
	for i, piece := range source.Pieces {
		n := &node{Range: piece.Range, kind: piece.Kind, parent: root}
		nodes[i] = n
		if piece.Kind == slim.Tag {
			frames.open(piece.Start)
		}
		if piece.Kind == slim.Imports || piece.Kind == slim.Map || piece.Kind == slim.Tag {
			continue
		}
		if piece.Kind == slim.Heading {
			n.title = titleAt(doc, piece.Start)
		}
		if piece.Next > i+1 {
			n.head = piece.Range
			n.End = source.Pieces[piece.Next-1].End
		}
		if piece.Parent >= 0 {
			n.parent = nodes[piece.Parent]
		}
		frames.adopt(n)
		n.parent.children = append(n.parent.children, n)
	}
	return root
}

// titleAt returns the heading above an offset, if there is one.
func titleAt(doc *markdown.Document, offset int) string {
	if section := doc.SectionAt(offset); section >= 0 {
		return doc.Sections[section].Title
	}
	return ""
}

// joinBlocks joins the pieces of a tree that belong together.
func joinBlocks(doc *evidence.Text, root *node) {
	laterSteps := map[int]bool{}
	for _, list := range doc.Lists {
		isProcedure := phrase.ProcedureTitle.In(titleAt(doc.Document, list.Start))
		if list.Ordered && list.Len() < hugeItem && (isProcedure || list.Len() < max(fewSteps, longStep*len(list.Items))) {
			for _, item := range list.Items[1:] {
				laterSteps[item.Start] = true
			}
		}
	}
	root.join(func(n *node) bool {
		fences := markdown.Within(doc.Fences, n.Range)
		return laterSteps[n.Start] || len(fences) > 0 && fences[0].Start == n.Start || isInShortTable(doc, n) ||
			isRemark(doc, n) || isAfterword(doc, n)
	})
	root.findSteps(doc)
}

// isRemark reports whether a paragraph opens with a label such as "Why:", and so is about the text before it.
func isRemark(doc *evidence.Text, n *node) bool {
	const longest = 24 // bytes
	label, _, isLabelled := strings.Cut(doc.Text[n.Start:min(n.Start+longest, n.End)], ":")
	return isLabelled && !n.isEntry() && !n.isSection() && phrase.Remark.Has(strings.Join(phrase.Words(label), " "))
}

// isAfterword reports whether a node is a short paragraph beneath a short table or fence, as a footnote is, or is
// indented beneath a list, and so was meant as a part of its last item.
func isAfterword(doc *evidence.Text, n *node) bool {
	above := doc.LineAt(max(len(strings.TrimRight(doc.Text[:n.Start], " \t\r\n"))-1, 0))
	block, _ := markdown.At(doc.Blocks, above.Start)
	text := doc.Slice(n.Range)
	switch {
	case block.Contains(n.Start) || strings.HasPrefix(strings.TrimSpace(doc.Slice(above)), "</"):
		return false
	case len(markdown.Within(doc.Lists, block.Range)) > 0:
		return text[0] == ' '
	}
	isData := len(markdown.Within(doc.Tables, block.Range))+len(markdown.Within(doc.Fences, block.Range)) > 0
	isShort := n.kind == slim.Block && n.Len() < longStep && block.Len() < longItem
	// With more words, the everyday commands would no longer be known for that.
	return isData && isShort && !strings.HasPrefix(text, "**") && countEveryday(doc.Read(block.Range).Commands) < 2
}

// isInShortTable reports whether a node is a row that would mislead apart from the others: it would look like all of
// its table. One with ticks and crosses may be longer.
func isInShortTable(doc *evidence.Text, n *node) bool {
	if n.kind != slim.Row || n.parent.Len() >= longItem {
		return false
	}
	table := doc.Text[n.parent.head.End:n.parent.End]
	return len(table) < shortTable || strings.Contains(table, "✅") && strings.Contains(table, "❌")
}

// join makes one block of a block and those that continue it, and of a lead with the little that it leads to.
func (n *node) join(continues func(*node) bool) {
	var children []*node
	for _, child := range n.children {
		child.join(continues)
		last := len(children) - 1
		if last >= 0 && children[last].canGrow() && child.isBlock() && continues(child) {
			children[last].absorb(child)
		} else {
			children = append(children, child)
		}
	}
	n.children = children
	isShortItem := n.kind == slim.Item && n.Len() < longItem
	isShortLead := n.kind == slim.Lead && (n.Len() < shortList || len(children) == 1 && children[0].isBlock())
	// Every place that gets a child gets a copy of the head, so beneath a long one only great size divides.
	hasLongHead := (n.kind == slim.Item || n.kind == slim.Lead) && n.head.Len() >= longStep && n.Len() < hugeItem
	if isShortItem || isShortLead || hasLongHead {
		n.children = nil
		n.head = markdown.Range{}
	}
}

// absorb makes one block of a node and the next one. A short table, whose rows are one block already, stays a table.
func (n *node) absorb(next *node) {
	switch {
	case n.kind == slim.TableHead && len(n.children) == 1:
		n.children[0].absorb(next)
	case n.kind != slim.Row:
		*n = node{Range: n.Range, parent: n.parent}
	}
	n.End = next.End
}

// canGrow reports whether a node may become one block with the next.
func (n *node) canGrow() bool { return n.isBlock() || n.Len() < longItem && !n.isSection() }

func (n *node) isBlock() bool { return len(n.children) == 0 }

func (n *node) isSection() bool { return n.kind == slim.Heading }

func (n *node) isEntry() bool { return n.kind == slim.Item || n.kind == slim.Row }

// blocks returns the blocks at or beneath a node, in the order of the text.
func (n *node) blocks() []*node {
	if n.isBlock() {
		return []*node{n}
	}
	var all []*node
	for _, child := range n.children {
		all = append(all, child.blocks()...)
	}
	return all
}

// section returns the section that a node is or lies in, or else the root.
func (n *node) section() *node {
	for !n.isSection() {
		n = n.parent
	}
	return n
}

// opensSection reports whether a block is the first of its section.
func (n *node) opensSection() bool {
	return n.isSection() || n.parent.children[0] == n && n.parent.opensSection()
}
