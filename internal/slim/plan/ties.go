package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
)

// fileTie gives what holds for all of a rule or an imported file: the language in its path, or that of its examples.
func (p *proposer) fileTie() tie {
	text := p.Markdown.Text
	saysWhyGlobal := rules.MeantForAll(text) || strings.HasPrefix(strings.TrimSpace(text[p.Parts[0].Start:]), "<!--")
	if !p.File.AtStart || !p.File.IsRule() && p.File.ImportedBy == nil || saysWhyGlobal {
		return tie{}
	}
	path, _ := rules.Within(p.Base, p.File.Name)
	if folder := filepath.ToSlash(filepath.Dir(path)); folder != "." && !strings.HasPrefix(folder, "doc") && p.tree.sources[folder] >= 3 {
		return tie{name: slug(folder), globs: []string{slim.Literal(folder) + "/**"}, why: "the file lies among the code of " + folder + "/", doubtful: true}
	}
	found := p.namedLanguageTie(filepath.Dir(path), "the file's folder")
	if len(found.globs) == 0 {
		found = p.namedLanguageTie(filepath.Base(path), "the file's name")
	}
	if len(found.globs) == 0 {
		return p.exampleTie(markdown.Range{Start: p.Parts[0].Start, End: len(text)}, 3)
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
		own, found := p.ownTie(part), inherited[part]
		if !found.holds() || own.holds() && own.titled && !ofFile.holds() {
			found = own
		}
		// A line that opens a section with its folder stands for the subsections as well as a heading does.
		if found.holds() && (found.titled || entry.Tokens < minRuleTokens) {
			inherited[part] = found
		}
		if !p.introduces(part) || p.File.IsRule() {
			global[part] = global[part] || globalTitle().MatchString(section.Title)
		}
		switch {
		case anchored[part]:
			entry.Why = "holds an import or the written map"
		case global[part]:
			entry.Why = "needed before any file is touched"
		default:
			p.weigh(part, found)
		}
	}
}

// ownTie gives none for what introduces or surveys the project, whichever folder it names.
func (p *proposer) ownTie(part int) tie {
	own := p.tieOf(p.Parts[part])
	if p.introduces(part) && (!p.File.IsRule() || !own.titled) || generalTitle().MatchString(p.Parts[part].Title) {
		return tie{}
	}
	return own
}

// weigh accepts a tie for a part, or says why the part stays.
func (p *proposer) weigh(part int, found tie) {
	entry := &p.entries[part]
	if len(found.globs) == 0 {
		if found.spans {
			entry.Why = "spans areas"
		}
	} else if act := actInText().FindString(p.Markdown.Slice(p.Parts[part].Own())); act != "" {
		entry.Why, entry.Review = found.why+`, but "`+act+`" may come before any file is touched`, true
	} else if found.faint {
		entry.Why, entry.Review = found.why+"; too little to scope it to "+strings.Join(found.globs, ", "), true
	} else {
		p.ties[part] = found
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
		if len(below) == 0 || p.entries[part].To != keep || p.introduces(part) && !p.File.IsRule() ||
			strings.TrimSpace(p.Markdown.Text[section.BodyStart:section.OwnEnd]) != "" {
			continue
		}
		if !slices.ContainsFunc(below, func(t tie) bool { return !t.holds() || !slices.Equal(t.globs, below[0].globs) }) {
			p.ties[part] = below[0]
		}
	}
}
