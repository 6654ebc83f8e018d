package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/slim"
)

// Below these sizes in tokens, the pointer or the line in the map would cost about as much as the text.
const (
	minDocumentTokens = 100
	minRuleTokens     = 60
)

type proposer struct {
	*slim.Source
	Parts     []markdown.Section // as they were written
	tree      *Tree
	languages []language
	prose     []markdown.Range
	entries   []Entry // one for each part
	ties      []tie   // of the parts that go to a rule
	siblings  map[string]int
	taken     map[string]bool
}

// Propose gives each section a place by what it names. In doubt a section stays, and is marked for review.
func Propose(source *slim.Source, tree *Tree) *Plan {
	p := &proposer{
		Source: source, tree: tree, languages: languages(), prose: source.Markdown.Prose(),
		ties: make([]tie, len(source.Parts)), taken: map[string]bool{},
	}
	for part, section := range source.Parts {
		p.Parts = append(p.Parts, source.Written(part))
		p.entries = append(p.entries, Entry{Section: source.Heading(part), Line: section.Line, Tokens: source.Tokens(part), To: keep})
	}
	p.placeRecords()
	p.placeAccounts()
	switch {
	case source.File == nil: // a skill's body loads when it is used, and gains nothing from a scope
	case slices.ContainsFunc(headers.Lint(source.Project, source.File), isIgnoredScope):
		for i := range p.entries {
			p.entries[i].Why = cmp.Or(p.entries[i].Why, "the rule has a scope that Claude Code ignores; run rulekeeper fix first")
		}
	default:
		p.siblings = p.countSiblings()
		p.findTies()
		p.carryBareHeadings()
		p.placeRules()
	}
	if source.Blank(0) {
		p.entries = p.entries[1:]
	}
	return &Plan{Version: version, File: source.Name(), Checksum: source.Checksum(), Sections: p.entries}
}

func (p *proposer) stem() string { return slug(strings.TrimSuffix(filepath.Base(p.Path), ".md")) }

func tokensOf(entries []Entry) int {
	total := 0
	for _, entry := range entries {
		total += entry.Tokens
	}
	return total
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
	var patterns []string
	for _, glob := range first.globs {
		patterns = append(patterns, slim.Anchor(glob, p.BaseFiles))
	}
	total := 0
	for _, part := range parts {
		total += p.entries[part].Tokens
	}
	if total < minRuleTokens || !p.File.AtStart && !p.narrows(patterns) {
		return
	}
	folder, name := filepath.Join(p.Base, ".claude", "rules"), cmp.Or(first.name, "rule")
	if p.ForEveryProject() {
		folder = filepath.Join(p.ConfigDir, "rules")
	}
	if p.File.IsRule() || strings.Contains(filepath.ToSlash(p.File.Name), "/.claude/rules/") {
		name = strings.Join(slices.Compact([]string{p.stem(), name}), "-")
	}
	to, tokens, size := "", 0, 0
	whole := len(parts) == len(p.Parts) || len(parts) == len(p.Parts)-1 && p.Blank(0)
	inPlace := whole && p.File.IsRule() && len(p.File.Written) == 0 && p.File.Chars <= rules.CutAt200k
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
		entry.To, entry.Paths, entry.Why, entry.Review = to, patterns, "", false
		if found := p.ties[part]; i == 0 || parts[i-1] != part-1 || p.ties[part-1].why != found.why {
			entry.Why = found.why
		}
	}
}

// narrows reports whether patterns cover some, and not all, of what a source that loads on demand covers.
func (p *proposer) narrows(patterns []string) bool {
	if !strings.HasSuffix(patterns[0], "/**") {
		return false // a file type would take in more than the source as soon as the repository grows
	}
	covered := p.BaseFiles
	if p.File.Scoped {
		covered = slim.Matching(p.File.Scope, covered)
	}
	scope := pattern.NewScope(patterns...)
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
		if _, entry := p.Resolve(path); entry.Type == fsys.Missing && !p.taken[path] {
			p.taken[path] = true
			return p.Show(path)
		}
		path = filepath.Join(folder, name+"-"+strconv.Itoa(n)+extension)
	}
}

func isIgnoredScope(fault diag.Finding) bool { return fault.Check == headers.ScopeIgnored }
