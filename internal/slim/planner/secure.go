package planner

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/slim/evidence"
)

// holdsElsewhere reports whether an order in a text on some files is for those who work on all the others. They must
// use these files or must not, or must keep them up, as documents, translations, tests and migrations are kept.
func (p *planner) holdsElsewhere(o order, at place) bool {
	if at.kind != withFiles || len(at.patterns) > 0 {
		return false
	}
	named := p.named(o.Paths)
	isMeant := func(area evidence.Area) bool {
		return slices.ContainsFunc(named, func(other evidence.Area) bool { return other.Covers(area) })
	}
	words := strings.ToLower(o.prose)
	_, verb := phrase.Using.Find(words)
	if verb >= 0 && !strings.Contains(words[:verb], "`") && at.isNamed && len(at.areas) > 0 && isMeant(at.areas[0]) {
		return true
	}
	const seldom = 0.25 // of the tasks; files that more of them touch are the product, whatever their kind
	isDuty := phrase.OnChange.InLower(words) || at.isNamed && len(o.Paths) > 0 && phrase.InStep.InLower(words)
	return isDuty && !p.repository.HasProduct(at.areas) && p.chance(at) < seldom
}

// secure widens a place to the calls and the files that the orders of a unit hold for.
func (p *planner) secure(u unit, at place) place {
	if at.kind == onRequest && !u.isScoped {
		// Whoever works on the code that a reference describes may not think of looking it up.
		at.areas = p.repository.WithCheap(at.areas, p.repository.Find(u.clues(), "", false).Home(true), forOtherSources)
	}
	if at.isLookedUp() {
		return at
	}
	isBanning := u.share(hasBans) > 0
	for _, block := range u.blocks {
		for _, o := range block.orders {
			at.before = union(at.before, slices.Concat(o.forbidden, o.occasions, evidence.Through(p.recipes, o.barred)))
			at.areas = p.areasOfOrder(u, o, at)
			if phrase.Depending.In(o.prose) {
				manifests, calls := p.repository.Dependencies()
				at = at.with(place{areas: manifests, before: calls})
			}
		}
		at = at.with(u.callsAround(block))
		if isBanning {
			at.before = union(at.before, u.doc.Skills(block.Range))
		}
		at.areas = evidence.Union(at.areas, p.areasAround(u, block, at)...)
	}
	if u.share(hasOrders) > 0 {
		remote := evidence.Remote(u.clues())
		at.before = union(at.before, slices.Concat(remote, evidence.Through(p.recipes, remote)))
	}
	if at.kind == withFiles && !u.isScoped {
		at.areas = p.widenInDoubt(u, at)
		if p.chance(at) >= mostTasks && u.share(hasOrders) > 0 {
			at.areas = evidence.Union(at.areas, p.repository.Code()...)
		}
	}
	price := patternPrice / float64(max(u.tokens, 1))
	if u.share(isForNewFiles) > 0 {
		price *= 2 // They may be written in any folder beside these.
	}
	at.areas = p.repository.Tidy(at.areas, price)
	return at
}

// areasOfOrder adds to the areas of a place those that an order's own sentence speaks of.
func (p *planner) areasOfOrder(u unit, o order, at place) []evidence.Area {
	r := p.repository
	more := slices.Concat(p.named(o.Paths), r.Alike(o.Paths))
	// A new file need not be named after an old one.
	isFamily := func(area evidence.Area) bool { return area.Flat && area.Folder != "." }
	if first := slices.IndexFunc(at.areas, isFamily); o.isForNewFiles && first >= 0 {
		more = append(more, evidence.Area{Folder: at.areas[first].Folder, Flat: true})
	}
	if u.isScoped {
		return evidence.Union(at.areas, more...)
	}
	// In the name of a branch, fix/ is no folder.
	if o.forbids && at.kind == withFiles && !phrase.NamingBranches.In(titleAt(u.Markdown, o.Start)) {
		more = append(more, r.Untracked(o.Paths)...)
	}
	if o.isForNewFiles && at.kind == withFiles {
		more = append(more, r.Users(o.Names)...)
	}
	if slices.ContainsFunc(o.Paths, func(written string) bool { return strings.HasPrefix(written, ".claude/") }) {
		more = append(more, evidence.Area{Folder: ".claude"})
	}
	words := strings.ToLower(o.prose)
	if languages := evidence.LanguageAreas(words); len(languages) > 0 && phrase.Files.InLower(words) {
		more = append(more, languages...)
	} else if len(o.Paths) == 0 && phrase.AllCode.InLower(words) || o.forbids && phrase.Elsewhere.InLower(words) {
		more = append(more, r.Sources()...)
	}
	if at.kind == withFiles {
		more = slices.Concat(more, r.Kinds(words), u.hostFolders(words), r.Templates(o.Paths))
		more = slices.Concat(more, r.TopsNamed(o.Names, at.areas), r.InProse(o.prose))
	}
	if at.kind == withFiles && !u.isRule {
		more = append(more, r.Parts(u.doc.Slice(o.Range))...)
		if phrase.InTests.InLower(words) {
			more = append(more, evidence.AllTests())
		}
	}
	return evidence.Union(at.areas, more...)
}

