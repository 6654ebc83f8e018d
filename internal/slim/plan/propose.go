package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
)

// Below these sizes in tokens, the pointer or the line in the map would cost about as much as the text.
const (
	minDocumentTokens = 100
	minRuleTokens     = 60
)

type proposer struct {
	*slim.Source
	tree      *tree
	languages []language
	prose     []markdown.Range
	entries   []Entry // one for each part
	ties      []tie   // of the parts that go to a rule
	taken     map[string]bool
}

// Propose gives each section a place by what it names. In doubt a section stays.
func Propose(source *slim.Source) *Plan {
	p := &proposer{
		Source: source, tree: newTree(source.BaseFiles), languages: languages(), prose: source.Markdown.Prose(),
		ties: make([]tie, len(source.Parts)), taken: map[string]bool{},
	}
	for part, section := range source.Parts {
		p.entries = append(p.entries, Entry{Section: source.Heading(part), Line: section.Line, Tokens: source.Tokens(part), To: keep})
	}
	p.placeRecords()
	if source.File != nil { // a skill's body loads when it is used, and gains nothing from a scope
		p.findTies()
		p.carryBareHeadings()
		p.placeRules()
	}
	if source.Blank(0) {
		p.entries = p.entries[1:]
	}
	return &Plan{Version: version, File: source.Name(), Checksum: source.Checksum(), Sections: p.entries}
}

func (p *proposer) placeRecords() {
	for _, record := range p.Markdown.Records() {
		first := record.Section + 1
		entries := p.entries[first : first+max(len(markdown.Within(p.Markdown.Sections, record.Range)), 1)]
		if tokensOf(entries) < minDocumentTokens {
			continue
		}
		to := p.newFile(filepath.Join(p.Base, "docs"), cmp.Or(slug(p.Parts[first].Title), string(record.Kind)))
		for i := range entries {
			entries[i].To = to
		}
		entries[0].Why = "a record (" + string(record.Kind) + ")"
	}
}

func tokensOf(entries []Entry) int {
	total := 0
	for _, entry := range entries {
		total += entry.Tokens
	}
	return total
}

// fileTie gives what holds for all of a rule or an imported file: the language in its path, or that of its examples.
func (p *proposer) fileTie() tie {
	if !p.File.AtStart || p.File.Kind != rules.Rule && p.File.ImportedBy == nil {
		return tie{}
	}
	path, _ := rules.Within(p.Base, p.File.Name)
	found := p.namedLanguageTie(filepath.Dir(path), "the file's folder")
	if len(found.globs) == 0 {
		found = p.namedLanguageTie(filepath.Base(path), "the file's name")
	}
	if len(found.globs) == 0 {
		return p.exampleTie(markdown.Range{Start: p.Parts[0].Start, End: len(p.Markdown.Text)}, 3)
	}
	found.faint = false // rules for a language that is not there yet have no use before its first file
	return found
}

func (p *proposer) findTies() {
	ofFile, anchored := p.fileTie(), p.Anchored()
	inherited := make([]tie, len(p.Parts))
	global := make([]bool, len(p.Parts))
	for part, section := range p.Parts {
		entry := &p.entries[part]
		if inherited[part] = ofFile; section.Parent >= 0 {
			inherited[part], global[part] = inherited[section.Parent], global[section.Parent]
		}
		if entry.To != keep || p.Blank(part) {
			continue
		}
		own := p.tieOf(section)
		if p.introduces(part) && (p.File.Kind != rules.Rule || !own.titled) {
			own = tie{}
		}
		found := inherited[part]
		if !found.holds() || own.holds() && own.titled && !ofFile.holds() {
			found = own
		}
		// A line that opens a section with its folder stands for the subsections as well as a heading does.
		if found.holds() && (found.titled || p.entries[part].Tokens < minRuleTokens) {
			inherited[part] = found
		}
		global[part] = global[part] || (globalTitle().MatchString(section.Title) && (!p.introduces(part) || p.File.Kind == rules.Rule)) ||
			generalTitle().MatchString(section.Title) && !found.titled && !ofFile.holds()
		switch act := actInText().FindString(p.Markdown.Slice(section.Own())); {
		case anchored[part]:
			entry.Why = "holds an import or the written map"
		case global[part]:
			entry.Why = "needed before any file is touched"
		case found.spans:
			entry.Why = "spans areas"
		case len(found.globs) == 0:
		case act != "":
			entry.Why, entry.Review = found.why+`, but "`+act+`" may come before any file is touched`, true
		case found.faint:
			entry.Why, entry.Review = found.why+"; too little to scope it to "+strings.Join(found.globs, ", "), true
		default:
			p.ties[part] = found
		}
	}
}

