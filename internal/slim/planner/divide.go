package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// Sizes in tokens.
const (
	wholeSection = 1000 // Up to here a section has one place.
	wholeSteps   = 4000 // And up to here one that is on one topic, as a series of steps is.
	minOwnPlace  = 120  // A shorter passage shows too little to leave the text around it.
)

// piece is a unit with its place.
type piece struct {
	unit
	place
	tasks evidence.Tasks // that load it
}

func (p *planner) pieceAt(u unit, at place) piece {
	return piece{unit: u, place: at, tasks: p.loading(at)}
}

// divide returns the largest pieces of a unit that have one place. The text around the unit belongs at outer.
func (p *planner) divide(u unit, outer place) []piece {
	if u.tokens == 0 {
		return nil
	}
	if at := p.repaired(u); at.kind != nowhere {
		u.stay(staysSmall)
		return []piece{p.pieceAt(u, at)}
	}
	if why := p.mustStay(u); why != "" {
		u.stay(why)
		return nil
	}
	at := p.placeOf(u, outer)
	if p.isWhole(u, at) {
		return p.settle(u, at)
	}
	pieces := p.divideChildren(u, at)
	if u.isTop(u.node) || u.tokens > wholeSteps {
		return pieces
	}
	return p.rejoin(u, pieces)
}

// divideChildren works on every core in a long rule. The parts of a main file take turns, since they share the room
// for everyday commands.
func (p *planner) divideChildren(u unit, at place) []piece {
	children := u.node.children
	pieces := make([][]piece, len(children))
	work := func(i int) { pieces[i] = p.divide(u.unitAt(children[i]), at) }
	if u.tokens > p.maxRule && !u.isMain {
		parallel.Times(len(children), work)
	} else {
		for i := range children {
			work(i)
		}
	}
	return slices.Concat(pieces...)
}

// repaired returns the place that a rule's header asks for in vain. A longer rule is divided once fix has scoped it.
func (p *planner) repaired(u unit) place {
	scope := u.meantScope
	if len(scope.Written) == 0 || u.node != u.root || !u.needsOnlyHeader() || u.tokens > p.maxRule ||
		!slices.ContainsFunc(u.BaseFiles, scope.Has) {
		return place{}
	}
	return place{kind: withFiles, patterns: scope.Written, why: "its header has this scope, but Claude Code reads none"}
}

// placeOf weighs what a unit says for itself against where the text around it belongs.
func (p *planner) placeOf(u unit, outer place) place {
	isSection := u.node.isSection()
	hasSubject := len(p.subject(u).areas) > 0
	switch {
	case u.isTop(u.node) && (u.isMain || u.isScoped):
		return place{}
	case u.isRecord():
		return asRecord()
	case u.isGlobal:
		return place{}
	case !isSection && u.tokens < minOwnPlace && (!hasSubject || u.tokens < minOwnPlace/2):
		return outer
	case outer.isSubject && !isSection && !hasSubject:
		return outer
	case outer.kind != nowhere && u.node.parent.kind == slim.Item && u.node.parent.head.Len() > longStep:
		return outer // Each place would get a copy of the item's own text.
	case outer.kind == withFiles && u.isRule && !u.isScoped && !hasSubject && (!isSection || !u.isOverlarge):
		return outer // The rule is on one topic, and is divided only for its size.
	case outer.kind != nowhere && u.node.parent.isOneTopic:
		return outer // It is divided only for its size.
	case outer.kind != nowhere && isSection && u.titles[u.node.title] > 1:
		return outer // A heading that recurs, such as "Example", means nothing apart from the one above it.
	}
	own := p.judge(u)
	// A short order often names what must not be used, and one in a list of rules names the case that led to it.
	// Neither says where it holds.
	isShort := u.tokens < 2*minOwnPlace && u.share(hasOrders) > 0
	isListed := !hasSubject && !isSection && phrase.OrderTitle.In(u.node.section().title)
	if own.kind == withFiles && outer.kind == withFiles && (isShort || isListed) {
		own.areas = evidence.Union(outer.areas, own.areas...)
	}
	if p.isBroadReference(u, own) {
		return u.asReference()
	}
	const seldom = 0.3
	switch {
	case outer.kind == beforeCalls && (!isSection || own.kind != withFiles):
		// Every task commits, so a section on another deed does not take that from the heading above it.
		if own.kind == beforeCalls && isSection && !phrase.Committing.In(u.text()) {
			outer.before = withoutCommit(outer.before)
		}
		return outer.with(place{before: own.before})
	case outer.kind == onRequest && u.hasFewOrders() && (own.kind != withFiles || p.chance(own) > seldom):
		return outer
	case own.kind == withFiles && isSection:
		return own.with(place{before: outer.before})
	case own.kind != nowhere:
		return own
	case outer.kind == withFiles && (!isSection || !u.isMain || u.showsCode()):
		return outer
	case u.isRule:
		// In a rule, a table is as binding as an order, unless its title says otherwise.
		if u.hasFewOrders() && phrase.ReferenceTitle.In(u.title()) {
			return u.asReference()
		}
	case !u.node.isBlock() && u.isReference():
		return u.asReference()
	}
	return place{}
}

