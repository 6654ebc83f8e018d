package checks

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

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
func definedKeys(p *lint.Pass) (path string, keys []decisionKey) {
	path, entry := configured(p, p.Config.Decisions)
	if entry.Type != fsys.Regular {
		return path, nil
	}
	text := readConfigured(p, path)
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

var keyMissing = lint.Check{
	ID:    "key-missing",
	Level: diag.Error,
	Trigger: "`[→ key]` or `[→ a, b]` cites a key that no `<!-- key: key -->` in the decisions file defines " +
		"(`decisions:`, by default `docs/decisions.md`). Active once that file defines a key.",
	Advice: "A key lets a rule stay short while its reasons stand in a file that does not load. A search for a " +
		"missing key finds nothing. Correct the key, or define it beside its decision.",
	Needs: lint.Text,
	Run:   runKeyMissing,
}

func runKeyMissing(p *lint.Pass) {
	citing := slices.DeleteFunc(selectedSubjects(p), func(s subject) bool { return !strings.Contains(s.body(), citationOpen) })
	edited := confinedTo(p, p.Config.Decisions)
	if len(citing) == 0 && !edited {
		return
	}
	_, keys := definedKeys(p)
	if len(keys) == 0 {
		return
	}
	defined := map[string]bool{}
	for _, key := range keys {
		defined[key.folded()] = true
	}
	for _, s := range citing {
		if p.InRepository(s.path) {
			reportMissingKeys(p, s, keys, defined)
		}
	}
	if !edited {
		return
	}
	// The edit may have taken a key away from under another file.
	others := slices.DeleteFunc(subjectsOf(p, p.Files(), nil), func(s subject) bool {
		return p.Selected.Names(s.path) || len(missingKeys(p, s, defined)) == 0
	})
	for _, s := range others {
		if len(p.SharedAmong([]*rules.File{s.file})) > 0 {
			reportMissingKeys(p, s, keys, defined)
		}
	}
}

// missingKeys lists each undefined key at its first citation outside code and comments.
func missingKeys(p *lint.Pass, s subject, defined map[string]bool) []decisionKey {
	var missing []decisionKey
	var prose []markdown.Range
	seen := map[string]bool{}
	for offset, name := range citations(s.text) {
		key := decisionKey{name: name}
		if defined[key.folded()] || seen[key.folded()] {
			continue
		}
		outline := s.Markdown()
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

func reportMissingKeys(p *lint.Pass, s subject, keys []decisionKey, defined map[string]bool) {
	for _, missing := range missingKeys(p, s, defined) {
		way := "Correct the key"
		if meant := meantKey(keys, missing.name); meant != "" {
			way = "Write " + meant
		}
		p.Report(diag.Finding{Path: s.path, Line: missing.line, Key: missing.folded(), Message: fmt.Sprintf(
			"%s defines no key %s, so the model cannot look up this decision. %s, or add <!-- key: %[2]s --> there.", p.Config.Decisions, missing.name, way)})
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

var keyOrphan = lint.Check{
	ID:    "key-orphan",
	Level: diag.Warning,
	Trigger: "The decisions file defines a key that no instruction file, skill or agent cites, or defines one twice. A " +
		"key whose citation is only mistyped is left to `key-missing`.",
	Advice: "Nothing leads the model to that decision, or a citation leads to two. Cite the key in its rule, or " +
		"rename one of the two.",
	Needs: lint.Text | lint.Listing | lint.Neighbours,
	Run:   runKeyOrphan,
}

func runKeyOrphan(p *lint.Pass) {
	if !p.Selected.Whole() && !confinedTo(p, p.Config.Decisions) {
		return
	}
	path, keys := definedKeys(p)
	if len(keys) == 0 {
		return
	}
	files, skills := p.Selected.Files, p.Selected.Skills
	if !p.Selected.Whole() {
		files, skills = p.Instructions(), p.Skills()
	}
	cited := map[string]bool{}
	for _, s := range subjectsOf(p, files, skills) {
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
			p.Report(diag.Finding{Path: path, Line: key.line, Key: key.folded() + " twice", Message: fmt.Sprintf(
				"The key %s is already defined on line %d, so a citation leads to two decisions. Rename one.", key.name, line)})
			continue
		}
		if first[key.folded()] = key.line; !cited[key.folded()] {
			p.Report(diag.Finding{Path: path, Line: key.line, Key: key.folded(), Message: fmt.Sprintf(
				"No rule cites the key %s, so nothing leads the model to this decision. Add [→ %[1]s] to the rule that it explains.", key.name)})
		}
	}
}
