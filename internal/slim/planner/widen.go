package planner

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

// What a scope may grow by where its orders may hold too. These are shares of the tasks.
const (
	forSubfolders   = 0.12
	forOtherSources = 0.05
	forTheRest      = 0.02
	mostTasks       = 0.8 // From here on it costs little to give a text to the other tasks too.
)

// These are tokens in the average task, so a short text can afford more than a long one.
const (
	forNamedCode = 100
	forNamesakes = 300
	patternPrice = 15 // for a pattern less
)

// widenInDoubt adds to a place's areas those where a unit's orders may hold too, as far as tasks pay little for that.
func (p *planner) widenInDoubt(u unit, at place) []evidence.Area {
	r := p.repository
	isGeneral := !at.isSubject && u.ordering() > maxOrdering
	areas := at.areas
	for _, area := range at.areas {
		if area.Flat && area.Name == "" {
			areas = r.WithCheap(areas, []evidence.Area{{Folder: area.Folder}}, forSubfolders)
		}
		// One package of a workspace is the example for the next.
		top, _, _ := strings.Cut(area.Folder, "/")
		if isGeneral && phrase.Among(top, "apps packages crates services") {
			areas = r.WithCheap(areas, []evidence.Area{{Folder: top}}, forSubfolders)
		}
	}
	areas = evidence.Union(areas, p.restOfLanguage(u, at, areas)...)
	// A short entry that got a scope this wide has it from the list around it, and says nothing of its limits.
	if isGeneral || !at.isSubject && u.node.isEntry() && u.tokens < wholeSection {
		areas = r.WithCheap(areas, r.Rest(areas), forOtherSources)
	}
	if u.share(hasOrders) > 0 {
		areas = p.withNeighbours(u, areas)
	}
	clues := u.clues()
	candidates := slices.Concat(r.Settings(clues.Names), p.named(clues.Paths), r.Namesakes(clues.Names))
	for _, block := range u.only(hasOrders).blocks {
		candidates = append(candidates, r.Tops(block.lower)...)
		for _, o := range block.orders {
			candidates = append(candidates, r.Users(o.Names)...)
		}
	}
	return r.WithCheap(areas, candidates, forTheRest)
}

// restOfLanguage returns the other main folders of a language, where a unit's orders are on all code in it. Its title
// says so, or its areas hold most of that code. Their price is not asked: they are dear because much is written there.
func (p *planner) restOfLanguage(u unit, at place, areas []evidence.Area) []evidence.Area {
	if at.isSubject || u.node.isEntry() || u.share(hasOrders) == 0 {
		return nil
	}
	title := strings.TrimLeft(strings.ToLower(u.titleOf(u.node.section())), "0123456789. ")
	isOnAllCode := phrase.CodeTitle.Opening(title) >= 0
	if !isOnAllCode && u.ordering() <= maxOrdering && !u.isWholeFile() {
		return nil
	}
	if rest, held := p.repository.MainLanguage(areas); isOnAllCode || held >= 0.5 {
		return rest
	}
	return nil
}

// withNeighbours adds the files that the first words of a unit's section name, those that are called after one of its
// folders, and those that define a name beside a ban, which often guards just that code.
func (p *planner) withNeighbours(u unit, areas []evidence.Area) []evidence.Area {
	r := p.repository
	tokens := float64(u.tokens)
	if lead := u.node.section().blocks()[0]; lead != u.blocks[0] && !lead.isEntry() {
		areas = r.WithCheap(areas, p.named(lead.clues.Paths), forNamedCode/tokens)
	}
	var namesakes []evidence.Area
	for _, area := range areas {
		// A short name or that of a top folder, such as core or server, is in the names of all kinds of files.
		name := path.Base(area.Folder)
		if area == (evidence.Area{Folder: area.Folder}) && len(name) > len("core") && name != area.Folder {
			namesakes = append(namesakes, r.Bearers(name, areas)...)
		}
	}
	areas = r.WithCheap(areas, namesakes, forNamesakes/tokens)
	for _, block := range u.only(hasBans).blocks {
		areas = r.WithCheap(areas, r.Definers(block.clues.Names), forNamedCode/tokens)
	}
	return areas
}
