package planner

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/evidence"
)

type placeKind int

const (
	nowhere placeKind = iota
	withFiles
	beforeCalls
	onRequest
	inDocument
)

// place is where a text belongs, and why.
type place struct {
	kind      placeKind
	areas     []evidence.Area // the likeliest first
	patterns  []string        // a scope that the project wrote for another tool, which replaces the areas
	before    []string
	keywords  []string
	isSubject bool // the text names its path itself, and mostly describes it
	why       string
	doubt     string
}

func (at place) with(other place) place {
	at.areas = evidence.Union(at.areas, other.areas...)
	at.before = union(at.before, other.before)
	at.keywords = union(at.keywords, other.keywords)
	return at
}

// isLookedUp reports whether text at a place arrives only if someone thinks of it.
func (at place) isLookedUp() bool { return at.kind == onRequest || at.kind == inDocument }

// chance returns the share of tasks that load what is at a place.
func (p *planner) chance(at place) float64 {
	if slices.Contains(at.before, commitCall) {
		return 1
	}
	return p.repository.Chance(at.areas)
}

const (
	// A text is about code if it holds this many names and paths from the repository in 100 tokens. Rules on how to
	// work, which name a file now and then, stay well below.
	minDensity = 1.2
	// From here on there is no doubt, even if its title names a deed.
	sureDensity = 2.5
	// With this many names a text is about one feature.
	featureNames = 10
	// A text that is orders to a larger part is no description.
	maxOrdering = 0.25
)

// judge returns the place that a unit's own text speaks for.
func (p *planner) judge(u unit) place {
	title := u.titleOf(u.node)
	clues := u.clues()
	about := u.titleOf(u.node.section())
	if start, remark, _ := strings.Cut(about, " ("); len(strings.Fields(remark)) > maxNameWords {
		about = start // A long remark is about something else.
	}
	found := p.repository.Find(clues, about, u.isRule)
	density := u.density(found)
	isTop := u.isTop(u.node)
	fitsTitle := isTop && found.TitleFit >= 0.3 || u.node.isSection() && found.TitleFit >= 0.7
	isAboutCode := density >= minDensity || fitsTitle && density >= minDensity/4
	isDense := density >= sureDensity && found.Names >= featureNames
	// Someone gave the text in a rule its company, or its scope, so it takes more to part it from them.
	switch isInRule := u.isRule && !isTop; {
	case u.isScoped:
		isAboutCode = p.isOverlarge(u.file) && isDense
	case isInRule && p.isOverlarge(u.file):
		isAboutCode = density >= minDensity
	case isInRule:
		isAboutCode = isDense
	}
	if u.isMain && phrase.WorkTitle.Has(strings.ToLower(title)) {
		isAboutCode = density >= sureDensity
	}
	var areas []evidence.Area
	if isAboutCode {
		areas = u.areasOf(found)
	}
	isSure := len(areas) > 0 && density >= sureDensity
	deed := p.deedPlace(u, title)
	// Code has its branches and merges too. A text on the deed shows its command.
	isShown := func(call string) bool { return slices.Contains(deed.before, call) }
	if isSure && len(deed.areas) == 0 && !slices.ContainsFunc(evidence.Triggers(clues), isShown) {
		deed = place{}
	}
	languages := evidence.LanguageAreas(title)
	const shortTitle = 3 // words

	at := p.subject(u).with(deed)
	if !u.isRule && phrase.CommandTitle.In(title) {
		at = at.with(place{before: frequent(evidence.Triggers(clues), 2)})
	}
	switch {
	case isTop && len(u.foreignScope()) > 0:
		at = place{patterns: u.foreignScope(), areas: areas, why: "the project gave it this scope for another tool"}
	case at.isSubject && (u.ordering() > maxOrdering || u.node.isSection() && !isTop):
		at.areas = evidence.Union(at.areas, found.Home(true)...)
	case at.isSubject:
	case at.why != "":
		at.areas = evidence.Union(at.areas, areas...)
	case !u.isRule && u.isPlainReference(title):
		return u.asReference()
	case deed.kind != nowhere && !isSure:
		return deed.with(place{before: frequent(evidence.Triggers(clues), 1)})
	case len(languages) > 0 && !isSure && (isTop || len(evidence.Words(title)) <= shortTitle):
		at.why = "its title names the language"
		at.areas = evidence.Union(languages, areas...)
	case len(areas) > 0:
		at.why = "the repository has `" + strings.Join(found.Best, "` and `") + "` there"
		at.areas = evidence.Union(p.ofKind(u, areas), at.areas...)
		if !isSure {
			at.doubt = "Does this govern these files, or only mention them?"
		}
	case isTop && u.isRule && len(p.namesake(u)) > 0:
		at.why = "it is called after these files"
		at.areas = p.namesake(u)
		at.doubt = "Does this govern these files, and no others?"
	case len(at.before) > 0 && !u.isReference():
		return place{kind: beforeCalls, before: at.before, why: "it is about these commands"}
	default:
		return place{}
	}
	at.kind = withFiles
	return at
}

