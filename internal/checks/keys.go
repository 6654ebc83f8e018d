package checks

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

const (
	citationOpen = "[→"
	maxCitation  = 500 // bytes

)

// decisionKey is a key where it is defined or cited.
type decisionKey struct {
	name string
	line int
}

func (k decisionKey) folded() string { return strings.ToLower(k.name) }

// definedKeys lists the keys of the decisions file, and gives its path.
func (p *pass) definedKeys() (path string, keys []decisionKey) {
	path, entry := p.configured(p.config.Decisions)
	if entry.Type != fsys.Regular {
		return path, nil
	}
	text := p.readConfigured(path)
	if !strings.Contains(text, "<!--") {
		return path, nil
	}
	// Without a parser, because the hook reads this file for every rule that cites it.
	end := 0
	for offset, line := range unfencedLines(text, 0) {
		for at := 0; strings.Contains(line[at:], "<!--"); {
			at += strings.Index(line[at:], "<!--") + len("<!--")
			comment, _, closed := strings.Cut(text[offset+at:min(offset+at+maxCitation, len(text))], "-->")
			label, names, _ := strings.Cut(comment, ":")
			if !closed || !strings.EqualFold(strings.TrimSpace(label), "key") || strings.Count(line[:at], "`")%2 == 1 {
				continue
			}
			number := strings.Count(text[end:offset], "\n") + 1
			if end = offset; len(keys) > 0 {
				number += keys[len(keys)-1].line - 1
			}
			for name := range strings.SplitSeq(names, ",") {
				keys = append(keys, decisionKey{strings.TrimSpace(name), number})
			}
		}
	}
	return path, slices.DeleteFunc(keys, func(key decisionKey) bool { return key.name == "" })
}

// citations gives each key that a text cites, with the offset of its citation.
func citations(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; strings.Contains(text[at:], citationOpen); {
			at += strings.Index(text[at:], citationOpen) + len(citationOpen)
			inside, after, closed := strings.Cut(text[at:min(at+maxCitation, len(text))], "]")
			if !closed || strings.HasPrefix(after, "(") { // a link
				continue
			}
			for name := range strings.SplitSeq(inside, ",") {
				name = strings.Trim(name, "→` \t\r\n\u00a0")
				if name != "" && isLiteralPath(name, ":") && !yield(at-len(citationOpen), name) {
					return
				}
			}
		}
	}
}

func keyMissing(p *pass) {
	citing := slices.DeleteFunc(p.subjects(), func(s subject) bool { return !strings.Contains(s.body(), citationOpen) })
	edited := p.confinedTo(p.config.Decisions)
	if len(citing) == 0 && !edited {
		return
	}
	_, keys := p.definedKeys()
	if len(keys) == 0 {
		return
	}
	defined := map[string]bool{}
	for _, key := range keys {
		defined[key.folded()] = true
	}
	for _, s := range citing {
		if p.InRepository(s.path) {
			p.reportMissingKeys(s, keys, defined)
		}
	}
	if !edited {
		return
	}
	// The edit may have taken a key away from under another file.
	others := slices.DeleteFunc(p.subjectsOf(p.Files(), nil), func(s subject) bool {
		return slices.Contains(p.only, s.path) || len(p.missingKeys(s, defined)) == 0
	})
	for _, s := range others {
		if len(p.shared([]*rules.File{s.file})) > 0 {
			p.reportMissingKeys(s, keys, defined)
		}
	}
}

// missingKeys lists each undefined key at its first citation outside code and comments.
func (p *pass) missingKeys(s subject, defined map[string]bool) []decisionKey {
	var missing []decisionKey
	var prose []markdown.Range
	seen := map[string]bool{}
	for offset, name := range citations(s.text) {
		key := decisionKey{name: name}
		if defined[key.folded()] || seen[key.folded()] {
			continue
		}
		outline := p.outline(s.path, s.Document)
		if prose == nil {
			prose = outline.Prose()
		}
		if inRanges(prose, offset) {
			key.line, seen[key.folded()] = outline.Line(offset), true
			missing = append(missing, key)
		}
	}
	return missing
}

func (p *pass) reportMissingKeys(s subject, keys []decisionKey, defined map[string]bool) {
	for _, missing := range p.missingKeys(s, defined) {
		way := "Correct the key"
		if meant := meantKey(keys, missing.name); meant != "" {
			way = "Write " + meant
		}
		p.report(diag.Finding{Path: s.path, Line: missing.line, Key: missing.folded(), Message: fmt.Sprintf(
			"%s defines no key %s, so the model cannot look up this decision. %s, or add <!-- key: %[2]s --> there.", p.config.Decisions, missing.name, way)})
	}
}

// meantKey gives the defined key that a name is, or else is a typo of, or "".
func meantKey(keys []decisionKey, name string) string {
	at := slices.IndexFunc(keys, func(key decisionKey) bool { return strings.EqualFold(key.name, name) })
	if at < 0 {
		at = slices.IndexFunc(keys, func(key decisionKey) bool {
			return levenshtein.ComputeDistance(key.folded(), strings.ToLower(name)) <= min(2, len(name)/3)
		})
	}
	if at < 0 {
		return ""
	}
	return keys[at].name
}

func keyOrphan(p *pass) {
	if p.only != nil && !p.confinedTo(p.config.Decisions) {
		return
	}
	path, keys := p.definedKeys()
	if len(keys) == 0 {
		return
	}
	files, skills := p.files, p.skills
	if p.only != nil {
		files, skills = p.allFiles(), p.Skills()
	}
	cited := map[string]bool{}
	for _, s := range p.subjectsOf(files, skills) {
		for _, name := range citations(s.text) {
			// A mistyped citation is one fault, which key-missing reports.
			if !cited[strings.ToLower(name)] {
				cited[strings.ToLower(name)], cited[strings.ToLower(meantKey(keys, name))] = true, true
			}
		}
	}
	first := map[string]int{}
	for _, key := range keys {
		if line, twice := first[key.folded()]; twice {
			p.report(diag.Finding{Path: path, Line: key.line, Key: key.folded() + " twice", Message: fmt.Sprintf(
				"The key %s is already defined on line %d, so a citation leads to two decisions. Rename one.", key.name, line)})
			continue
		}
		if first[key.folded()] = key.line; !cited[key.folded()] {
			p.report(diag.Finding{Path: path, Line: key.line, Key: key.folded(), Message: fmt.Sprintf(
				"No rule cites the key %s, so nothing leads the model to this decision. Add [→ %[1]s] to the rule that it explains.", key.name)})
		}
	}
}
