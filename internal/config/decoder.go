package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
)

const (
	maxFindings = 20
	maxQuoted   = 40
)

// decoder walks the YAML nodes of one file and gathers what is wrong with it.
type decoder struct {
	file     string
	checkIDs []string
	findings []diag.Finding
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
	if len(d.findings) < maxFindings {
		d.findings = append(d.findings, Fault(d.file, line, display.Line(fmt.Sprintf(format, args...))))
	}
}

// reject reports a field's value. The reason completes a sentence about it.
func (d *decoder) reject(f field, reason string) {
	d.report(f.key, "%s: %s %s.", f.name, quote(f.value.Value), reason)
}

// quote keeps what a message repeats of the file short, and shows invisible characters such as a non-breaking space.
func quote(text string) string {
	return strconv.Quote(display.Shorten(text, maxQuoted))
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
		if len(d.findings) < maxFindings { // Nobody would see the hint, and it takes time to find.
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
		key := rest[0]
		value, following := rejoinNumber(rest[1], rest[2:])
		rest = following
		name, ok := nameOf(key)
		if !ok {
			continue
		}
		if first, repeated := firstLines[name]; repeated {
			d.report(key, "%s is already set on line %d. Keep one of the two.", quote(name), first)
			continue
		}
		firstLines[name] = key.Line
		fields = append(fields, field{name: name, key: key, value: value})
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
		if item, ok := decode(field{name: f.name, key: node, value: node}); ok {
			items = append(items, item)
		}
	}
	return items
}

func normalize(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "_", "-")
}

func keyHint(name string, valid []string) string {
	if len(valid) == 0 {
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

// Nearest returns the valid word that a mistyped one most resembles.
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
