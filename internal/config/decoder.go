package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
)

const (
	maxProblems = 20
	maxQuoted   = 40
)

// decoder walks the YAML nodes of one file and gathers its problems.
type decoder struct {
	file     string
	data     []byte
	checkIDs []string
	problems []Problem
}

// field is a key with its value. name is the key as the documentation spells it.
type field struct {
	name       string
	key, value *yaml.Node
}

func (d *decoder) report(at *yaml.Node, format string, args ...any) {
	d.reportLine(at.Line, format, args...)
}

func (d *decoder) reportLine(line int, format string, args ...any) {
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, Problem{d.file, line, display.Line(fmt.Sprintf(format, args...)) + d.hardSpaceHint(line)})
	}
}

// quote keeps what a message repeats of the file short: the file may be a link to anything.
func quote(text string) string {
	return `"` + display.Shorten(text, maxQuoted) + `"`
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// fields lists the fields of a mapping that have one of the valid keys, and reports the others.
func (d *decoder) fields(section field, noun string, valid []string) []field {
	return d.mapping(section, func(key *yaml.Node) (string, bool) {
		name := normalize(key.Value)
		if slices.Contains(valid, name) {
			return name, true
		}
		if len(d.problems) < maxProblems { // spares the search for a hint that nobody would see
			d.report(key, "unknown %s %s.%s", noun, quote(key.Value), keyHint(name, valid))
		}
		return "", false
	})
}

// mapping lists the fields whose keys nameOf accepts. Of a repeated key, the first counts.
func (d *decoder) mapping(section field, nameOf func(key *yaml.Node) (string, bool)) []field {
	if isEmpty(section.value) {
		return nil
	}
	if section.value.Kind != yaml.MappingNode {
		d.report(section.key, `%s takes "key: value" pairs, with a space after the colon.`, section.name)
		return nil
	}
	var fields []field
	firstLines := map[string]int{}
	for rest := section.value.Content; len(rest) > 0; {
		key, value := rest[0], rest[1]
		value, rest = rejoinNumber(value, rest[2:])
		name, ok := nameOf(key)
		if !ok {
			continue
		}
		if first, repeated := firstLines[name]; repeated {
			d.report(key, "%s is already set on line %d. Keep one of the two.", quote(name), first)
			continue
		}
		firstLines[name] = key.Line
		fields = append(fields, field{name, key, value})
	}
	return fields
}

// list decodes the valid items of a list. A lone item needs no brackets.
func list[Item any](f field, decode func(field) (Item, bool)) []Item {
	nodes := f.value.Content
	if f.value.Kind != yaml.SequenceNode && !isEmpty(f.value) {
		nodes = []*yaml.Node{f.value}
	}
	var items []Item
	for _, node := range nodes {
		if item, ok := decode(field{f.name, node, node}); ok {
			items = append(items, item)
		}
	}
	return items
}

func normalize(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "_", "-")
}

func keyHint(name string, valid []string) string {
	if key, _, glued := strings.Cut(name, ":"); glued && slices.Contains(valid, key) {
		return " Put a space after the colon."
	}
	if section, key, dotted := strings.Cut(name, "."); dotted && slices.Contains(valid, section) {
		return fmt.Sprintf(` Write %s indented under "%s:".`, quote(key), section)
	}
	switch {
	case name == "<<":
		return " Merge keys are not supported: write the keys out."
	case len(valid) == 0:
		return ""
	}
	guess := Nearest(name, valid)
	switch {
	case name+"s" == guess || name == guess+"s":
	case slices.Contains(topKeys, name):
		return " It belongs at the top level: remove its indentation."
	case slices.Contains(budgetKeys, name):
		return ` It belongs directly under "budget:".`
	case slices.Contains(guardKeys, name):
		return ` It belongs directly under "guards:".`
	}
	return fmt.Sprintf(" Did you mean %q?", guess)
}

// Nearest gives the valid word that a mistyped one most resembles.
func Nearest(word string, valid []string) string {
	word = display.Shorten(word, maxQuoted)
	distance := func(candidate string) int {
		if strings.HasPrefix(candidate, word) {
			return 0
		}
		return levenshtein.ComputeDistance(word, candidate)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}
