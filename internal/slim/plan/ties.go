package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
)

// tie is what binds a text to some files of the repository.
type tie struct {
	name  string // for the rule's file
	globs []string
	why   string
	// titled ties come from a heading or the file's name, and hold for the subsections too.
	titled   bool
	doubtful bool // it is only mentioned, and the section stays
	spans    bool // the text names several areas, and so has no tie
}

func (t tie) holds() bool { return len(t.globs) > 0 && !t.doubtful }

// fileTie gives what holds for all of a rule or an imported file: the language in its path, or that of its examples.
func (p *proposer) fileTie() tie {
	text := p.Markdown.Text
	saysWhyGlobal := headers.MeantForAll(text) || strings.HasPrefix(strings.TrimSpace(text[p.Parts[0].Start:]), "<!--")
	if !p.File.AtStart || !p.File.IsRule() && p.File.ImportedBy == nil || saysWhyGlobal {
		return tie{}
	}
	path, _ := fsys.Within(p.Base, p.File.Name)
	if folder := filepath.ToSlash(filepath.Dir(path)); folder != "." && !strings.HasPrefix(folder, "doc") && p.tree.sources[folder] >= 3 {
		found := tieTo([]string{folder}, "the file lies among the code of "+folder+"/")
		found.doubtful = true
		return found
	}
	found := p.namedLanguageTie(filepath.Dir(path), "the file's folder")
	if len(found.globs) == 0 {
		found = p.namedLanguageTie(filepath.Base(path), "the file's name")
	}
	if len(found.globs) == 0 {
		return p.exampleTie(markdown.Range{Start: p.Parts[0].Start, End: len(text)}, 3)
	}
	found.doubtful = false // rules for a language that is not there yet have no use before its first file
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
		if !found.holds() && (len(own.globs) > 0 || own.spans) || own.holds() && own.titled && !ofFile.holds() {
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
			entry.Why, entry.Review = "holds an import or the written map", found.holds()
		case global[part]:
			entry.Why = "needed before any file is touched"
		case len(found.globs) > 0 && unlimited().MatchString(section.Title+"\n"+p.Markdown.Slice(p.opening(section))):
			entry.Why, entry.Review, inherited[part] = found.why+", but seems to hold everywhere", true, tie{}
		default:
			p.weigh(part, found)
		}
	}
}

// ownTie gives none for what introduces or surveys the project, whichever folder it names.
func (p *proposer) ownTie(part int) tie {
	own := p.folderTie(p.Parts[part])
	if !own.holds() && !own.spans {
		if byType := p.typeTie(p.Parts[part]); byType.holds() || len(own.globs) == 0 {
			own = byType
		}
	}
	if p.introduces(part) && (!p.File.IsRule() || !own.titled) || len(own.globs) > 0 && generalTitle().MatchString(p.Parts[part].Title) {
		return tie{}
	}
	return own
}

// weigh accepts a tie for a part, or says why the part stays.
func (p *proposer) weigh(part int, found tie) {
	entry := &p.entries[part]
	if len(found.globs) == 0 {
		if found.spans {
			entry.Why = cmp.Or(entry.Why, "spans areas")
		}
	} else if found.doubtful {
		entry.Why, entry.Review = found.why+"; if it is about no more, scope it to "+strings.Join(found.globs, ", "), true
	} else if act := earlyAct(p.Markdown.Slice(p.Parts[part].Own()), found.titled); act != "" {
		entry.Why, entry.Review = found.why+`, but "`+act+`" may come before any file is touched`, true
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
