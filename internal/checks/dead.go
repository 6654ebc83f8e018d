package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/repo"
	"rulekeeper/internal/rules"
)

// idleness is a rule's patterns that match nothing.
type idleness struct {
	rule     *rules.File
	patterns []string
	all      bool
}

func scopeDead(p *pass) {
	scoped := p.soundlyScoped()
	if len(scoped) == 0 {
		return
	}
	listing := rules.NewFileList(p.Root, p.repository())
	var idle []idleness
	var samples []string
	for _, rule := range scoped {
		found := idleness{rule: rule, all: !listing.Matches(rule)}
		for _, pattern := range rule.Written {
			if pattern[0] != '!' && !slices.Contains(found.patterns, pattern) && (found.all || !listing.Matches(rule.WithScope(pattern))) {
				found.patterns = append(found.patterns, pattern)
			}
		}
		if len(found.patterns) > 0 {
			idle, samples = append(idle, found), append(samples, rule.WithScope(found.patterns...).Samples()...)
		}
	}
	unseen, folders := p.unlisted(samples), &folderIndex{files: p.repository()}
	for _, found := range idle {
		patterns := slices.DeleteFunc(slices.Clone(found.patterns), func(pattern string) bool {
			return slices.ContainsFunc(found.rule.WithScope(pattern).Samples(), func(sample string) bool { return unseen[sample] })
		})
		found.all, found.patterns = found.all && len(patterns) == len(found.patterns), patterns
		p.reportIdle(found, listing, folders)
	}
}

// soundlyScoped lists the repository's scoped rules, without those that scope-never speaks about.
func (p *pass) soundlyScoped() []*rules.File {
	return slices.DeleteFunc(slices.Clone(p.files), func(file *rules.File) bool {
		return !file.Scoped || file.Foreign || file.Owner != rules.Team || !p.InRepository(file.Base) ||
			slices.ContainsFunc(p.FaultsOf(file), func(fault rules.Fault) bool { return fault.Effect == rules.Never })
	})
}

// unlisted tells which of these absolute paths could exist without being listed:
// git ignores them, or they lie in a submodule or behind a link.
func (p *pass) unlisted(paths []string) map[string]bool {
	hidden := map[string]bool{}
	var ask []string
	for _, absolute := range paths {
		relative, inside := rules.Within(p.Root, absolute)
		if real, _ := p.Resolve(absolute); real != absolute || !p.hurried && p.isUnderEntry(relative) {
			hidden[absolute] = true
		} else if inside && relative != "" {
			ask = append(ask, relative)
		}
	}
	ignored, err := repo.Ignored(p.ctx, p.Checkout, ask)
	p.fail(err)
	for _, relative := range ignored {
		hidden[filepath.Join(p.Root, relative)] = true
	}
	return hidden
}

func (p *pass) isUnderEntry(relative string) bool {
	for dir := path.Dir(relative); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, listed := slices.BinarySearch(p.repository(), dir); listed {
			_, entry := p.Resolve(filepath.Join(p.Root, dir))
			return entry.Type == rules.Folder
		}
	}
	return false
}

func (p *pass) reportIdle(found idleness, listing *rules.FileList, folders *folderIndex) {
	rule := found.rule
	base, _ := rules.Within(p.Root, rule.Base)
	for _, pattern := range found.patterns {
		finding := Finding{Path: rule.Path, Line: p.patternLine(rule, pattern), Key: pattern, Level: config.Advice}
		remedy := "Correct it, unless the files are yet to come."
		if escaped := rules.EscapeBrackets(pattern); escaped != pattern && listing.Matches(rule.WithScope(escaped)) {
			finding.Level, remedy = config.Off, "Its brackets make a character class. Write "+rules.Quote(escaped)+"."
		} else if better := folders.nearest(base, pattern, func(better string) bool { return listing.Matches(rule.WithScope(better)) }); better != "" {
			remedy = "The nearest folder with such files gives " + rules.Quote(better) + "."
		}
		subject := display.Shorten(pattern, 100) + " matches no file in the repository"
		if !found.all {
			finding.Message = subject + ", so it adds nothing to this rule's scope. " + remedy
			p.report(finding)
			continue
		}
		if len(found.patterns) > 1 {
			subject += ", nor does any other pattern here"
		}
		finding.Key, finding.Level = "", config.Off
		finding.Message = fmt.Sprintf("%s, so Claude Code loads this rule (%s) for none of them. %s", subject, display.Count(rule.Tokens, "token"), remedy)
		p.report(finding)
		return
	}
}

func (p *pass) patternLine(rule *rules.File, pattern string) int {
	text, err := p.Read(rule.Path)
	p.fail(err)
	return rules.PatternLine(text, pattern)
}

// folderIndex lists the folders of sorted files when it is first asked.
type folderIndex struct {
	files   []string
	folders []string
}

func (x *folderIndex) all() []string {
	if x.folders == nil {
		previous := ""
		for _, file := range x.files {
			for dir := file; strings.Contains(dir, "/"); {
				if dir = dir[:strings.LastIndexByte(dir, '/')]; len(previous) > len(dir) && previous[len(dir)] == '/' && strings.HasPrefix(previous, dir) {
					break
				}
				x.folders = append(x.folders, dir)
			}
			previous = file
		}
	}
	return x.folders
}

// nearest gives the pattern with its folder replaced by one that was moved, renamed or mistyped, and that works.
func (x *folderIndex) nearest(base, pattern string, works func(string) bool) string {
	const tries = 5
	pattern = strings.TrimPrefix(pattern, "/")
	end := strings.LastIndexByte(pattern[:strings.IndexAny(pattern+"*", `*?[{\`)], '/')
	if end < 0 {
		return ""
	}
	named := pattern[:end]
	name, limit := path.Base(named), max(2, len(path.Base(named))/3)
	distances := map[string]int{}
	var near []string
	for _, folder := range x.all() {
		folder, inside := strings.CutPrefix(folder, base+"/")
		if !inside && base != "" {
			continue
		}
		other := path.Base(folder)
		sibling := strings.HasPrefix(named, folder[:len(folder)-len(other)]) && strings.Count(folder, "/") == strings.Count(named, "/")
		if other == name || sibling && (strings.HasPrefix(other, name) || strings.HasPrefix(name, other) || levenshtein.ComputeDistance(other, name) <= limit) {
			near, distances[folder] = append(near, folder), levenshtein.ComputeDistance(folder, named)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	for _, folder := range near[:min(len(near), tries)] {
		if better := rules.EscapeBrackets(folder) + pattern[end:]; works(better) {
			return better
		}
	}
	return ""
}
