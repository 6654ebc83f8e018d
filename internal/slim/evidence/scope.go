package evidence

import (
	"cmp"
	"slices"

	"rulekeeper/internal/order"
)

// prices decide which areas a scope has. An area is worth its share of the votes, less the price of its size and that
// of its pattern. Both are low, since too wide a scope costs a few tokens and too narrow a one loses the rule.
type prices struct {
	size    float64
	pattern float64
	covered float64 // the share of the votes outside tests that the areas must hold
	byFile  bool    // a busy folder may be narrowed to some of its files
}

// Areas returns all that a text may govern, the likeliest first. It is the narrower the better the title agrees.
func (f Result) Areas() []Area {
	size := 0.4 + 4*f.agreement*f.agreement
	var areas []Area
	for _, area := range f.repository.areasFor(f.shares, prices{size: size, pattern: 0.03, covered: 0.9}) {
		// A whole rule holds beneath its folders too.
		area.Flat = area.Flat && (area.Name != "" || !f.isRule)
		areas = Union(areas, area)
	}
	return areas
}

// Wide returns fewer and larger areas, for an order that holds wherever the like of its examples is written.
func (f Result) Wide() []Area {
	return f.repository.areasFor(f.shares, prices{size: 0.2, pattern: 0.06, covered: 0.9})
}

// Core returns where most of the clues lie, for a description, which nobody breaks by not knowing it.
func (f Result) Core() []Area {
	return f.repository.areasFor(f.shares, prices{size: 2, pattern: 0.03, covered: 0.6})
}

// Home returns where the code lies that a text describes: where its rare clues occur outside tests. It returns nothing
// unless those are many.
func (f Result) Home(byFile bool) []Area {
	const (
		fewFiles    = 12
		smallWeight = 0.02
		minRare     = 4
		minShare    = 0.4
	)
	r := f.repository
	var rare []vote
	var rareWeight, total float64
	for _, v := range f.votes {
		total += v.weight
		v.files = r.among(v.files, func(f file) bool { return !f.isTest })
		if len(v.files) > 0 && (len(v.files) <= fewFiles || r.weightOf(v.files) < smallWeight) {
			rare = append(rare, v)
			rareWeight += v.weight
		}
	}
	if rareWeight < max(minRare, minShare*total) {
		return nil
	}
	byFile = byFile && f.TitleFit < 0.5 // A text that is called after a folder is about all of it.
	return r.areasFor(r.share(rare), prices{size: 3, pattern: 0.03, covered: 0.7, byFile: byFile})
}

// areasFor lowers the price of size until the areas hold enough votes, and raises that of patterns until they are few.
func (r *Repository) areasFor(shares []float64, price prices) []Area {
	const (
		maxAreas    = 6
		lowestPrice = 0.1
	)
	all := 0.0
	for id, share := range shares {
		if !r.files[id].isTest {
			all += share
		}
	}
	for len(shares) > 0 {
		areas, _, _ := r.choose(r.root, shares, price)
		if len(areas) > maxAreas {
			price.pattern *= 1.3
			continue
		}
		held, covered := r.votesIn(areas, shares)
		if covered >= price.covered*all || price.size <= lowestPrice {
			heldBy := func(area Area) float64 { return held[slices.Index(areas, area)] }
			return order.Sorted(slices.Values(areas), func(a, b Area) int { return cmp.Compare(heldBy(b), heldBy(a)) })
		}
		price.size *= 0.7
	}
	return nil // The clues were too few to vote.
}

// votesIn returns the votes outside tests that each area adds to those before it, and their sum.
func (r *Repository) votesIn(areas []Area, shares []float64) (held []float64, sum float64) {
	held = make([]float64, len(areas))
	isCounted := make([]bool, len(shares))
	for i, area := range areas {
		for _, id := range r.filesIn(area) {
			if !isCounted[id] && !r.files[id].isTest {
				isCounted[id] = true
				held[i] += shares[id]
			}
		}
		sum += held[i]
	}
	return held, sum
}

// choose returns the areas in a folder that are worth most, what they are worth, and the folder's share of the votes.
func (r *Repository) choose(at *folder, shares []float64, price prices) (areas []Area, worth, share float64) {
	// A whole folder may be worth a little less than its parts, since it covers the files that are yet to come.
	widen := func(to Area, weight, slack float64) {
		if whole := share - price.size*weight - price.pattern; at != r.root && whole > max(worth-slack, 0) {
			areas = []Area{to}
			worth = whole
		}
	}
	for _, id := range at.own {
		share += shares[id]
		own := shares[id] - price.size*r.files[id].weight - price.pattern
		if own > 0 && (at == r.root || price.byFile) {
			areas = Union(areas, r.family(r.files[id].path))
			worth += own
		}
	}
	widen(Area{Folder: at.path, Flat: true}, r.weightOf(at.own), 0.1)
	for _, child := range at.folders {
		childAreas, childWorth, childShare := r.choose(child, shares, price)
		areas = append(areas, childAreas...)
		worth += childWorth
		share += childShare
	}
	widen(Area{Folder: at.path}, at.weight, 0.005)
	return areas, worth, share
}