// namesake returns the files that a rule's name alone stands for, as migrations.md does for the folders of that name.
func (p *planner) namesake(u unit) []evidence.Area {
	name := strings.TrimSuffix(path.Base(u.name), ".md")
	if !phrase.Among(name, "migrations frontend backend") {
		return nil
	}
	return p.repository.Folders(name)
}

// ofKind corrects the scope of a text on tests or components. The code that it names is what those use.
func (p *planner) ofKind(u unit, areas []evidence.Area) []evidence.Area {
	title := u.titleOf(u.node)
	switch {
	case phrase.TestTitle.In(title) && !phrase.TestDemand.In(u.doc.Slice(u.node.Range)):
		return p.repository.Tests(areas)
	case phrase.TestTitle.In(title):
		return evidence.Union(areas, p.repository.Tests(areas)...)
	case phrase.ViewTitle.In(title) && u.isRule && u.isTop(u.node):
		return evidence.Union(areas, p.repository.Views()...)
	}
	return areas
}

// density returns the mentions of the code in 100 tokens. A project that builds tools for agents has the names of its
// own workflow in its code, so talk of agents counts against a few mentions.
func (u unit) density(found evidence.Finding) float64 {
	const (
		agentTalkWeight = 0.4
		tokensPerName   = 200
	)
	mentions := found.Mentions
	if 100*mentions < sureDensity*float64(u.tokens) && found.Names*tokensPerName < u.tokens {
		for _, block := range u.blocks {
			mentions -= agentTalkWeight * float64(block.agentTalk)
		}
	}
	return 100 * mentions / float64(u.tokens)
}

// areasOf returns a unit's scope. A description belongs with the code that it describes. A rule names that code only as
// an example, and holds wherever the like may be written.
func (u unit) areasOf(found evidence.Finding) []evidence.Area {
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

// ordering returns the part of a unit's text that gives orders. Under a heading that is one, all of a section does,
// and all of a short entry. A long entry also tells a story.
func (u unit) ordering() float64 {
	const longEntry = 400 // tokens
	var ordering, all int
	for _, block := range u.blocks {
		length := 0
		for _, o := range block.orders {
			length += o.Len()
			if !block.Contains(o.Start) && (u.node.isSection() || u.tokens < longEntry) {
				length = block.Len()
			}
		}
		ordering += min(length, block.Len())
		all += block.Len()
	}
	return float64(ordering) / float64(all)
}

// subject returns the place that a unit names for itself: by a path in its heading, in a first sentence that says so
// or at the start of an entry, or by lying among the code.
func (p *planner) subject(u unit) place {
	if area, ok := p.repository.Around(u.name); ok && u.isTop(u.node) && !u.isMain && !u.isRule {
		return place{areas: []evidence.Area{area}, isSubject: true, why: "it lies in that folder"}
	}
	var opening markdown.Range
	marker := markdown.Range{Start: u.node.Start, End: min(u.node.Start+len("100. **["), u.node.End)}
	if spans := markdown.Within(u.doc.CodeSpans, marker); u.node.isEntry() && len(spans) > 0 {
		opening = spans[0].Range
	} else if u.node.isSection() {
		opening = u.node.head
	}
	paths := evidence.Read(u.doc, opening).Paths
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
		if area.Name != "" && area.Folder != "." && p.repository.Chance([]evidence.Area{beside}) < seldom {
			area = beside
		}
		at.areas = evidence.Union(at.areas, area)
		at.isSubject = u.node.isEntry() || u.ordering() <= 2*maxOrdering
		at.why = "it opens with `" + written + "`"
	}
	return at
}