// showsCode reports whether a unit has names, and sets some off as code. In prose alone they may be brands.
func (u unit) showsCode() bool {
	isCode := func(span markdown.CodeSpan) bool { return !strings.Contains(span.Code, " ") }
	return len(u.clues().Names) > 0 && (len(markdown.Within(u.doc.Fences, u.node.Range)) > 0 ||
		slices.ContainsFunc(markdown.Within(u.doc.CodeSpans, u.node.Range), isCode))
}

// isWhole reports whether a unit goes to its place undivided.
func (p *planner) isWhole(u unit, at place) bool {
	isLongEntry := func(block *node) bool { return block.isEntry() && block.tokens >= minOwnPlace }
	stays := func(block *node) bool { return u.opensOverview(block) || p.isEveryday(u.unitAt(block)) }
	switch {
	case u.node.isBlock() || at.kind == inDocument:
		return true
	case u.node.isOneTopic && u.tokens <= min(wholeSteps, p.maxRule):
		return true
	case at.kind == nowhere || u.tokens > p.maxRule:
		return false
	case u.isMain && slices.ContainsFunc(u.blocks, stays):
		return false
	case at.kind == onRequest && u.holdsRecord():
		return false
	case u.isTop(u.node):
		return u.isRule || len(at.patterns) > 0 || u.tokens < p.maxRule/2
	}
	return u.tokens <= wholeSection && (at.kind != withFiles || u.share(isLongEntry) < 0.5)
}

// settle returns the piece of a unit that can go to a place. The orders that cannot may have a place of their own.
func (p *planner) settle(u unit, at place) []piece {
	if at.kind == nowhere {
		u.stay(staysUnknown)
		u.only(hasOrders).stay(staysOrder)
		return nil
	}
	// Only a single block comes here over the budget, and so does its file. The heads above it need some room too.
	if at.kind != inDocument && u.tokens > p.maxRule && u.node.Len() > rules.CutAt200k*9/10 {
		u.stay(staysLarge)
		return nil
	}
	var pieces []piece
	for _, block := range u.blocks {
		if at.isLookedUp() && block != u.node && hasOrders(block) {
			pieces = append(pieces, p.divide(u.unitAt(block), place{})...)
		}
	}
	u.stay(staysOrder)
	safe := p.movable(u, at)
	at = p.confine(u, p.secure(safe, at))
	if safe.tokens > 0 && at.kind != nowhere {
		safe.stay(staysSmall)
		pieces = append(pieces, p.pieceAt(safe, at))
	}
	return pieces
}

// movable returns the blocks of a unit that may go to a place. The others stay, for the orders in them.
func (p *planner) movable(u unit, at place) unit {
	// Such an order would arrive too late, whatever triggers the place is given.
	isMissed := func(o order) bool { return o.isConduct || at.isLookedUp() || !u.isScoped && p.holdsElsewhere(o, at) }
	safe := u.only(func(block *node) bool { return !slices.ContainsFunc(block.orders, isMissed) })
	if at.kind == beforeCalls {
		return safe.only(func(block *node) bool { return !hasOrders(block) || u.speaksOfDeed(block.section()) })
	}
	// Every task commits, so one order on that would make all the rest load always.
	const leastSaving = 150 // tokens
	rest := safe.only(func(block *node) bool { return !slices.ContainsFunc(block.orders, order.isDueAtCommit) })
	if !u.isScoped && float64(rest.tokens)*(1-p.chance(at)) > leastSaving {
		return rest
	}
	return safe
}

// confine returns the place for text that leaves a scoped rule. It must lie in that scope, and load much less often.
func (p *planner) confine(u unit, at place) place {
	if !u.isScoped {
		return at
	}
	at.before = nil
	if at.kind == inDocument || at.kind == onRequest && u.isOverlarge {
		return at
	}
	covers := coverage(u.File, u.Base)
	at.areas = slices.DeleteFunc(slices.Clone(at.areas), func(area evidence.Area) bool {
		return !p.repository.IsMostly(area, covers)
	})
	if at.kind != withFiles || len(at.areas) == 0 || p.chance(at) >= p.repository.ChanceOf(covers)/2 {
		return place{}
	}
	return at
}
