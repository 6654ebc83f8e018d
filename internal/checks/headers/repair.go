package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

// maxRepairs is how many causes are removed from one header, each of which can hide the next.
const maxRepairs = 16

// splice replaces a range of a text.
type splice struct {
	span
	text string
}

func insert(at int, text string) splice { return splice{span{at, at}, text} }

// spliced applies edits that are in order and do not overlap.
func spliced(text string, edits []splice) string {
	var out strings.Builder
	at := 0
	for _, edit := range edits {
		out.WriteString(text[at:edit.start])
		out.WriteString(edit.text)
		at = edit.end
	}
	return out.String() + text[at:]
}

// Repair gives a rule's text without those of its faults that are wanted gone and have one right repair.
func Repair(p *rules.Project, file *rules.File, text string, wanted func(Effect) bool) string {
	return examine(text, siteOf(p, file)).repair(wanted)
}

// repair changes nothing unless the host will read the result as it is meant.
func (e *exam) repair(wanted func(Effect) bool) string {
	now := e
	for range maxRepairs {
		troubles := now.troubles()
		next := slices.IndexFunc(troubles, func(t trouble) bool { return t.edits != nil && wanted(t.Effect) })
		if next >= 0 {
			now = examine(spliced(now.text, troubles[next].edits), e.site)
			continue
		}
		// A rule that loads always is better than one that misses its files.
		misses := slices.ContainsFunc(troubles, func(t trouble) bool { return t.Effect == Never })
		if _, misread := now.misreading(); misread || len(now.scope.Patterns) == 0 || misses && len(e.scope.Patterns) == 0 {
			break
		}
		return now.text
	}
	return e.text
}

// yields reports whether the host reads exactly these patterns after the edits.
func (e *exam) yields(edits []splice, patterns []string) bool {
	return slices.Equal(frontmatter.Read(spliced(e.text, edits)).Scope().Written, patterns)
}

// restate gives the smallest edit after which the key's words have these values, quoted where that is asked for.
func (e *exam) restate(key *scopeKey, values []string, quote func(word) bool) []splice {
	var patterns []string
	var inPlace, quoted []splice
	for i, w := range key.words {
		patterns = append(patterns, pattern.SplitAtCommas(values[i])...)
		if values[i] == w.value && !quote(w) {
			continue
		}
		edit := splice{w.span, Quote(values[i])}
		quoted = append(quoted, edit)
		if !quote(w) && (w.quote == '\'' || w.quote == 0) {
			edit.text = strings.Replace(e.text[w.start:w.end], w.value, values[i], 1)
		}
		inPlace = append(inPlace, edit)
	}
	for _, edits := range [...][]splice{inPlace, quoted, e.rewrite(key, patterns)} {
		if e.yields(edits, patterns) && (!key.doubtful || len(edits) > 0 && edits[0].start >= key.value.start) {
			return edits
		}
	}
	return nil
}

// rewrite replaces a field with a plain list of patterns. Its comments move to the key's line.
func (e *exam) rewrite(key *scopeKey, patterns []string) []splice {
	indent := key.row.text[:key.row.indent()]
	field := strings.Join(append([]string{"paths:"}, key.comments...), " ") + e.list(indent, patterns)
	return []splice{{span{key.row.start + len(indent), key.value.end}, field}}
}

func (e *exam) list(indent string, patterns []string) string {
	bullet := e.ending() + indent + "  - "
	return bullet + strings.Join(quoteAll(patterns), bullet)
}
