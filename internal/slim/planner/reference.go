package planner

import (
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim"
)

// A reference holds few orders, and is worth a rule from some size on: tables and samples sooner than prose.
const (
	minListing = 200 // tokens
	minProse   = 800
)

func (u unit) hasFewOrders() bool { return u.share(hasOrders) <= 0.35 }

// isPlainReference reports whether a unit is looked up though it names code: by its title, or as a tree of files.
func (u unit) isPlainReference(title string) bool {
	isTree := func(block *node) bool { return strings.Count(u.doc.Slice(block.Range), "├") > 5 }
	return u.tokens >= minListing && u.hasFewOrders() && (phrase.ReferenceTitle.In(title) || u.share(isTree) > 0.7)
}

// isReference reports whether a unit has few orders, and is mostly tables, samples and links, or long. Only in English
// is a bare imperative seen as an order, so other prose stays.
func (u unit) isReference() bool {
	listed := u.share(func(block *node) bool {
		hasSample := len(markdown.Within(u.doc.Fences, block.Range)) > 0
		isList := block.kind == slim.Item || block.kind == slim.Lead && len(markdown.Within(u.doc.Lists, block.Range)) > 0
		return hasSample || block.kind == slim.Row || isList && len(block.clues.Paths) > 0
	})
	const tokensPerArticle = 100
	isEnglish := strings.Count(u.text(), " the ")*tokensPerArticle > u.tokens
	return u.hasFewOrders() && (u.tokens >= minListing && listed >= 0.6 || u.tokens >= minProse && isEnglish)
}

func (u unit) asReference() place {
	isRow := func(block *node) bool { return block.kind == slim.Row }
	if phrase.InventoryTitle.In(u.title()) && u.share(isRow) >= 0.4 && u.tokens >= minProse {
		return asRecord()
	}
	return place{
		kind:   onRequest,
		before: frequent(u.clues(), 2),
		why:    "it is a reference, and gives no order",
		doubt:  "Is this needed only when its topic comes up?",
	}
}

// isBroadReference reports whether a unit only describes, and so much of the code that most tasks would load it.
// A sample of code may be an order without the words.
func (p *planner) isBroadReference(u unit, at place) bool {
	const often = 0.45
	return at.kind == withFiles && !at.isSubject && !u.isRule && !u.node.isEntry() && p.chance(at) > often &&
		u.ordering() <= maxOrdering && u.isReference() && len(u.clues().Languages) == 0
}

func (u unit) holdsRecord() bool { return len(markdown.Within(u.records, u.node.Range)) > 0 }

func (u unit) isRecord() bool {
	record, ok := markdown.At(u.records, u.node.Start)
	// Where a section has subsections beside its record, its own blocks go.
	return ok && record.End >= u.node.End && (u.node.isSection() || !hasOrders(u.blocks[0]))
}

func asRecord() place { return place{kind: inDocument, why: "it is a record, to be searched"} }
