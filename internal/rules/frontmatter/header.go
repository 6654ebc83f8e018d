// Package frontmatter reads a file's header as the host does.
package frontmatter

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
	"rulekeeper/internal/rules/trigger"
)

// Fence opens and closes a header.
const Fence = "---"

const (
	// Past these limits a header counts as unreadable.
	MaxSize   = 256 << 10
	maxValues = 10_000 // in one field, once aliases are followed
)

// Header is a file's frontmatter as the host finds it.
type Header struct {
	Start, End int        // of the text between the fences; both 0 without a header
	BodyOffset int        // after the header, or after the byte order mark
	Fields     *yaml.Node // nil when the host cannot read the header as a mapping

	linesAbove int // how many lines of the file lie before Start
}

// Read ends the header at the first "---", even in the middle of a line. One that is unreadable is still stripped.
func Read(text string) Header {
	found := locate(text)
	if found.End > found.Start && found.End-found.Start <= MaxSize {
		found.Fields = parseLeniently(text[found.Start:found.End])
		found.linesAbove = strings.Count(text[:found.Start], "\n")
	}
	return found
}

// Top returns where an instruction file begins: after its byte order mark, if it has one.
func Top(text string) int { return len(text) - len(strings.TrimPrefix(text, fsys.BOM)) }

func locate(text string) Header {
	none := Header{BodyOffset: Top(text)}
	rest, opened := strings.CutPrefix(text[none.BodyOffset:], Fence)
	if !opened {
		return none
	}
	gap := strings.LastIndexByte(rest[:len(rest)-len(jstext.TrimLeft(rest))], '\n')
	inside, after, closed := strings.Cut(rest[gap+1:], Fence)
	if gap < 0 || !closed {
		return none
	}
	start := len(text) - len(rest) + gap + 1
	return Header{Start: start, End: start + len(inside), BodyOffset: len(text) - len(jstext.TrimLeft(after))}
}

// HoldsHeader reports whether the start of a text has all of its header, or shows that there is none.
func HoldsHeader(start string) bool {
	return locate(start).End > 0 || start != "" && !strings.HasPrefix(start[Top(start):], Fence)
}

// HasTriggers reports whether a rule's or a skill's text has a trigger. Most headers need no parse for that.
func HasTriggers(text string, isSkill bool) bool {
	namesKey := false
	for before := range strings.SplitSeq(text[:locate(text).End], ":") {
		before = strings.TrimRight(before, " \t\"'")
		namesKey = namesKey || strings.HasSuffix(before, "before") || strings.HasSuffix(before, "keywords")
	}
	if !namesKey {
		return false
	}
	header := Read(text)
	if isSkill {
		header = header.Under("metadata")
	}
	return !header.Triggers().Empty()
}

// Field returns the value of a key, or nil. Of two equal keys the last one counts.
func (h Header) Field(key string) *yaml.Node { return lookUp(h.Fields, key, 0) }

func lookUp(mapping *yaml.Node, key string, depth int) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode || depth > 8 {
		return nil
	}
	var merged *yaml.Node
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		value := aliased(mapping.Content[i+1])
		switch mapping.Content[i].Value {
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

// Text returns a field that is a single value.
func (h Header) Text(key string) string {
	if value := h.Field(key); value != nil && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
		return jstext.Trim(unmask(value.Value))
	}
	return ""
}

// Strings returns the strings in a field, through lists of any depth. Other values are dropped.
func (h Header) Strings(key string) []string { return h.scalars(key, IsString) }

func (h Header) scalars(key string, wanted func(*yaml.Node) bool) []string {
	var found []string
	var visits, size int
	var visit func(*yaml.Node)
	visit = func(value *yaml.Node) {
		visits++
		if value == nil || visits > maxValues {
			return
		}
		value = aliased(value)
		switch {
		case value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				visit(item)
			}
		case value.Kind == yaml.ScalarNode && wanted(value):
			size += len(value.Value)
			if size <= MaxSize { // only aliases can yield more
				found = append(found, unmask(value.Value))
			}
		}
	}
	visit(h.Field(key))
	return found
}

// IsString reports whether the host takes a single value for a string.
func IsString(scalar *yaml.Node) bool {
	switch scalar.Tag {
	case "!!null", "!!bool", "!!float":
		return false
	case "!!int":
		return strings.Contains(scalar.Value, "_") // a number only in YAML 1.1
	}
	return true
}

// Flag reports whether a field is switched on.
func (h Header) Flag(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(h.Text(key)))
}

// Names splits a field at the commas and spaces outside parentheses: Read, Bash(git add).
func (h Header) Names(key string) []string { return trigger.Split(h.Strings(key), ", ") }

// Scope returns the value of paths:.
func (h Header) Scope() pattern.Scope { return pattern.NewScope(h.Strings("paths")...) }

// Triggers returns the values of before: and keywords:. A number, such as 404, is a keyword like any other.
func (h Header) Triggers() trigger.Set {
	isSet := func(scalar *yaml.Node) bool { return scalar.Tag != "!!null" }
	return trigger.NewSet(h.Strings("before"), h.scalars("keywords", isSet))
}

// Under returns the fields beneath a key, such as a skill's metadata:.
func (h Header) Under(key string) Header {
	return Header{Fields: h.Field(key), linesAbove: h.linesAbove}
}

// LineOf returns the line of the file on which a key or a value begins.
func (h Header) LineOf(node *yaml.Node) int { return h.linesAbove + node.Line }

// KeyLine returns the line of a key, or 0 if it is not written here.
func (h Header) KeyLine(key string) int {
	line := 0
	for _, pair := range h.Pairs() {
		if pair[0].Value == key {
			line = h.LineOf(pair[0])
		}
	}
	return line
}

// ItemLine returns the line of an item in the list under a key, or else that of the key.
func (h Header) ItemLine(key, item string) int {
	holdsItem := func(node *yaml.Node) bool {
		return slices.ContainsFunc(trigger.Split([]string{unmask(node.Value)}, ","), func(part string) bool {
			return jstext.Trim(part) == item
		})
	}
	if list := h.Field(key); list != nil {
		if at := slices.IndexFunc(list.Content, holdsItem); at >= 0 {
			return h.LineOf(list.Content[at])
		}
	}
	return h.KeyLine(key)
}

// Pairs returns each key with its value, as they are written.
func (h Header) Pairs() [][]*yaml.Node {
	if h.Fields == nil || h.Fields.Kind != yaml.MappingNode {
		return nil
	}
	return slices.Collect(slices.Chunk(h.Fields.Content, 2))
}
