package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

// misses reports whether an order would arrive too late at a kind of place, whatever triggers it is given.
func (at place) misses(o order) bool { return o.isConduct || at.isLookedUp() }

// secure widens a place to the calls and the files that the orders of a unit hold for.
func (p *planner) secure(u unit, at place) place {
	if at.isLookedUp() {
		return at
	}
	var names []string
	for _, block := range u.blocks {
		for _, o := range block.orders {
			at.before = union(at.before, slices.Concat(o.forbidden, o.occasions))
			at.areas = p.areasOfOrder(u, o, at)
			names = append(names, o.names...)
		}
		at = at.with(u.callsAround(block))
		at.areas = evidence.Union(at.areas, p.areasAround(u, block, at)...)
	}
	if u.share(hasOrders) > 0 {
		at.before = union(at.before, evidence.Remote(u.clues()))
	}
	// An order may also hold where its names are used, and for the rest of its language.
	if at.kind == withFiles && !u.isScoped {
		perhaps := p.repository.Users(names)
		if !at.isSubject && u.ordering() > maxOrdering {
			perhaps = append(p.repository.Rest(at.areas), perhaps...)
		}
		at.areas = p.repository.WithCheap(at.areas, perhaps)
	}
	at.areas = p.repository.Tidy(at.areas)
	return at
}

// areasOfOrder adds to the areas of a place those that an order's own sentence speaks of.
func (p *planner) areasOfOrder(u unit, o order, at place) []evidence.Area {
	r := p.repository
	more := slices.Concat(p.named(o.paths), r.Alike(o.paths))
	// A new file need not be named after an old one.
	isFamily := func(area evidence.Area) bool { return area.Flat && area.Folder != "." }
	if first := slices.IndexFunc(at.areas, isFamily); o.isForNewFiles && first >= 0 {
		more = append(more, evidence.Area{Folder: at.areas[first].Folder, Flat: true})
	}
	if u.isScoped {
		return evidence.Union(at.areas, more...)
	}
	if o.isForNewFiles && at.kind == withFiles {
		more = append(more, r.Users(o.names)...)
	}
	if slices.ContainsFunc(o.paths, func(written string) bool { return strings.HasPrefix(written, ".claude/") }) {
		more = append(more, evidence.Area{Folder: ".claude"})
	}
	words := withoutCode(u.doc, o.Range)
	if languages := evidence.LanguageAreas(words); len(languages) > 0 && phrase.List("file,files").In(words) {
		more = append(more, languages...)
	} else if len(o.paths) == 0 && phrase.AllCode.In(words) {
		more = append(more, r.Sources()...)
	}
	if at.kind == withFiles {
		more = append(more, r.Tops(words)...)
	}
	if at.kind == withFiles && !u.isRule {
		more = append(more, r.Parts(u.doc.Slice(o.Range))...)
	}
	return evidence.Union(at.areas, more...)
}

// areasAround returns the areas that a block speaks of outside its orders. Those hold there too.
func (p *planner) areasAround(u unit, block *node, at place) []evidence.Area {
	r := p.repository
	text := u.doc.Slice(block.Range)
	const labelLength = 30 // bytes
	label := text[:min(len(text), labelLength)]
	areas := slices.DeleteFunc(p.named(block.clues.Paths), func(area evidence.Area) bool {
		// No folder's votes speak for a manifest, or for a file at the top. A test is named as the guard of an order.
		isAtTop := at.kind == withFiles && u.node.isSection() && area.Folder == "."
		return !isAtTop && (!hasOrders(block) || area.IsTests())
	})
	if hasOrders(block) || block == block.section().blocks()[0] && u.share(hasOrders) > 0 {
		areas = append(areas, p.documentsOf(u, block)...)
	}
	if at.kind == withFiles && block.isEntry() {
		areas = append(areas, evidence.LanguageAreas(label)...)
	}
	if at.kind != withFiles || !hasOrders(block) {
		return areas
	}
	areas = slices.Concat(areas, r.Namesakes(block.clues.Names), r.Kin(at.areas, label+" "+u.titleOf(u.node)))
	if u.isRule {
		return areas
	}
	if phrase.Showing.In(text) {
		label += " UI API"
	}
	return append(areas, r.Parts(label)...)
}

// documentsOf returns the documents that a block is about: those that it opens with, and those at the top.
func (p *planner) documentsOf(u unit, block *node) []evidence.Area {
	var areas []evidence.Area
	for i, sentence := range sentences(u.doc, block.Range) {
		for _, area := range p.repository.Documents(evidence.Read(u.doc, sentence).Paths) {
			if (i == 0 || area.Folder == ".") && !phrase.Pointer.In(u.doc.Slice(sentence)) {
				areas = append(areas, area)
			}
		}
	}
	return areas
}

// callsAround returns the triggers that a block needs for what it describes, or for the heading above its orders.
func (f *file) callsAround(block *node) place {
	var at place
	if text := f.doc.Slice(block.Range); phrase.Spawning.In(text) && phrase.Agent.In(text) {
		at.before = []string{"Agent"}
	}
	if !hasOrders(block) {
		return at
	}
	title := block.section().title
	at.before = union(at.before, evidence.CallsInTitle(f.doc, title))
	if phrase.Deploying.In(title) {
		at.before = union(at.before, remoteCalls())
		at.keywords = []string{"deploy"}
	}
	return at
}

// named returns the areas that some paths in a text stand for.
func (p *planner) named(paths []string) []evidence.Area {
	var areas []evidence.Area
	for _, written := range paths {
		if area, ok := p.repository.Named(written); ok {
			areas = append(areas, area)
		}
	}
	return areas
}
