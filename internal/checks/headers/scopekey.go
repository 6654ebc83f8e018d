package headers

import (
	"slices"
	"strings"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
)

// scopeKey is a field of a draft that holds file patterns.
type scopeKey struct {
	name     string
	rank     rank
	row      row
	value    span // from after the colon to the end of the field's last line
	nested   bool // it stands under another key
	words    []word
	comments []string
	doubtful bool // it holds more than a list of patterns
}

// rank says how surely a key's name announces a scope.
type rank uint8

const (
	otherKey    rank = iota
	vagueKey         // only when it holds globs
	toolKey          // another tool's
	misspeltKey      // nearly paths
	pathsKey
)

func rankOf(name string) rank {
	if name == "paths" {
		return pathsKey
	}
	switch plainName(name) {
	case "paths", "pathes", "pahts", "patsh", "ptahs", "pathss", "pths", "pats":
		return misspeltKey
	case "globs", "glob", "applyto", "filematchpattern":
		return toolKey
	case "path", "appliesto", "files", "file", "filepaths", "filepath", "fileglobs", "filematch", "filepatterns", "filepattern",
		"pathpatterns", "pathpattern", "pathglobs", "globpatterns", "globpattern", "patterns", "pattern", "include", "includes",
		"match", "matches", "scope", "scopes", "autoattach", "directories", "folders":
		return vagueKey
	}
	return otherKey
}

func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", ""))
}

// cutKey reads "name:" however it is spaced or quoted, and gives the offset of what follows.
func cutKey(line string) (name string, value int, ok bool) {
	rest := strings.TrimLeft(strings.TrimPrefix(jstext.TrimLeft(line), "- "), `"'`)
	length := 0
	for length < len(rest) && (jstext.IsAlphanumeric(rest[length]) || strings.IndexByte("_-.", rest[length]) >= 0) {
		length++
	}
	for _, colon := range [...]string{":", "=", "："} {
		if after, found := strings.CutPrefix(strings.TrimLeft(rest[length:], `"' `), colon); found && length > 0 {
			return rest[:length], len(line) - len(after), true
		}
	}
	return "", 0, false
}

// fieldEnd gives the index after the last row of the field that starts at rows[first].
func (d *draft) fieldEnd(first int) int {
	end := first + 1
	for i := end; i < len(d.rows); i++ {
		r := d.rows[i]
		if r.filler() {
			continue
		}
		if r.indent() <= d.rows[first].indent() {
			content := jstext.TrimLeft(r.text)
			if _, _, isField := cutKey(content); isField && content[0] != '-' || content == "..." ||
				isProse(r) && !isGlob(content) && !strings.HasPrefix(content, "* ") {
				break
			}
		}
		end = i + 1
	}
	return end
}

func (d *draft) scopeKeys() []scopeKey {
	var keys []scopeKey
	top := -1
	for i := 0; i < len(d.rows); i++ {
		r := d.rows[i]
		name, at, isField := cutKey(r.text)
		if !isField {
			continue
		}
		if top < 0 || r.indent() < top {
			top = r.indent()
		}
		key := scopeKey{name: name, rank: rankOf(name), row: r, nested: r.indent() > top || jstext.TrimLeft(r.text)[0] == '-'}
		if key.rank == otherKey {
			if value := jstext.Trim(r.text[at:]); strings.HasPrefix(value, "|") || strings.HasPrefix(value, ">") || !mayHoldScope(name, value) {
				i = d.fieldEnd(i) - 1
			}
			continue
		}
		i = d.fieldEnd(i) - 1
		key.value = span{r.start + at, d.rows[i].end()}
		key.readWords(d.text)
		if patterns := key.patterns(); key.rank == pathsKey && !key.nested || len(patterns) > 0 && key.convinces(patterns) {
			keys = append(keys, key)
		}
	}
	if !slices.ContainsFunc(keys, func(key scopeKey) bool { return len(key.words) > 0 }) {
		return nil
	}
	return keys
}

// mayHoldScope reports whether a scope under this key would be the rule's own. After a value, it is only indented by mistake.
func mayHoldScope(name, value string) bool {
	return value != "" || slices.Contains([]string{"metadata", "meta", "frontmatter", "claude", "claudecode", "cursor", "copilot",
		"rule", "config", "options", "when", "on", "trigger", "triggers", "conditions", "activation"}, plainName(name))
}

func (k *scopeKey) convinces(patterns []string) bool {
	if k.rank == vagueKey {
		return slices.ContainsFunc(patterns, isGlob)
	}
	return slices.ContainsFunc(patterns, isPathLike)
}

func isGlob(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return strings.Contains(first, "*.") || strings.Contains(first, "/*") || strings.Contains(first, "*/") ||
		strings.HasSuffix(text, "/") && first == text && !strings.Contains(text, "://")
}

func isPathLike(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return strings.ContainsAny(text, `*/\`) || first == text && (strings.Contains(text, ".") || strings.HasSuffix(text, "file"))
}

// meant gives the key that says best what the author meant: of equals the last, as in YAML.
func (d *draft) meant() *scopeKey {
	var best *scopeKey
	for i := range d.keys {
		if key := &d.keys[i]; len(key.words) > 0 && (best == nil || key.weight() >= best.weight()) {
			best = key
		}
	}
	return best
}

func (k *scopeKey) weight() int {
	if k.nested {
		return int(k.rank) - int(pathsKey)
	}
	return int(k.rank)
}

func (k *scopeKey) isPaths() bool { return k.rank == pathsKey && !k.nested }

func (k *scopeKey) patterns() []string {
	var patterns []string
	for _, w := range k.words {
		patterns = append(patterns, pattern.SplitAtCommas(w.value)...)
	}
	return patterns
}
