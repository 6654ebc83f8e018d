// Package plan proposes a place for each section of a file, and reads that plan back once it has been edited.
package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
	"rulekeeper/internal/slim"
)

const (
	version = 1
	keep    = "keep"

	// MaxSize is the size of the largest plan that Parse reads.
	MaxSize = 16 << 20
)

// Plan gives every section of one text of a file its place. It is written as YAML or JSON, and read as either.
type Plan struct {
	Version  int     `json:"version"  yaml:"version"`
	File     string  `json:"file"     yaml:"file"`
	Checksum string  `json:"checksum" yaml:"checksum"`
	Sections []Entry `json:"sections" yaml:"sections"`
}

// Entry is one section without its subsections. Only To and Paths are for editing.
type Entry struct {
	Section string `json:"section"          yaml:"section"`
	Line    int    `json:"line"             yaml:"line"`
	Tokens  int    `json:"tokens"           yaml:"tokens"`
	To      string `json:"to"               yaml:"to"`
	Paths   Globs  `json:"paths,omitempty"  yaml:"paths,omitempty"`
	Why     string `json:"why,omitempty"    yaml:"why,omitempty"`
	Review  bool   `json:"review,omitempty" yaml:"review,omitempty"`
}

// Globs is a list that may also be written as one string.
type Globs []string

// MarshalYAML quotes every glob, so that one added in the same style may start with a star.
func (g Globs) MarshalYAML() (any, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, glob := range g {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: glob})
	}
	return list, nil
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (g *Globs) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*g = Globs{node.Value}
		return nil
	}
	return node.Decode((*[]string)(g))
}

// Write prints the plan as YAML, under a few lines that say how to use it.
func (p *Plan) Write(w io.Writer, dir string) error {
	total, moved, doubtful := 0, 0, 0
	for _, entry := range p.Sections {
		if total += entry.Tokens; entry.To != keep {
			moved += entry.Tokens
		}
		if entry.Review {
			doubtful++
		}
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, `# This plan moves %s of %s, and keeps %s, marked "review".
# Set "to" to keep, to a document (docs/NAME.md) or to a rule (.claude/rules/NAME.md) with its "paths".
# Each entry is one section without its subsections. Remove none. Then run:
#   %s split %s --plan THIS_FILE
`, display.Number(moved), display.Count(total, "token"), display.Count(doubtful, "doubtful call"),
		display.Line(display.Program(dir)), display.Line(display.PathWord(p.File)))
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(p), encoder.Close()); err != nil {
		return err
	}
	_, err := text.WriteTo(w)
	return err
}

// Parse reads a plan.
func Parse(text []byte) (*Plan, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the plan is larger than %d MiB", MaxSize>>20)
	}
	// Other programs write an emoji in JSON as a pair of escapes, which YAML does not know.
	var asJSON any
	if json.Unmarshal(text, &asJSON) == nil {
		text, _ = json.MarshalIndent(asJSON, "", " ") // what was just decoded can be encoded
	}
	var p Plan
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(&p)
	switch {
	case p.Version != 0 && p.Version != version:
		return nil, fmt.Errorf("the plan has version %d, and this rulekeeper reads version %d", p.Version, version)
	case errors.Is(err, io.EOF):
		return nil, errors.New("the plan is empty")
	case err != nil:
		return nil, fmt.Errorf(`cannot read the plan: %s
An entry has the keys section, line, tokens, to, paths, why and review. A glob needs quotes: paths: ["**/*.ts"]`,
			strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", " in type plan.Entry", "", " in type plan.Plan", "").Replace(err.Error()))
	case p.Version == 0:
		return nil, fmt.Errorf(`the plan lacks "version: %d"`, version)
	}
	return &p, nil
}

// Moves checks that the plan is for this text and places each of its sections once, and gives the moves in it.
func (p *Plan) Moves(source *slim.Source) ([]slim.Move, error) {
	if path, _ := source.Resolve(source.Abs(p.File)); path != source.Path {
		return nil, fmt.Errorf("the plan is for %s, not for %s", p.File, source.Name())
	}
	if p.Checksum != source.Checksum() {
		return nil, fmt.Errorf("%s has changed since the plan was made; make a new one with: rulekeeper split %s", p.File, display.PathWord(p.File))
	}
	atLine := map[int]Entry{}
	for _, entry := range p.Sections {
		if _, twice := atLine[entry.Line]; twice {
			return nil, fmt.Errorf("the plan has two entries for line %d (%q)", entry.Line, entry.Section)
		}
		atLine[entry.Line] = entry
	}
	var moves []slim.Move
	for part, section := range source.Parts {
		if source.Blank(part) {
			continue
		}
		entry, ok := atLine[section.Line]
		delete(atLine, section.Line)
		switch heading := source.Heading(part); {
		case !ok:
			return nil, fmt.Errorf("the plan has no entry for %q at line %d; give it one, with to: %s if it stays", heading, section.Line, keep)
		case entry.Section != heading:
			return nil, fmt.Errorf("the plan has %q at line %d, where %s has %q", entry.Section, section.Line, p.File, heading)
		case entry.To == "":
			return nil, fmt.Errorf(`the plan's entry for %q has no "to"; write a path or %s`, heading, keep)
		case !strings.EqualFold(entry.To, keep):
			moves = append(moves, slim.Move{Part: part, To: entry.To, Paths: entry.Paths})
		}
	}
	for _, entry := range p.Sections {
		if _, unused := atLine[entry.Line]; unused {
			return nil, fmt.Errorf("the plan has %q at line %d, where no section of %s starts", entry.Section, entry.Line, p.File)
		}
	}
	return moves, nil
}