// scopingPaths returns the paths in the first sentence of a range, if it opens with one or says what it is for.
func (f *file) scopingPaths(within markdown.Range) []string {
	first := sentences(f.doc, within)
	if len(first) == 0 || strings.TrimSpace(f.doc.Text[within.Start:first[0].Start]) != "" {
		return nil
	}
	text := f.doc.Slice(first[0])
	start, _ := phrase.Placing.Find(strings.ToLower(text))
	if start == 0 || phrase.Scoping.In(text) && !phrase.Excepting.In(text) {
		return evidence.Read(f.doc, first[0]).Paths
	}
	return nil
}

// deedPlace returns the place for a text whose title names a deed, such as committing.
func (p *planner) deedPlace(u unit, title string) place {
	calls := callsOfDeeds(title)
	if len(calls) == 0 {
		return place{}
	}
	at := place{kind: beforeCalls, before: calls, why: "its title names what these calls do"}
	const changelog phrase.List = "changelog*,release notes"
	if changelog.In(title) || phrase.Releasing.In(title) && changelog.In(u.doc.Slice(u.node.Range)) {
		for _, name := range p.repository.Locate("CHANGELOG.md") {
			at.areas = evidence.Union(at.areas, evidence.Area{Folder: ".", Name: path.Base(name)})
		}
	}
	return at
}

// A reference holds few orders, and is worth a rule from some size on: tables and samples sooner than prose.
const (
	maxOrderShare = 0.35
	minListing    = 200 // tokens
	minProse      = 800
)

func hasOrders(block *node) bool { return len(block.orders) > 0 }

// isPlainReference reports whether a unit is looked up though it names code: by its title, or as a tree of files.
func (u unit) isPlainReference(title string) bool {
	isTree := func(block *node) bool { return strings.Count(u.doc.Slice(block.Range), "├") > 5 }
	return u.tokens >= minListing && u.share(hasOrders) <= maxOrderShare &&
		(phrase.ReferenceTitle.In(title) || u.share(isTree) > 0.7)
}

// isReference reports whether a unit has few orders, and is mostly tables, samples and links, or long. Only in English
// is a bare imperative seen as an order, so other prose stays.
func (u unit) isReference() bool {
	listed := u.share(func(block *node) bool {
		hasSample := len(markdown.Within(u.doc.Fences, block.Range)) > 0
		return hasSample || block.kind == slim.Row || block.kind == slim.Item && len(block.clues.Paths) > 0
	})
	const tokensPerArticle = 100
	isEnglish := strings.Count(u.doc.Slice(u.node.Range), " the ")*tokensPerArticle > u.tokens
	return u.share(hasOrders) <= maxOrderShare &&
		(u.tokens >= minListing && listed >= 0.6 || u.tokens >= minProse && isEnglish)
}

func (u unit) asReference() place {
	isRow := func(block *node) bool { return block.kind == slim.Row }
	if phrase.InventoryTitle.In(u.titleOf(u.node)) && u.share(isRow) >= 0.4 && u.tokens >= minProse {
		return place{kind: inDocument, why: "it is a record, to be searched"}
	}
	return place{
		kind:   onRequest,
		before: frequent(evidence.Triggers(u.clues()), 2),
		why:    "it is a reference, and gives no order",
		doubt:  "Is this needed only when its topic comes up?",
	}
}

// frequent returns the few triggers that occur most often. Every task commits, so that takes more than a mention.
func frequent(triggers []string, least int) []string {
	const maxTriggers = 4
	counts := map[string]int{}
	for _, trigger := range triggers {
		counts[trigger]++
	}
	maps.DeleteFunc(counts, func(trigger string, count int) bool { return count < least || trigger == commitCall })
	sorted := heaviestFirst(counts)
	return sorted[:min(len(sorted), maxTriggers)]
}

func heaviestFirst(weights map[string]int) []string {
	return slices.SortedFunc(maps.Keys(weights), func(a, b string) int {
		return cmp.Or(weights[b]-weights[a], cmp.Compare(a, b))
	})
}

// patternsOf returns the patterns in a header's items, or nothing if the host would take them for no scope.
func patternsOf(items []string) []string {
	scope := pattern.NewScope(items...)
	if len(scope.Patterns) == 0 || slices.Contains(scope.Written, "**/*") {
		return nil
	}
	return scope.Written
}