// hostFolders returns the project's folders of agents, hooks or skills, where an order forbids something in those.
// A project that ships such files has them in its templates too.
func (f *file) hostFolders(words string) []evidence.Area {
	if !phrase.Forbidding.InLower(words) {
		return nil
	}
	var areas []evidence.Area
	for _, kind := range []phrase.List{"agent", "hook", "skill"} {
		if !(kind + "," + kind + "s").InLower(words) {
			continue
		}
		folder := ".claude/" + string(kind) + "s"
		for _, name := range f.BaseFiles {
			if above, _, ok := strings.Cut(name, folder+"/"); ok {
				areas = evidence.Union(areas, evidence.Area{Folder: above + folder})
			}
		}
	}
	return areas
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
	if hasOrders(block) || block.opensSection() && slices.ContainsFunc(u.blocks, hasOrders) {
		areas = append(areas, p.documentsOf(u, block)...)
	}
	if hasOrders(block) && u.isMain && phrase.Itself.InLower(block.lower) {
		areas = append(areas, evidence.Area{Folder: path.Dir(u.name), Name: path.Base(u.name), Flat: true})
	}
	if at.kind == withFiles && !u.isScoped {
		areas = append(areas, r.OfNew(block.lower, at.areas)...)
	}
	if at.kind == withFiles && block.isEntry() {
		areas = append(areas, evidence.LanguageAreas(label)...)
	}
	if at.kind != withFiles || !hasOrders(block) {
		return areas
	}
	if !u.isScoped && !u.isTop(block.section()) {
		areas = append(areas, evidence.LanguageOfTitle(block.section().title)...)
	}
	for _, span := range markdown.Within(u.doc.CodeSpans, block.Range) {
		areas = append(areas, r.AtTop(span.Code)...)
	}
	areas = slices.Concat(areas, r.Namesakes(block.clues.Names), r.Kin(at.areas, label+" "+u.title()))
	if u.isRule {
		return areas
	}
	if phrase.Showing.InLower(block.lower) || slices.ContainsFunc(block.orders, u.speaksOfSurface) {
		label += " UI API CLI MCP"
	}
	if u.isMain && phrase.TestTitle.In(label) {
		areas = append(areas, evidence.AllTests())
	}
	return append(areas, r.Parts(label)...)
}

// keepsFiles reports whether an order forbids a removal, unless of a tag, a row or the like.
func (f *file) keepsFiles(o order) bool {
	const objectWords = 4
	lower := strings.ToLower(f.doc.Slice(o.Range))
	_, end := phrase.Keeping.Find(lower)
	if end < 0 {
		return false
	}
	words := strings.Fields(lower[end:])
	return len(o.Paths) > 0 || !phrase.NoFile.InLower(strings.Join(words[:min(len(words), objectWords)], " "))
}

func (f *file) speaksOfSurface(o order) bool { return phrase.Surface.In(f.doc.Slice(o.Range)) }

// documentsOf returns the documents that a block is about: those that it opens with, and those at the top.
func (p *planner) documentsOf(u unit, block *node) []evidence.Area {
	if len(p.repository.Documents(block.clues.Paths)) == 0 {
		return nil
	}
	var areas []evidence.Area
	for i, sentence := range sentences(u.doc, block.Range) {
		for _, area := range p.repository.Documents(u.doc.Read(sentence).Paths) {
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
	if phrase.Spawning.InLower(block.lower) && phrase.Agent.InLower(block.lower) {
		at.before = []string{"Agent"}
	}
	title := block.section().title
	// The steps of a deed hold no word of an order, and may stand in a text on something else.
	shown := withoutCommit(evidence.Triggers(block.clues))
	if slices.ContainsFunc(shown, func(call string) bool { return slices.Contains(callsOfDeeds(title), call) }) {
		at.before = union(at.before, shown)
	}
	if !hasOrders(block) {
		return at
	}
	if phrase.Starting.InLower(block.lower) && hasBans(block) || phrase.BeforeRunning.In(title+" "+block.lower) {
		at.before = union(at.before, evidence.ScriptFolders(block.clues))
	}
	if strings.Contains(strings.Join(block.clues.Paths, ""), "/") && slices.ContainsFunc(block.orders, f.keepsFiles) {
		at.before = union(at.before, bash("git rm,rm"))
	}
	// An order often governs a command that only the sentence or the sample beside it shows.
	beside := slices.DeleteFunc(evidence.DeedTriggers(block.clues), isRoutine)
	at.before = union(at.before, slices.Concat(beside, f.doc.CallsInTitle(title)))
	at.before = union(at.before, slices.Concat(evidence.Scripts(block.clues), f.repository.AtHome(block.clues)))
	at.before = union(at.before, withoutCommit(f.doc.Prepared(block.Range)))
	if phrase.Reviewing.InLower(block.lower) || phrase.Reviewing.In(f.doc.Slice(block.parent.head)) {
		at.before = union(at.before, []string{prCall})
		at.keywords = []string{"review"}
	}
	if phrase.NamingBranches.In(title) {
		at.before = union(at.before, bash(newBranchCommands))
	}
	if phrase.Deploying.In(title) && !phrase.NoDeployment.In(title) {
		at.before = union(at.before, bash(remoteCommands))
		at.keywords = append(at.keywords, "deploy")
	}
	return at
}

// named returns the areas that some paths in a text stand for.
func (p *planner) named(paths []string) []evidence.Area {
	var areas []evidence.Area
	for _, written := range paths {
		spellings := append([]string{written}, pattern.ExpandBraces(written, new(pattern.NewBraceRoom()))...)
		for _, spelled := range slices.Compact(spellings) {
			if area, ok := p.repository.Named(spelled); ok {
				areas = append(areas, area)
			}
		}
	}
	return areas
}
