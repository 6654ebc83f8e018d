package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

// whyIgnored names the first thing that keeps the host from the patterns.
func (e *exam) whyIgnored() trouble {
	if found, ok := e.fenceTrouble(); ok {
		return found
	}
	key := e.meant()
	if !key.isPaths() {
		return e.keyTrouble(key)
	}
	return e.syntaxTrouble(Ignored, key)
}

func (e *exam) fenceTrouble() (trouble, bool) {
	top, ending := len(e.text)-len(strings.TrimPrefix(e.text, frontmatter.ByteOrderMark)), e.ending()
	switch mark := e.open.start + e.open.indent(); {
	case e.earlier.text != "":
		found := e.trouble(Ignored, mark, "the patterns are in a second header", "Join the two headers.")
		if jstext.Trim(e.text[e.earlier.next:mark]) == "" {
			found.edits = []splice{{span{e.earlier.start, e.open.next}, ""}}
		}
		return found, true
	case e.open.text == "":
		return e.trouble(Ignored, mark, "the header has no opening ---", "Make --- the first line.", insert(mark, fence+ending)), true
	case e.close.text == "":
		closing := fence + ending
		if !strings.HasSuffix(e.text[:e.close.start], "\n") {
			closing = ending + closing
		}
		return e.trouble(Ignored, mark, "the header has no closing ---", "Add a line of --- after its last field.", insert(e.close.start, closing)), true
	case mark > top && jstext.Trim(e.text[top:mark]) == "":
		return e.trouble(Ignored, top, "there is blank space before the opening ---", "Make --- the very first line.", splice{span{top, mark}, ""}), true
	case mark > top:
		found := e.trouble(Ignored, mark, "the header is not the first thing in the file", "Move the lines above it to below its closing ---.")
		if e.close.next > e.close.end() {
			above := strings.TrimRight(e.text[top:mark], " \t")
			if !strings.HasSuffix(above, "\n") {
				above += ending
			}
			found.edits = []splice{{span{top, mark}, ""}, insert(e.close.next, above)}
		}
		return found, true
	case jstext.Trim(e.open.text) != fence:
		found := e.trouble(Ignored, mark, "the header opens with "+cite(e.open.text), "Put exactly --- on the first line.")
		if rest := strings.Trim(e.open.text, "-–—+ "); rest == "" || rest == "yaml" || rest == "yml" {
			found.edits = []splice{{span{mark, e.open.end()}, fence}}
		}
		return found, true
	case e.text[e.open.end():e.open.next] == "\r":
		return e.trouble(Ignored, mark, "the opening --- ends in a carriage return alone", "Save the file with LF line endings.", insert(e.open.next, "\n")), true
	case !strings.HasPrefix(jstext.Trim(e.close.text), fence):
		return e.trouble(Ignored, e.close.start, "the header closes with "+cite(e.close.text), "Close it with ---.", splice{span{e.close.start, e.close.end()}, fence}), true
	}
	return trouble{}, false
}

// keyTrouble is for patterns under a key that the host does not read. Another tool may, so the key stays.
func (e *exam) keyTrouble(key *scopeKey) trouble {
	name := key.row.start + strings.Index(key.row.text, key.name)
	cause := "the patterns are under " + key.name + ":, not paths:"
	if key.nested {
		cause = key.name + ": is nested under something else"
	}
	patterns := e.respelled(key.patterns())
	found := e.trouble(Ignored, name, cause, "Add paths: ["+cite(strings.Join(quoteAll(patterns), ", "))+"] at the top level.")
	rivals := slices.ContainsFunc(e.keys, func(other scopeKey) bool {
		return other.isPaths() || other.rank >= min(key.rank, toolKey) && !slices.Equal(other.patterns(), key.patterns())
	})
	switch {
	case rivals || key.doubtful:
	case !key.nested && (key.rank == misspeltKey || key.name == "path"):
		found.Remedy, found.edits = "Write paths:.", []splice{{span{name, name + len(key.name)}, "paths"}}
	default:
		if !key.nested {
			found.Remedy = strings.Replace(found.Remedy, "at the top level", "beside it", 1)
		}
		indent := e.rows[0].text[:e.rows[0].indent()]
		found.edits = []splice{insert(e.close.start, indent+"paths:"+e.list(indent, patterns)+e.ending())}
	}
	return found
}

// misreading finds a pattern that the author wrote and the host, which has others, does not have.
func (e *exam) misreading() (trouble, bool) {
	key := e.meant()
	if key == nil || !key.isPaths() {
		return trouble{}, false
	}
	// The host lets the closing fence share the last pattern's line.
	if w, lost := e.lost(key); !lost || w.end == e.host.End+len(fence) && w.end == key.value.end {
		return trouble{}, false
	}
	return e.syntaxTrouble(Never, key), true
}

