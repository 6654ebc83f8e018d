package headers

import (
	"strings"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
)

// maxFieldRows bounds the search for the bad line within one field, which parses the field once per row.
const maxFieldRows = 64

func isStrictYAML(text string) bool {
	_, ok := frontmatter.ParseYAML(strings.ReplaceAll(text, "\r\n", "\n"))
	return ok
}

// brokenField finds the line, outside key, that makes the whole header unreadable.
func (e *exam) brokenField(effect Effect, key *scopeKey, valid func(string) bool) (trouble, bool) {
	for first := 0; first < len(e.rows) && e.host.Fields == nil; first++ {
		start := e.rows[first]
		if start.filler() {
			continue
		}
		end := e.fieldEnd(first)
		if _, _, isField := cutKey(start.text); !isField {
			end = first + 1
		}
		rows := e.rows[first:end]
		first = end - 1
		if start.start == key.row.start || valid(e.text[start.start:rows[len(rows)-1].end()]) {
			continue
		}
		good := min(len(rows)-1, maxFieldRows)
		for good > 0 && !valid(e.text[start.start:rows[good-1].end()]) {
			good--
		}
		return e.brokenRow(effect, rows[good:], key), true
	}
	return trouble{}, false
}

// brokenRow is for rows[0]. The other rows are the rest of its field.
func (e *exam) brokenRow(effect Effect, rows []row, key *scopeKey) trouble {
	bad := rows[0]
	found := e.trouble(effect, bad.start, cite(bad.text)+" is not valid YAML", "Correct this line, or move it below the header.")
	if bad.start < key.row.start && key.row.start <= rows[len(rows)-1].start {
		return found
	}
	for i, r := range rows {
		_, at, isField := cutKey(r.text)
		isItem := strings.HasPrefix(jstext.TrimLeft(r.text), "- ")
		if isItem {
			at = r.indent() + 1
		}
		value := jstext.Trim(r.text[at:])
		if i > 0 && !isItem || !isField && !isItem || value == "" {
			break
		}
		if isStrictYAML(jstext.TrimLeft(r.text)) && jstext.TrimLeft(r.text[at:]) != r.text[at:] {
			continue
		}
		if isItem {
			value = withoutComment(value)
		}
		start := r.start + at + strings.Index(r.text[at:], value)
		edit := splice{span{r.start + at, start + len(value)}, ""}
		if inside, length := quotedWord(value[1:], '"'); value[0] == '"' && length == len(value)-1 && !strings.Contains(inside, `"`) {
			value = inside
		}
		edit.text = " " + Quote(value)
		if !strings.HasSuffix(r.text[:at], ":") && !isItem {
			edit.start, edit.text = r.start+len(strings.TrimRight(r.text[:at], " =：")), ": "+e.text[start:edit.end]
		}
		found.Remedy, found.edits = "Put its value in quotes.", append(found.edits, edit)
	}
	return found
}
