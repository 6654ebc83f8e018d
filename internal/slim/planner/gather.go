package planner

import (
	"cmp"
	"slices"

	sorting "rulekeeper/internal/order"
	"rulekeeper/internal/slim/evidence"
)

const (
	// A rule costs a line in the map, which every task pays for, and is a file that someone must look after.
	rulePrice  = 35  // tokens
	minRule    = 200 // tokens
	minSection = 150 // A whole section with a clear place is worth a rule sooner.
	ownName    = 500 // From here on a topic is not filed under the name of another.
	maxAreas   = 12
)

// group is the pieces that share a destination. The first is the largest.
type group struct {
	place
	pieces []piece
	tokens int
	tasks  evidence.Tasks // that load it
}

// gather puts each piece in the group where it costs least. A group that is too small is dropped.
func (p *planner) gather(groups []*group, pieces []piece) []*group {
	// The narrow scopes come first, or their small pieces would each join a wide one before they can meet.
	sorting.Sort(pieces, func(a, b piece) int {
		return cmp.Or(cmp.Compare(p.repository.ShareOf(a.tasks), p.repository.ShareOf(b.tasks)), b.tokens-a.tokens)
	})
	homes := make([]*group, len(pieces))
	for i, next := range pieces {
		groups, homes[i] = p.join(groups, next)
	}
	// A better group may have formed since.
	for i, next := range pieces {
		if next.kind == withFiles {
			homes[i].remove(next)
			groups = slices.DeleteFunc(groups, func(g *group) bool { return len(g.pieces) == 0 })
			groups, _ = p.join(groups, next)
		}
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool {
		first := g.pieces[0]
		least := minRule
		if first.node.isSection() && !g.isLookedUp() {
			least = minSection
		}
		return g.tokens < least && !first.needsOnlyHeader()
	})
	for _, g := range groups {
		for _, member := range g.pieces {
			for _, block := range member.blocks {
				block.moved = true
			}
		}
	}
	return groups
}

// join adds a piece to the group where it costs least, which may be a new one.
func (p *planner) join(groups []*group, next piece) ([]*group, *group) {
	best := &group{}
	lowest := float64(rulePrice)
	if next.tokens < minRule {
		lowest *= 2 // The alternative is to stay.
	}
	for _, g := range groups {
		if cost := p.joiningCost(g, next); cost < lowest && p.fits(g, next) {
			best = g
			lowest = cost
		}
	}
	if len(best.pieces) == 0 {
		groups = append(groups, best)
	}
	best.add(next)
	return groups, best
}

func (g *group) add(next piece) {
	if len(g.pieces) == 0 || next.tokens > g.pieces[0].tokens {
		g.place = next.with(g.place)
		g.pieces = slices.Insert(g.pieces, 0, next)
	} else {
		g.place = g.with(next.place)
		g.pieces = append(g.pieces, next)
	}
	g.tokens += next.tokens
	g.tasks = g.tasks.With(next.tasks)
}

func (g *group) remove(leaving piece) {
	members := g.pieces
	*g = group{}
	for _, member := range members {
		if member.blocks[0] != leaving.blocks[0] {
			g.add(member)
		}
	}
}

// fits reports whether a piece and a group are about the same, and small enough for one rule.
func (p *planner) fits(g *group, next piece) bool {
	first := g.pieces[0]
	room := p.maxRule * 85 / 100 // The heads that travel with the pieces take the rest.
	isSameOrigin := first.file == next.file || first.isMain && next.isMain && first.isPrivate == next.isPrivate
	if g.kind != next.kind || !isSameOrigin || g.kind != inDocument && g.tokens+next.tokens > room {
		return false
	}
	isSameTopic := first.topic() == next.topic()
	switch {
	case !isSameTopic && min(g.tokens, next.tokens) >= ownName:
		return false
	case g.kind == beforeCalls:
		return slices.ContainsFunc(next.before, func(call string) bool { return slices.Contains(g.before, call) })
	case g.kind != withFiles || len(g.patterns)+len(next.patterns) > 0:
		return isSameTopic && slices.Equal(g.patterns, next.patterns)
	}
	likeliest := next.areas[0]
	overlaps := likeliest.Covers(g.areas[0]) ||
		slices.ContainsFunc(g.areas, func(area evidence.Area) bool { return area.Covers(likeliest) })
	isNeighbour := isSameTopic || likeliest.Folder == g.areas[0].Folder
	return (overlaps || isNeighbour && next.tokens < minRule) &&
		len(evidence.Union(g.areas, next.areas...)) <= max(maxAreas, len(g.areas), len(next.areas))
}

// joiningCost returns the tokens that a task would load in vain, on average, if a piece joined a group.
func (p *planner) joiningCost(g *group, next piece) float64 {
	chance := p.repository.ShareOf
	joined := chance(g.tasks.With(next.tasks))
	cost := float64(g.tokens)*(joined-chance(g.tasks)) + float64(next.tokens)*(joined-chance(next.tasks))
	if g.pieces[0].topic() != next.topic() {
		cost += rulePrice / 3 // Other things being equal, what stood together stays together.
	}
	return cost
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