// lost gives the first word with a pattern that does not reach the host.
func (e *exam) lost(key *scopeKey) (word, bool) {
	if slices.Equal(key.patterns(), e.scope.Written) {
		return word{}, false
	}
	read := map[string]int{}
	for _, pattern := range e.scope.Written {
		read[pattern]++
	}
	for _, w := range key.words {
		for _, pattern := range pattern.SplitAtCommas(w.value) {
			if read[pattern]--; read[pattern] < 0 {
				return w, true
			}
		}
	}
	return word{}, false
}

// syntaxTrouble is for a paths: key in a header that the host finds, but reads differently.
func (e *exam) syntaxTrouble(effect Effect, key *scopeKey) trouble {
	if e.host.End < key.value.end || e.host.End < e.close.start && e.host.Fields == nil {
		return e.trouble(effect, e.host.End, "the --- in this line ends the header early", "Write the line without three dashes in a row.")
	}
	for _, later := range e.keys {
		if later.isPaths() && later.row.start > key.row.start {
			return e.trouble(effect, later.row.start, "a second, empty paths: replaces the first", "Keep one of them.")
		}
	}
	if found, ok := e.brokenField(effect, key, func(text string) bool { return frontmatter.ParseLeniently(text) != nil }); ok {
		return found
	}
	if found, ok := e.quoteTrouble(effect, key); ok {
		return found
	}
	// The host's second try at a header with one bad line can break a good one.
	if parsed := frontmatter.ParseLeniently(e.text[key.row.start:key.value.end]); slices.Equal(frontmatter.Header{Fields: parsed}.Scope().Written, key.patterns()) {
		if found, ok := e.brokenField(effect, key, isStrictYAML); ok {
			return found
		}
	}
	return e.listTrouble(effect, key)
}

// quoteTrouble reports whether the right quotes are all that is missing.
func (e *exam) quoteTrouble(effect Effect, key *scopeKey) (trouble, bool) {
	for _, all := range [...]bool{false, true} {
		var edits []splice
		var found trouble
		for _, w := range key.words {
			cause := e.quoteFault(w, all)
			if cause == "" {
				continue
			}
			if edits = append(edits, splice{w.span, Quote(w.value)}); len(edits) == 1 {
				found = e.trouble(effect, w.start, cause, "Write "+cite(Quote(w.value))+".")
				found.Pattern = w.value
			}
		}
		if len(edits) > 1 {
			found.Remedy = strings.TrimSuffix(found.Remedy, ".") + ", and quote the others likewise."
		}
		if found.edits = edits; edits != nil && e.yields(edits, key.patterns()) {
			return found, true
		}
	}
	return trouble{}, false
}

func (e *exam) quoteFault(w word, anyUnquoted bool) string {
	switch raw := e.text[w.start:w.end]; {
	case w.quote == 0 && (anyUnquoted || needsQuotes(w.value)):
		return cite(raw) + " is unquoted"
	case w.quote == 0:
	case w.quote == '`':
		return cite(raw) + " is in backticks"
	case w.quote != '"' && w.quote != '\'':
		return cite(raw) + " has curly quotes"
	case !strings.HasSuffix(raw[1:], string(w.quote)):
		return cite(raw) + " lacks its closing quote"
	case w.quote == '"' && strings.Contains(raw, `\`) && raw[1:len(raw)-1] == w.value:
		return cite(raw) + " has a backslash inside double quotes"
	}
	return ""
}

// listTrouble is for patterns that do not form a YAML list.
func (e *exam) listTrouble(effect Effect, key *scopeKey) trouble {
	patterns, value := key.patterns(), e.text[key.value.start:key.value.end]
	cause, at := "the value of paths: is not a valid YAML list", key.row.start
	remedy := "Write paths: [" + cite(strings.Join(quoteAll(patterns), ", ")) + "]."
	lost, _ := e.lost(key)
	switch space := []splice{insert(key.value.start, " ")}; {
	case !strings.HasSuffix(e.text[:key.value.start], ":"):
		cause = "paths is not followed by a colon"
	case strings.ContainsRune(value, '\u00a0'):
		cause = "paths: is spaced with no-break spaces"
	case jstext.TrimLeft(value) == value && e.yields(space, patterns):
		return e.trouble(effect, at, "paths: has no space after its colon", "Add the space.", space...)
	case strings.Contains(value, "\t"):
		cause = "paths: is indented with both tabs and spaces"
	case e.host.Fields != nil && effect == Never:
		cause, at = cite(lost.value)+" is not a list item of its own", lost.start
	}
	found := e.trouble(effect, at, cause, remedy)
	if !key.doubtful {
		found.edits = e.rewrite(key, patterns)
	}
	return found
}
