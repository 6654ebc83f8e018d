package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	sorting "rulekeeper/internal/order"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/slim/evidence"
)

// writer turns groups into a plan.
type writer struct {
	moves        []Move
	alternatives []alternative
	files        []*file
	taken        map[string]bool // the destinations so far
}

// alternative is text that stays, and the move that would leave it on request.
type alternative struct {
	unit
	move Move
}

// minAlternative is the least that is worth a question, in tokens.
const minAlternative = 300

func (w *writer) add(p *planner, groups []*group) {
	w.files = append(w.files, p.files...)
	sorting.Sort(groups, func(a, b *group) int { return b.tokens - a.tokens })
	moves := make([]Move, len(groups))
	topics := make([][]string, len(groups))
	parallel.Times(len(groups), func(i int) { moves[i], topics[i] = p.move(groups[i]) })
	for i, g := range groups {
		moves[i].To = w.destination(g, topics[i])
		w.moves = append(w.moves, moves[i])
	}
	for _, f := range p.files {
		w.addAlternatives(p, f.unitAt(f.root))
	}
}

// addAlternatives offers what is left of each topic as a rule on request.
func (w *writer) addAlternatives(p *planner, u unit) {
	u = u.only(func(block *node) bool { return block.stays != staysOverview && block.stays != staysEveryday })
	if u.isScoped || u.tokens < minAlternative {
		return
	}
	if !u.node.isBlock() && (u.isMain && u.isTop(u.node) || u.tokens > p.maxRule) {
		for _, child := range u.node.children {
			w.addAlternatives(p, u.unitAt(child))
		}
		return
	}
	at := u.asReference()
	at.why = "by default it stays: " + u.blocks[0].stays
	at.doubt = fmt.Sprintf("Which files, calls or words announce this? Orders are %.0f%% of it.", 100*u.ordering())
	g := &group{place: at, pieces: []piece{{unit: u, place: at}}, tokens: u.tokens}
	move, topics := p.move(g)
	move.To = w.destination(g, topics)
	move.Off = true
	w.alternatives = append(w.alternatives, alternative{unit: u, move: move})
}

// move returns the move of a group, still without its destination, and the topics that it may be called after.
func (p *planner) move(g *group) (Move, []string) {
	move := Move{Paths: g.patterns, Keywords: g.keywords, Tokens: g.tokens, Why: g.why, Doubt: g.doubt}
	givesOrders := func(member piece) bool { return member.ordering() > maxOrdering }
	isGuess := g.kind == withFiles && len(g.patterns) == 0
	if isGuess && p.chance(g.place) < narrow && slices.ContainsFunc(g.pieces, givesOrders) {
		move.Doubt = cmp.Or(move.Doubt, "Do its orders hold for other files too?")
	}
	move.Before = slices.DeleteFunc(slices.Clone(g.before), func(call string) bool {
		return slices.ContainsFunc(g.before, func(wider string) bool {
			start, isPattern := strings.CutSuffix(wider, "*)")
			return isPattern && wider != call && strings.HasPrefix(call, start)
		})
	})
	move.Before = union(move.Before, p.atOtherForges(move.Before))
	areas := p.repository.Tidy(g.areas, patternPrice/float64(g.tokens))
	if isGuess && !g.pieces[0].isScoped {
		for _, name := range p.properNames(g) {
			move.Keywords = union(move.Keywords, []string{name})
			areas = p.repository.WithCheap(areas, p.repository.Bearers(name, areas), forTheRest)
		}
		move.Keywords = union(move.Keywords, p.folderNames(g))
		move.Before = union(move.Before, slices.Concat(evidence.Runners(areas), p.onStrayNames(g, areas)))
	}
	for _, area := range areas {
		if len(g.patterns) == 0 {
			move.Paths = append(move.Paths, p.repository.Glob(area))
		}
	}
	topics, summary := p.topics(g)
	if !g.pieces[0].needsOnlyHeader() {
		move.Topic = summary
	}
	if g.kind == onRequest {
		move.Keywords = p.keywords(topics)
	}
	// A release begins long before its tag.
	if topic := strings.ToLower(strings.Join(topics, " ")); g.kind == beforeCalls && phrase.Releasing.In(topic) {
		start, end := phrase.Releasing.Find(topic)
		move.Keywords = union(move.Keywords, []string{"release", topic[start:end]})
	}
	// The host would end the header at these dashes.
	for i, call := range move.Before {
		move.Before[i] = strings.ReplaceAll(call, frontmatter.Fence, "*")
	}
	move.Keywords = slices.DeleteFunc(slices.Clone(move.Keywords), hasFence)
	members := map[*file][]*node{}
	for _, member := range g.pieces {
		members[member.file] = append(members[member.file], member.blocks...)
	}
	for _, f := range p.files {
		move.Pieces = append(move.Pieces, f.runs(members[f])...)
	}
	return move, topics
}

