package planner

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

// The reasons to stay.
const (
	staysOrder     = "orders that no file or call announces"
	staysUnknown   = "nothing ties it to files or calls"
	staysOverview  = "the overview"
	staysEveryday  = "the everyday commands"
	staysGlobal    = "rules that say that they are global"
	staysForPeople = "documents that people look for where they are"
	staysLarge     = "too long for one rule, with nothing to divide it by"
	staysBroken    = "rules whose header needs rulekeeper fix"
	staysSmall     = "too short to be worth a rule"
	staysLittle    = "too little in all to be worth another run"
	staysGenerated = "text that a generator owns"
)

// Sizes in tokens.
const (
	maxOverview  = 500  // at the top of a main file
	maxEveryday  = 700  // in all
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
		return slices.Concat(pieces...)
	}
	for i := range children {
		work(i)
	}
	return slices.Concat(pieces...)
}

// rejoin makes one piece of those of a unit that gain next to nothing by being apart. Else the paragraphs of one
// section would be scattered wherever a large scope takes several rules.
func (p *planner) rejoin(u unit, pieces []piece) []piece {
	const nextToNothing = 15 // tokens in the average task
	var joined []piece
	for _, next := range pieces {
		at := slices.IndexFunc(joined, func(other piece) bool {
			g := &group{place: other.place, pieces: []piece{other}, tokens: other.tokens, tasks: other.tasks}
			return next.kind == withFiles && p.joiningCost(g, next) < nextToNothing && p.fits(g, next)
		})
		if at < 0 {
			joined = append(joined, next)
			continue
		}
		first := joined[at]
		both := unit{file: u.file, node: u.node, blocks: slices.Concat(first.blocks, next.blocks)}
		both.tokens = first.tokens + next.tokens
		joined[at] = p.pieceAt(both, first.with(next.place))
	}
	return joined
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

// mustStay returns why every conversation needs a unit, if it does.
func (p *planner) mustStay(u unit) string {
	if u.node == u.root && u.isBroken {
		return staysBroken
	}
	if _, inRecord := markdown.At(u.records, u.node.Start); u.isGlobal && !inRecord && !u.holdsRecord() {
		return staysGlobal
	}
	if u.node.isSection() && !u.isScoped && u.tokens <= wholeSection && phrase.Everywhere.In(u.titleOf(u.node)) {
		return staysGlobal
	}
	if u.node == u.root && phrase.List("README.md,CONTRIBUTING.md").Has(path.Base(u.name)) {
		return staysForPeople
	}
	if !u.isMain || u.isScoped || u.isTop(u.node) {
		return ""
	}
	limit := maxOverview
	if phrase.OverviewTitle.In(u.node.title) {
		limit *= 2
	}
	const bytesPerToken = 10 // at most, so that a late section needs no count
	above := markdown.Range{Start: u.root.Start, End: u.node.End}
	if u.isTop(u.node.parent) && above.Len() < limit*bytesPerToken && u.Cost(above) <= limit &&
		len(p.subject(u).areas) == 0 {
		return staysOverview
	}
	if p.isEveryday(u) {
		p.everyday += u.tokens
		return staysEveryday
	}
	return ""
}

// isEveryday reports whether a unit is mostly the commands that build and test the project, and there is room for it.
func (p *planner) isEveryday(u unit) bool {
	const tokensPerCommand = 45
	if u.node.isEntry() && !u.isInCommandList() || p.everyday+u.tokens > maxEveryday {
		return false
	}
	commands := u.clues().Commands
	everyday := 0
	for _, command := range commands {
		if command.IsEveryday() {
			everyday++
		}
	}
	isMany := everyday >= 2 || everyday == 1 && u.node.isEntry()
	return isMany && everyday*3 >= len(commands) && u.tokens <= tokensPerCommand*len(commands)
}

// isInCommandList reports whether a unit's section is a list of commands that is too long to stay whole.
func (u unit) isInCommandList() bool {
	section := u.node.section()
	return section.tokens > maxEveryday && phrase.Commands.In(section.title)
}

// placeOf weighs what a unit says for itself against where the text around it belongs.
func (p *planner) placeOf(u unit, outer place) place {
	isSection := u.node.isSection()
	hasSubject := len(p.subject(u).areas) > 0
	switch {
	case u.isTop(u.node) && (u.isMain || u.isScoped):
		return place{}
	case u.isRecord():
		return place{kind: inDocument, why: "it is a record, to be searched"}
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
	fewOrders := u.share(hasOrders) <= maxOrderShare
	switch {
	case outer.kind == beforeCalls && own.kind == beforeCalls && isSection &&
		!phrase.Committing.In(u.doc.Slice(u.node.Range)):
		// Every task commits, so a section on another deed does not take that from the heading above it.
		outer.before = withoutCommit(outer.before)
		return outer.with(place{before: own.before})
	case outer.kind == beforeCalls && (!isSection || own.kind != withFiles):
		return outer.with(place{before: own.before})
	case outer.kind == onRequest && fewOrders && (own.kind != withFiles || p.chance(own) > seldom):
		return outer
	case own.kind == withFiles && isSection:
		return own.with(place{before: outer.before})
	case own.kind != nowhere:
		return own
	case outer.kind == withFiles && (!isSection || !u.isMain || u.showsCode()):
		return outer
	case u.isRule:
		// In a rule, a table is as binding as an order, unless its title says otherwise.
		if fewOrders && phrase.ReferenceTitle.In(u.titleOf(u.node)) {
			return u.asReference()
		}
	case !u.node.isBlock() && u.isReference():
		return u.asReference()
	}
	return place{}
}

// isBroadReference reports whether a unit only describes, and so much of the code that most tasks would load it.
// A sample of code may be an order without the words.
func (p *planner) isBroadReference(u unit, at place) bool {
	const often = 0.45
	return at.kind == withFiles && !at.isSubject && !u.isRule && !u.node.isEntry() && p.chance(at) > often &&
		u.ordering() <= maxOrdering && u.isReference() && len(u.clues().Languages) == 0
}

// showsCode reports whether a unit has names, and sets some off as code. In prose alone they may be brands.
func (u unit) showsCode() bool {
	isCode := func(span markdown.CodeSpan) bool { return !strings.Contains(span.Code, " ") }
	return len(u.clues().Names) > 0 && (len(markdown.Within(u.doc.Fences, u.node.Range)) > 0 ||
		slices.ContainsFunc(markdown.Within(u.doc.CodeSpans, u.node.Range), isCode))
}

func (u unit) holdsRecord() bool { return len(markdown.Within(u.records, u.node.Range)) > 0 }

func (u unit) isRecord() bool {
	record, ok := markdown.At(u.records, u.node.Start)
	// Where a section has subsections beside its record, its own blocks go.
	return ok && record.End >= u.node.End && (u.node.isSection() || !hasOrders(u.blocks[0]))
}

// isWhole reports whether a unit goes to its place undivided.
func (p *planner) isWhole(u unit, at place) bool {
	isLongEntry := func(block *node) bool { return block.isEntry() && block.tokens >= minOwnPlace }
	switch {
	case u.node.isBlock() || at.kind == inDocument:
		return true
	case u.node.isOneTopic && u.tokens <= min(wholeSteps, p.maxRule):
		return true
	case at.kind == nowhere || u.tokens > p.maxRule:
		return false
	case u.isMain && slices.ContainsFunc(u.blocks, func(block *node) bool { return p.isEveryday(u.unitAt(block)) }):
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
	isMissed := func(o order) bool { return at.misses(o) || !u.isScoped && p.holdsElsewhere(o, at) }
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