// introduces reports whether a part is the title or the preamble, which speak for the whole file.
func (p *proposer) introduces(part int) bool {
	return part == 0 || part == 1 && p.Subtree(1) == len(p.Parts) && p.Parts[1].Level == 1
}

// carryBareHeadings sends a heading with no text of its own after its subsections, if they all go one way.
func (p *proposer) carryBareHeadings() {
	for part := len(p.Parts) - 1; part > 0; part-- {
		section, below := p.Parts[part], p.ties[part+1:p.Subtree(part)]
		if len(below) == 0 || p.entries[part].To != keep || p.introduces(part) && p.File.Kind != rules.Rule ||
			strings.TrimSpace(p.Markdown.Text[section.BodyStart:section.OwnEnd]) != "" {
			continue
		}
		if !slices.ContainsFunc(below, func(t tie) bool { return !t.holds() || !slices.Equal(t.globs, below[0].globs) }) {
			p.ties[part] = below[0]
		}
	}
}

func (p *proposer) placeRules() {
	var order []string
	groups := map[string][]int{}
	for part, found := range p.ties {
		if key := strings.Join(found.globs, ","); found.holds() {
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], part)
		}
	}
	for _, key := range order {
		p.placeGroup(groups[key])
	}
}

// placeGroup sends the parts with one scope to a new rule, or to several that each stay within the budget.
func (p *proposer) placeGroup(parts []int) {
	first := p.ties[parts[0]]
	patterns, err := slim.Spell(first.globs, p.Base, p.BaseFiles)
	total := 0
	for _, part := range parts {
		total += p.entries[part].Tokens
	}
	if err != nil || total < minRuleTokens || !p.File.AtStart && !p.narrows(patterns) {
		return
	}
	folder, name := filepath.Join(p.Base, ".claude", "rules"), cmp.Or(first.name, "rule")
	if p.File.Kind == rules.Rule || p.File.ImportedBy != nil {
		stem := slug(strings.TrimSuffix(filepath.Base(p.File.Name), ".md"))
		name = strings.Join(slices.Compact([]string{stem, name}), "-")
	}
	to, tokens, size := "", 0, 0
	inPlace := total == tokensOf(p.entries) && p.File.Kind == rules.Rule && p.File.ImportedBy == nil && len(p.File.Written) == 0 && p.File.Chars <= rules.CutAt200k
	if inPlace {
		to = p.Name()
	}
	for i, part := range parts {
		entry, length := &p.entries[part], p.Parts[part].Own().Len()
		const room = rules.CutAt200k * 9 / 10 // links grow as they are adjusted
		if length > room {
			entry.Why, entry.Review = p.ties[part].why+", but is too long for a scoped rule; give it subsections", true
			continue
		}
		if tokens, size = tokens+entry.Tokens, size+length; !inPlace && (to == "" || tokens > p.Config.Budget.File || size > room) {
			to, tokens, size = p.newFile(folder, name), entry.Tokens, length
		}
		entry.To, entry.Paths = to, patterns
		if found := p.ties[part]; i == 0 || parts[i-1] != part-1 || p.ties[part-1].why != found.why || p.ties[part-1].doubtful != found.doubtful {
			entry.Why, entry.Review = found.why, found.doubtful
		}
	}
}

// narrows reports whether patterns cover some, and not all, of what a source that loads on demand covers.
func (p *proposer) narrows(patterns []string) bool {
	covered := p.BaseFiles
	if p.File.Scoped {
		covered = slim.Matching(p.File.Scope, covered)
	}
	scope := rules.NewScope(patterns...)
	within := len(slim.Matching(scope, covered))
	return within > 0 && within < len(covered) && within == len(slim.Matching(scope, p.BaseFiles))
}

// newFile gives a path that neither exists nor is in the plan yet.
func (p *proposer) newFile(folder, name string) string {
	extension := ".md"
	if strings.HasSuffix(p.Path, ".local.md") {
		extension = ".local.md"
	}
	path := filepath.Join(folder, name+extension)
	for n := 2; ; n++ {
		if _, entry := p.Resolve(path); entry.Type == rules.Missing && !p.taken[path] {
			p.taken[path] = true
			return p.Show(path)
		}
		path = filepath.Join(folder, name+"-"+strconv.Itoa(n)+extension)
	}
}
