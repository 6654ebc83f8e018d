package rules

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

const (
	byteOrderMark = "\ufeff"
	fence         = "---"

	// Past these limits a header counts as unreadable.
	maxHeaderSize = 256 << 10
	maxValues     = 10_000 // in one field, once aliases are followed
)

// header is a file's frontmatter as the host finds it.
type header struct {
	start, end int        // of the text between the fences; both 0 without a header
	bodyOffset int        // after the header, or after the byte order mark
	fields     *yaml.Node // nil when the host cannot read the header as a mapping
}

// readHeader ends the header at the first "---", even in the middle of a line. One that is unreadable is still stripped.
func readHeader(text string) header {
	body := strings.TrimPrefix(text, byteOrderMark)
	none := header{bodyOffset: len(text) - len(body)}
	rest, opened := strings.CutPrefix(body, fence)
	if !opened {
		return none
	}
	gap := strings.LastIndexByte(rest[:len(rest)-len(trimLeft(rest))], '\n')
	inside, after, closed := strings.Cut(rest[gap+1:], fence)
	if gap < 0 || !closed {
		return none
	}
	start := len(text) - len(rest) + gap + 1
	found := header{start: start, end: start + len(inside), bodyOffset: len(text) - len(trimLeft(after))}
	if len(inside) <= maxHeaderSize {
		found.fields = parseLeniently(inside)
	}
	return found
}

// field gives the value of a key, or nil. Of two equal keys the last one counts.
func (h header) field(key string) *yaml.Node { return lookUp(h.fields, key, 0) }

func lookUp(mapping *yaml.Node, key string, depth int) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode || depth > 8 {
		return nil
	}
	var merged *yaml.Node
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		switch name, value := mapping.Content[i].Value, aliased(mapping.Content[i+1]); name {
		case key:
			return value
		case "<<":
			merged = value
		}
	}
	return lookUp(merged, key, depth+1)
}

func aliased(value *yaml.Node) *yaml.Node {
	if value.Kind == yaml.AliasNode {
		return value.Alias
	}
	return value
}

// text gives a field that is a single value.
func (h header) text(key string) string {
	if value := h.field(key); value != nil && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
		return trim(unmask(value.Value))
	}
	return ""
}

// strings gives the strings in a field, through lists of any depth. Other values are dropped.
func (h header) strings(key string) []string {
	var found []string
	visits, size := 0, 0
	var visit func(*yaml.Node)
	visit = func(value *yaml.Node) {
		if visits++; value == nil || visits > maxValues {
			return
		}
		switch value = aliased(value); {
		case value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				visit(item)
			}
		case value.Kind == yaml.ScalarNode && isString(value):
			if size += len(value.Value); size <= maxHeaderSize { // only aliases can yield more
				found = append(found, unmask(value.Value))
			}
		}
	}
	visit(h.field(key))
	return found
}

func isString(scalar *yaml.Node) bool {
	switch scalar.Tag {
	case "!!null", "!!bool", "!!float":
		return false
	case "!!int":
		return strings.Contains(scalar.Value, "_") // a number only in YAML 1.1
	}
	return true
}

// isSpace is JavaScript's idea of white space.
func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

func trim(text string) string     { return strings.TrimFunc(text, isSpace) }
func trimLeft(text string) string { return strings.TrimLeftFunc(text, isSpace) }
