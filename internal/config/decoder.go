package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/phrase"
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

// A reader stores a value that is valid, or returns why it is not. Its error completes a sentence about the key.
type reader func(value *yaml.Node) error

// keys are the keys of a mapping as the documentation spells them.
type keys map[string]reader

// settings describes the whole file.
func (d *decoder) settings(c *Config) reader {
	checks := keys{}
	for _, id := range d.checkIDs {
		checks[id] = inMap(c.Checks, id, func(level *diag.Level) reader { return choice(level, diag.LevelNames) })
	}
	return d.section("key", keys{
		"budget": d.section("key", keys{
			"start": value(&c.Budget.Start, Number), "file": value(&c.Budget.File, Number),
			"skill": value(&c.Budget.Skill, Number), "map": value(&c.Budget.Map, Number),
			"overrides": entries(d, &c.Budget.Overrides, "path, and tokens or lines", func(o *Override, _ Origin) keys {
				return keys{"path": value(&o.Path, glob), "tokens": value(&o.Tokens, Number), "lines": value(&o.Lines, Number)}
			}),
		}),
		"tokenizer": choice(&c.Tokenizer, []string{"new", "old"}),
		"gate":      choice(&c.Gate, gateNames),
		"checks":    d.section("check", checks),
		"decisions": value(&c.Decisions, projectPath),
		"guards": d.section("guard", keys{
			"inventory": entries(d, &c.Guards.Inventory, "document and files", func(g *Inventory, at Origin) keys {
				g.Origin = at
				return keys{"document": value(&g.Document, projectPath), "files": value(&g.Files, projectGlob)}
			}),
			"topic": entries(d, &c.Guards.Topic, "rule and keywords", func(g *Topic, at Origin) keys {
				g.Origin = at
				return keys{"rule": value(&g.Rule, projectPath), "keywords": texts(&g.Keywords)}
			}),
			"structure": entries(d, &c.Guards.Structure, "files and headings", func(g *Structure, at Origin) keys {
				g.Origin = at
				return keys{"files": value(&g.Files, projectGlob), "headings": texts(&g.Headings)}
			}),
			"source-lines": entries(d, &c.Guards.SourceLines, "files and limit", func(g *SourceLines, at Origin) keys {
				g.Origin = at
				return keys{"files": value(&g.Files, projectGlob), "limit": value(&g.Limit, Number)}
			}),
		}),
		"enforced-by": d.mapping(func(key *yaml.Node) (string, reader) {
			return cleanPath(key.Value), inMap(c.EnforcedBy, cleanPath(key.Value), texts)
		}),
	})
}

func (d *decoder) report(line int, format string, args ...any) {
	d.findings = append(d.findings, Fault(d.file, line, display.Line(fmt.Sprintf(format, args...))))
}

// mapping reads each value with the reader that find returns for its key, if any. Of a repeated key, the first counts.
func (d *decoder) mapping(find func(key *yaml.Node) (name string, read reader)) reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.MappingNode && !isEmpty(node) {
			return errors.New(`takes "key: value" pairs, with a space after the colon`)
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(rejoinNumbers(node.Content), 2) {
			key := pair[0]
			name, read := find(key)
			if lines[name] > 0 {
				d.report(key.Line, "%s is already set on line %d. Keep one of the two.", quote(name), lines[name])
			} else if read != nil {
				lines[name] = key.Line
				if err := read(pair[1]); err != nil {
					d.report(key.Line, "%s %v.", display.Shorten(name, maxQuoted), err)
				}
			}
		}
		return nil
	}
}

// section reads a mapping whose keys are known.
func (d *decoder) section(noun string, known keys) reader {
	return d.mapping(func(key *yaml.Node) (string, reader) {
		name := normalize(key.Value)
		if known[name] == nil {
			d.report(key.Line, "unknown %s %s. %s", noun, quote(key.Value), hint(name, slices.Sorted(maps.Keys(known))))
		}
		return name, known[name]
	})
}

// hint names the nearest of the valid keys. A key that resembles none of a few is rather indented wrongly.
func hint(name string, valid []string) string {
	const few = 8
	nearest := phrase.Nearest(name, valid)
	if len(valid) > few || strings.HasPrefix(nearest, name) || phrase.Distance(name, nearest) <= 2 {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	return "At this level are: " + strings.Join(valid, ", ") + "."
}

// entries reads a list of mappings, and keeps those that are valid and have what needs says.
func entries[Entry interface{ isComplete() bool }](
	d *decoder, into *[]Entry, needs string, describe func(*Entry, Origin) keys,
) reader {
	return func(node *yaml.Node) error {
		*into = nil
		for _, item := range items(node) {
			var entry Entry
			before := len(d.findings)
			_ = d.section("key", describe(&entry, Origin{File: d.file, Line: item.Line}))(item) // It stays incomplete.
			if entry.isComplete() {
				*into = append(*into, entry)
			} else if len(d.findings) == before {
				d.report(item.Line, "each entry of this list needs %s.", needs)
			}
		}
		return nil
	}
}

func (o Override) isComplete() bool    { return o.Path != "" && o.Tokens+o.Lines > 0 }
func (g Inventory) isComplete() bool   { return g.Document != "" && g.Files != "" }
func (g Topic) isComplete() bool       { return g.Rule != "" && g.Keywords != nil }
func (g Structure) isComplete() bool   { return g.Files != "" && g.Headings != nil }
func (g SourceLines) isComplete() bool { return g.Files != "" && g.Limit > 0 }

// items returns the items of a list. A lone item needs no brackets.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode || isEmpty(node) {
		return node.Content
	}
	return []*yaml.Node{node}
}

func isEmpty(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

func normalize(word string) string { return strings.ReplaceAll(strings.ToLower(word), "_", "-") }

// quote keeps what a message repeats of the file short, and shows invisible characters such as a non-breaking space.
func quote(text string) string { return strconv.Quote(display.Shorten(text, maxQuoted)) }
