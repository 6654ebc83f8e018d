package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

// longestMarker is what may stand before the first word of an entry.
const longestMarker = len("100. **[")

// areasOf returns a unit's scope. A description belongs with the code that it describes. A rule names that code only as
// an example, and holds wherever the like may be written.
func (u unit) areasOf(found evidence.Result) []evidence.Area {
	areas := found.Areas()
	if u.isTop(u.node) {
		return areas
	}
	isFeature := found.Names >= featureNames
	ordering := u.ordering()
	opensWithOrder := slices.ContainsFunc(u.blocks[0].orders, func(o order) bool { return o.isGeneral })
	if !u.node.isEntry() && (ordering > 2*maxOrdering || !isFeature && (ordering > maxOrdering || opensWithOrder)) {
		areas = found.Wide()
	} else if home := found.Home(ordering <= maxOrdering || isFeature); len(home) > 0 &&
		(u.node.isBlock() || u.tokens <= wholeSection || ordering <= maxOrdering) {
		areas = home
	} else if ordering <= maxOrdering {
		areas = found.Core()
	}
	tops := map[string]bool{}
	for _, area := range areas {
		top, _, _ := strings.Cut(area.Folder, "/")
		tops[top] = true
	}
	const scattered = 5
	if len(tops) > scattered || len(tops) == scattered && !isFeature {
		return nil // It points to places all over the repository.
	}
	return areas
}

// ofFeature narrows the scope of a text on one feature, where no folder holds that feature alone. It takes many names
// to show that, or a title that stands for most of them.
func (p *planner) ofFeature(u unit, found evidence.Result, title string, areas []evidence.Area) []evidence.Area {
	const (
		someNames = 5
		manyNames = 18
		mostVotes = 0.45
		often     = 0.3
		muchLess  = 0.6
	)
	r := p.repository
	if u.isScoped || u.node.isEntry() || found.Names < someNames || u.ordering() > 2*maxOrdering ||
		phrase.Pervasive.In(title) || r.Chance(areas...) < often {
		return areas
	}
	feature, inTitle := found.Feature(title)
	isShown := found.Names >= manyNames || inTitle >= mostVotes
	if len(feature) == 0 || !isShown || r.Chance(feature...) > muchLess*r.Chance(areas...) {
		return areas
	}
	return r.WithCheap(feature, slices.Concat(p.named(u.clues().Paths), areas), forSubfolders)
}

// namesake returns the files that a rule's name alone stands for, as migrations.md does for the folders of that name.
func (p *planner) namesake(u unit) []evidence.Area {
	name := u.stem()
	if phrase.Among(name, "migrations frontend backend") {
		if folders := p.repository.Folders(name); len(folders) > 0 {
			return folders
		}
	}
	if phrase.Among(name, "frontend ui accessibility a11y components styling design-system") {
		if views := p.repository.Views(); len(views) > 0 {
			return evidence.Union(views, evidence.LanguageAreas("css html")...)
		}
	}
	if phrase.Among(name, "github-actions github-workflows ci-workflows") {
		return []evidence.Area{{Folder: ".github"}}
	}
	return nil
}

// ofKind corrects the scope of a text on tests or components. The code that it names is what those use.
func (p *planner) ofKind(u unit, areas []evidence.Area) []evidence.Area {
	title := u.title()
	switch {
	case phrase.TestTitle.In(title) && !phrase.TestDemand.In(u.text()):
		return p.repository.Tests(areas)
	case phrase.TestTitle.In(title):
		return evidence.Union(areas, p.repository.Tests(areas)...)
	case phrase.ViewTitle.In(title) && (u.isRule && u.isTop(u.node) || u.ordering() > maxOrdering):
		return evidence.Union(areas, p.repository.Views()...)
	}
	return areas
}

// subject returns the place that a unit names for itself: by a path in its heading, in a first sentence that says so
// or at the start of an entry, or by lying among the code.
func (p *planner) subject(u unit) place {
	if area, ok := p.repository.Around(u.name); ok && u.isTop(u.node) && !u.isMain && !u.isRule {
		return place{areas: []evidence.Area{area}, isSubject: true, why: "it lies in that folder"}
	}
	var opening markdown.Range
	if u.node.isEntry() {
		opening = u.openingSpan()
	} else if u.node.isSection() {
		opening = u.node.head
	}
	paths := u.doc.Read(opening).Paths
	if u.node.isSection() && u.node.head.Len() > 0 && (!u.isMain || !u.isTop(u.node)) {
		paths = append(paths, u.scopingPaths(markdown.Range{Start: u.node.head.End, End: u.blocks[0].End})...)
	}
	var at place
	for _, written := range paths {
		area, ok := p.repository.Named(written)
		if !ok || evidence.IsScript(written) {
			continue
		}
		// What holds for a file often holds for the next one beside it, unless many tasks would pay for that.
		const seldom = 0.15
		beside := evidence.Area{Folder: area.Folder, Flat: true}
		if area.Name != "" && area.Folder != "." && p.repository.Chance(beside) < seldom {
			area = beside
		}
		at.areas = evidence.Union(at.areas, area)
		at.isSubject = u.ordering() <= 2*maxOrdering
		if u.node.isEntry() { // After a label, the path is only a part of what the entry is about.
			at.isSubject = opening.Start-u.node.Start < longestMarker
		}
		at.isNamed = true
		at.why = "it opens with `" + written + "`"
	}
	return at
}

// openingSpan returns the code span with which an entry opens, be it after a label in bold or words such as "Code in".
// In an entry that gives orders, a path after a label is more often the helper that they name.
func (u unit) openingSpan() markdown.Range {
	const longestLabel = 60 // bytes
	start := markdown.Range{Start: u.node.Start, End: min(u.node.Start+longestLabel, u.node.End)}
	spans := markdown.Within(u.doc.CodeSpans, start)
	if len(spans) == 0 {
		return markdown.Range{}
	}
	before := u.doc.Text[start.Start:spans[0].Start]
	label := strings.TrimRight(before, " (—–-")
	isSetOff := label != strings.TrimRight(before, " ")
	isLabelled := isSetOff && strings.HasSuffix(label, "**") && strings.Count(label, "**") == 2
	_, end := phrase.Scoping.Find(strings.ToLower(label))
	saysScope := end == len(label) && len(strings.Fields(label)) <= phrase.NameWords
	if len(before) < longestMarker || saysScope || isLabelled && u.share(hasOrders) == 0 {
		return spans[0].Range
	}
	return markdown.Range{}
}

// scopingPaths returns the paths in the first sentence of a range, if it opens with one or says what it is for.
func (f *file) scopingPaths(within markdown.Range) []string {
	first := sentences(f.doc, within)
	if len(first) == 0 || strings.TrimSpace(f.doc.Text[within.Start:first[0].Start]) != "" {
		return nil
	}
	text := f.doc.Slice(first[0])
	if phrase.Placing.Opening(strings.ToLower(text)) >= 0 || phrase.Scoping.In(text) && !phrase.Excepting.In(text) {
		return f.doc.Read(first[0]).Paths
	}
	return nil
}