func hasFence(text string) bool { return strings.Contains(text, frontmatter.Fence) }

// choose returns the alternatives that take enough tokens from the start, those with the fewest orders first.
func (w *writer) choose(missing int) (chosen []*alternative) {
	orderTokens := func(a *alternative) float64 { return a.ordering() * float64(a.tokens) }
	for i := 0; i < len(w.alternatives) && missing > 0; i++ {
		next := &w.alternatives[i]
		// The last one need only close the gap, for which a small one may give up far less.
		for j := i + 1; j < len(w.alternatives) && next.tokens >= missing; j++ {
			other := &w.alternatives[j]
			isBetter := cmp.Or(cmp.Compare(orderTokens(other), orderTokens(next)), other.tokens-next.tokens) < 0
			if other.tokens >= missing && isBetter {
				next = other
			}
		}
		chosen = append(chosen, next)
		missing -= next.tokens
	}
	return chosen
}

// finish switches on alternatives until enough tokens leave the start.
func (w *writer) finish(shed int) *Plan {
	sorting.Sort(w.alternatives, func(a, b alternative) int { return cmp.Compare(a.ordering(), b.ordering()) })
	result := &Plan{Version: Version, Files: map[string]string{}, read: w.files}
	for _, next := range w.choose(shed) {
		result.shed += next.tokens
		next.move.Off = false
		next.move.Why = "it is left on request to reach the size"
		for _, block := range next.blocks {
			block.moved = true
		}
	}
	for _, next := range w.alternatives {
		w.moves = append(w.moves, next.move)
	}
	sorting.Sort(w.moves, func(a, b Move) int { return b.Tokens - a.Tokens })
	for _, off := range []bool{false, true} {
		for _, move := range w.moves {
			if move.Off == off {
				result.Moves = append(result.Moves, move)
			}
		}
	}
	for _, f := range w.files {
		result.Files[f.Name()] = f.Checksum()
	}
	result.Stays = w.stays()
	return result
}

func (w *writer) stays() []Stay {
	var stays []Stay
	for _, f := range w.files {
		left := map[string][]*node{}
		for _, block := range f.allBlocks {
			if !f.isScoped && !block.moved {
				left[block.stays] = append(left[block.stays], block)
			}
		}
		for _, why := range slices.Sorted(maps.Keys(left)) {
			for _, run := range f.runs(left[why]) {
				at := slices.IndexFunc(stays, func(stay Stay) bool { return stay.Why == why })
				if at < 0 {
					at = len(stays)
					stays = append(stays, Stay{Why: why})
				}
				stays[at].Pieces = append(stays[at].Pieces, run)
				stays[at].Tokens += run.Tokens
			}
		}
	}
	sorting.Sort(stays, func(a, b Stay) int { return b.Tokens - a.Tokens })
	return slices.DeleteFunc(stays, func(stay Stay) bool { return stay.Tokens == 0 })
}

// runs returns some blocks of a file as pieces: whole sections, and the neighbours under one head.
func (f *file) runs(blocks []*node) []Piece {
	// A node is whole once all of its children are.
	wholeChildren := map[*node]int{}
	var whole []*node
	for _, n := range blocks {
		whole = append(whole, n)
		for above := n.parent; above != nil; above = above.parent {
			wholeChildren[above]++
			if wholeChildren[above] < len(above.children) {
				break
			}
			whole = append(whole, above)
		}
	}
	whole = slices.DeleteFunc(whole, func(n *node) bool {
		return n.parent != nil && wholeChildren[n.parent] == len(n.parent.children)
	})
	sorting.Sort(whole, func(a, b *node) int { return a.Start - b.Start })
	var pieces []Piece
	for i, n := range whole {
		if i == 0 || n.isSection() || whole[i-1].End != n.Start || whole[i-1].parent != n.parent {
			pieces = append(pieces, Piece{File: f.Name(), Title: n.section().title})
		}
		run := &pieces[len(pieces)-1]
		run.Tokens += n.tokens
		if n != f.root {
			run.Lines = Lines{First: cmp.Or(run.Lines.First, f.doc.Line(n.Start)), Last: f.doc.Line(n.End - 1)}
		}
	}
	return pieces
}
