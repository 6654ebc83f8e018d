package headers

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// field is a key with the lines of its value, or a stray line, which has no name.
type field struct {
	name       string
	start, end int // of all its lines, less the last ending
	value      int // where the text after the colon begins
	nested     bool
	items      []item
	comments   []string
	ambiguous  bool // it holds more than a list of patterns
}

// rank says how surely a key's name announces a scope.
type rank uint8

const (
	otherKey rank = iota
	vagueKey      // only when it holds globs
	toolKey       // another tool's
	nearKey       // nearly paths
	pathsKey
)

func rankOf(name string) rank {
	if name == "paths" {
		return pathsKey
	}
	switch plainName(name) {
	case "paths", "pathes", "pahts", "patsh", "ptahs", "pathss", "pths", "pats":
		return nearKey
	case "globs", "glob", "applyto", "filematchpattern":
		return toolKey
	case "path", "appliesto", "files", "file", "filepaths", "filepath", "fileglobs", "filematch", "filepatterns",
		"filepattern", "pathpatterns", "pathpattern", "pathglobs", "globpatterns", "globpattern", "patterns", "pattern",
		"include", "includes", "match", "matches", "scope", "scopes", "autoattach", "directories", "folders":
		return vagueKey
	}
	return otherKey
}

func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", ""))
}

// cutKey reads "name:" however it is spaced or quoted, and returns the offset of what follows. Without a key the
// name is empty.
func cutKey(text string) (name string, value int) {
	rest := strings.TrimLeft(strings.TrimPrefix(jstext.TrimLeft(text), "- "), `"'`)
	length := 0
	for length < len(rest) && (jstext.IsAlphanumeric(rest[length]) || strings.IndexByte("_-.", rest[length]) >= 0) {
		length++
	}
	after := strings.TrimLeft(rest[length:], `"' `)
	switch colon, size := utf8.DecodeRuneInString(after); {
	case length > 0 && strings.ContainsRune(":=：", colon):
		return rest[:length], len(text) - len(after) + size
	case rest[:length] == "paths" && (after == "" || after[0] == '['): // its colon was forgotten
		return "paths", len(text) - len(after)
	}
	return "", 0
}

// readFields groups the lines. A field with a scope can stand under another, so that one is returned too.
func readFields(text string, lines []line) []field {
	var fields []field
	for len(lines) > 0 {
		first := lines[0]
		length := fieldLength(lines)
		if !first.isFiller() {
			f := field{start: first.start, end: lines[length-1].end(), nested: first.content()[0] == '-'}
			f.name, f.value = cutKey(first.text)
			f.value += first.start
			if rankOf(f.name) > otherKey {
				f.readItems(lines[:length])
			}
			fields = append(fields, f)
			if mayHoldScope(f.name, jstext.Trim(text[f.value:first.end()])) {
				for _, inner := range readFields(text, lines[1:length]) {
					inner.nested = true
					fields = append(fields, inner)
				}
			}
		}
		lines = lines[length:]
	}
	return fields
}

// fieldLength returns how many lines belong to the field that begins with the first.
func fieldLength(lines []line) int {
	length := 1
	if name, _ := cutKey(lines[0].text); name == "" {
		return length
	}
	for i, next := range lines[1:] {
		name, _ := cutKey(next.text)
		if name != "" && next.indent() <= lines[0].indent() && next.content()[0] != '-' {
			break
		}
		if !next.isFiller() {
			length = i + 2
		}
	}
	return length
}

// mayHoldScope reports whether a scope under a key would be the rule's own. After a plain value, it is only indented
// by mistake.
func mayHoldScope(name, value string) bool {
	if value != "" {
		return rankOf(name) == otherKey && value[0] != '|' && value[0] != '>'
	}
	return slices.Contains([]string{"metadata", "meta", "claude", "cursor", "when", "trigger", "triggers"}, name)
}

func (f field) isPaths() bool { return f.name == "paths" && !f.nested }

func (f field) patterns() []string {
	var patterns []string
	for _, it := range f.items {
		patterns = append(patterns, pattern.SplitAtCommas(it.value)...)
	}
	return patterns
}

// holdsScope reports whether the field has file patterns.
func (f field) holdsScope() bool {
	convinces := isPathLike
	if rankOf(f.name) == vagueKey {
		convinces = isGlob
	}
	return f.isPaths() && len(f.items) > 0 || slices.ContainsFunc(f.patterns(), convinces)
}

// scopeField returns the field that says best what the author meant, or one without a name. Of equals it is the last,
// as in YAML.
func scopeField(fields []field) (best field) {
	for _, f := range fields {
		if f.holdsScope() && (best.name == "" || best.nested || !f.nested && rankOf(f.name) >= rankOf(best.name)) {
			best = f
		}
	}
	return best
}

func isGlob(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	isFolder := strings.HasSuffix(text, "/") && first == text && !strings.Contains(text, "://")
	return isFolder || strings.Contains(first, "*.") || strings.Contains(first, "/*") || strings.Contains(first, "*/")
}

func isPathLike(text string) bool {
	isName := !strings.Contains(text, " ") && (strings.Contains(text, ".") || strings.HasSuffix(text, "file"))
	return isName || strings.ContainsAny(text, `*/\`) && !strings.EqualFold(text, "n/a")
}

// alwaysApplies reports whether the header tells another tool to load the rule always.
func (h *rawHeader) alwaysApplies() bool {
	return slices.ContainsFunc(h.fields, func(f field) bool {
		value := strings.Trim(withoutComment(h.text[f.value:f.end]), `"' `)
		setting := plainName(f.name + ":" + value)
		return setting == "alwaysapply:true" || setting == "trigger:alwayson" || setting == "inclusion:always"
	})
}

// wantsScope reports whether the author meant the rule for some files only.
func (h *rawHeader) wantsScope() bool {
	return h.meant.name != "" && !h.alwaysApplies() && !slices.ContainsFunc(h.meant.patterns(), meansEveryFile)
}

func meansEveryFile(glob string) bool {
	glob = strings.TrimPrefix(glob, "./")
	return strings.Trim(glob, "*/") == "" || glob == "." || strings.TrimPrefix(glob, "**/") == "*.*"
}

// MeantForAll reports whether a rule's header says that it is for every file, or has a comment that can say why.
func MeantForAll(file *rules.File) bool {
	h := readRaw(file.Text(), len(file.Header().Scope().Patterns) > 0)
	hasComment := slices.ContainsFunc(h.lines, func(l line) bool { return l.isFiller() && !isBlank(l) })
	return h.alwaysApplies() || h.meant.name != "" && !h.wantsScope() || h.close.text != "" && hasComment
}
