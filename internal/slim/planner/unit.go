package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim/evidence"
)

// unit is the blocks at or beneath a node that are still to be placed.
type unit struct {
	*file
	node   *node
	blocks []*node
	tokens int
}

func (f *file) unitAt(n *node) unit {
	u := unit{file: f, node: n, blocks: n.blocks()}
	return u.only(func(block *node) bool { return !block.moved && block.stays != staysGenerated })
}

func (u unit) only(keep func(block *node) bool) unit {
	kept := unit{file: u.file, node: u.node}
	for _, block := range u.blocks {
		if keep(block) {
			kept.blocks = append(kept.blocks, block)
			kept.tokens += block.tokens
		}
	}
	return kept
}

func (u unit) title() string { return u.titleOf(u.node) }

func (u unit) text() string { return u.doc.Slice(u.node.Range) }

// share returns the part of a unit's tokens that lies in blocks of some kind.
func (u unit) share(counts func(block *node) bool) float64 {
	return float64(u.only(counts).tokens) / float64(max(u.tokens, 1))
}

// clues returns those of the blocks, and of the heads between them and the unit's node.
func (u unit) clues() evidence.Clues {
	var clues evidence.Clues
	seen := map[*node]bool{u.node.parent: true}
	for _, block := range u.blocks {
		clues.Add(block.clues)
		for above := block.parent; !seen[above]; above = above.parent {
			seen[above] = true
			clues.Add(u.doc.Read(above.head))
		}
	}
	return clues
}

// topic returns the section of a main file that a unit lies in, or the root of any other file.
func (u unit) topic() *node {
	n := u.node
	for n.parent != nil && (!u.isMain || !u.isTop(n.parent)) {
		n = n.parent
	}
	return n
}

func (u unit) isWholeFile() bool { return !u.isMain && len(u.blocks) == len(u.allBlocks) }

// needsOnlyHeader reports whether a unit is a whole rule that can stay where it is. What it imports would not wait.
func (u unit) needsOnlyHeader() bool {
	return u.isRule && !u.isScoped && u.isWholeFile() &&
		!slices.ContainsFunc(u.File.Imports, func(by rules.Import) bool { return strings.HasSuffix(by.Target, ".md") })
}

func (u unit) stay(why string) {
	for _, block := range u.blocks {
		block.stays = why
	}
}
