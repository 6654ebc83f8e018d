package planner

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	sorting "rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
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
	isNamed   bool // the text names its path itself, whatever it says of it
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
func (p *planner) chance(at place) float64 { return p.repository.ShareOf(p.loading(at)) }

// loading returns those tasks.
func (p *planner) loading(at place) evidence.Tasks {
	if slices.Contains(at.before, commitCall) {
		return p.repository.All()
	}
	return p.repository.Touching(at.areas)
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
	title := u.title()
	clues := u.clues()
	about := u.titleOf(u.node.section())
	if start, remark, _ := strings.Cut(about, " ("); len(strings.Fields(remark)) > phrase.NameWords {
		about = start // A long remark is about something else.
	}
	found := p.repository.Find(clues, about, u.isRule)
	density := u.density(found)
	isTop := u.isTop(u.node)
	var areas []evidence.Area
	if u.isAboutCode(found, density) {
		areas = p.ofFeature(u, found, about, u.areasOf(found))
	}
	isSure := len(areas) > 0 && density >= sureDensity
	deed := p.deedPlace(u, title)
	// Code has its branches and merges too. A text on the deed shows its command.
	isShown := func(call string) bool { return slices.Contains(deed.before, call) }
	if isSure && len(deed.areas) == 0 && !slices.ContainsFunc(evidence.Triggers(clues), isShown) {
		deed = place{}
	}
	unnumbered := title
	if isTop { // A version may follow a language, as in C++17.
		unnumbered = strings.Join(strings.FieldsFunc(title, unicode.IsDigit), " ")
	}
	languages := evidence.LanguageAreas(unnumbered)
	const shortTitle = 3 // words

	at := p.subject(u).with(deed)
	if !u.isRule && phrase.CommandTitle.In(title) {
		at = at.with(place{before: frequent(clues, 2)})
	}
	switch {
	case isTop && len(u.foreign) > 0:
		at = place{patterns: u.foreign, areas: areas, why: "the project has written this scope for it"}
		if !u.isRule { // A rule keeps its header.
			own := frontmatter.Read(u.doc.Text).Triggers()
			at = at.with(place{before: own.Before, keywords: own.Keywords})
		}
	case at.isSubject && (u.ordering() > maxOrdering || u.node.isSection() && !isTop):
		at.areas = evidence.Union(at.areas, found.Home(true)...)
	case at.isSubject:
	case at.isNamed:
		at.areas = evidence.Union(at.areas, areas...)
	case !u.isRule && u.isPlainReference(title):
		return u.asReference()
	case deed.kind != nowhere && !isSure:
		return deed.with(place{before: frequent(clues, 1)})
	case len(languages) > 0 && !isSure && (isTop || len(phrase.Words(title)) <= shortTitle):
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

// isAboutCode reports whether a unit mentions the code often enough to be placed with it.
func (u unit) isAboutCode(found evidence.Result, density float64) bool {
	isTop := u.isTop(u.node)
	isDense := density >= sureDensity && found.Names >= featureNames
	switch {
	case u.isMain && phrase.WorkTitle.Has(strings.ToLower(u.title())):
		return density >= sureDensity
	// Someone gave the text in a rule its company, or its scope, so it takes more to part it from them.
	case u.isScoped:
		return u.isOverlarge && isDense
	case u.isRule && !isTop:
		return isDense || u.isOverlarge && density >= minDensity
	}
	fitsTitle := isTop && found.TitleFit >= 0.3 || u.node.isSection() && found.TitleFit >= 0.7
	return density >= minDensity || fitsTitle && density >= minDensity/4
}

// density returns the mentions of the code in 100 tokens. A project that builds tools for agents has the names of its
// own workflow in its code, so talk of agents counts against a few mentions.
func (u unit) density(found evidence.Result) float64 {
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

// deedPlace returns the place for a text whose title names a deed, such as committing.
func (p *planner) deedPlace(u unit, title string) place {
	calls := callsOfDeeds(title)
	if len(calls) == 0 {
		return place{}
	}
	at := place{kind: beforeCalls, before: calls, why: "its title names what these calls do"}
	if phrase.Changelog.In(title) || phrase.Releasing.In(title) && phrase.Changelog.In(u.text()) {
		for _, name := range p.repository.Locate("CHANGELOG.md") {
			at.areas = evidence.Union(at.areas, evidence.Area{Folder: ".", Name: path.Base(name)})
		}
	}
	return at
}

// frequent returns the few triggers that occur most often. Every task commits, so that takes more than a mention.
func frequent(clues evidence.Clues, least int) []string {
	const maxTriggers = 4
	counts := map[string]int{}
	for _, trigger := range evidence.TriggersByProgram(clues) {
		counts[trigger]++
	}
	maps.DeleteFunc(counts, func(trigger string, count int) bool { return count < least || trigger == commitCall })
	sorted := heaviestFirst(counts)
	return sorted[:min(len(sorted), maxTriggers)]
}

func heaviestFirst(weights map[string]int) []string {
	return sorting.Sorted(maps.Keys(weights), func(a, b string) int {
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
