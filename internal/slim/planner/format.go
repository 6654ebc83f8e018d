package planner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/slim"
)

const maxPlanSize = 16 << 20

// List is a list that may also be written as one string.
type List []string

// MarshalYAML quotes every item, so that one added in the same style may start with a star.
func (l List) MarshalYAML() (any, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range l {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: item})
	}
	return list, nil
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// MarshalText implements encoding.TextMarshaler.
func (l Lines) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d-%d", l.First, l.Last), nil }

// IsZero reports whether the lines are left out, which stands for the whole file.
func (l Lines) IsZero() bool { return l == Lines{} }

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *Lines) UnmarshalYAML(node *yaml.Node) error {
	first, last, isRange := strings.Cut(strings.ReplaceAll(node.Value, " ", ""), "-")
	l.First, _ = strconv.Atoi(first)
	l.Last = l.First
	if isRange {
		l.Last, _ = strconv.Atoi(last)
	}
	if l.First < 1 || l.Last < l.First {
		return fmt.Errorf("line %d: write lines as 12-40 or 12, not %q", node.Line, node.Value)
	}
	return nil
}

// MarshalYAML folds a piece into one line.
func (p Piece) MarshalYAML() (any, error) {
	type fields Piece
	var node yaml.Node
	err := node.Encode(fields(p))
	node.Style = yaml.FlowStyle
	return &node, err
}

// YAML returns the plan as it is printed for editing.
func (p *Plan) YAML() (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(p), encoder.Close())
	// The encoder quotes this key, because an older YAML took it for false.
	return strings.ReplaceAll(text.String(), "\n    \"off\": ", "\n    off: "), err
}

// Read reads a plan of either version, as YAML or JSON. One of version 1 is turned into moves, and keeps its Version.
func Read(editor *slim.Editor, from io.Reader) (*Plan, error) {
	text, err := io.ReadAll(io.LimitReader(from, maxPlanSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	if len(text) > maxPlanSize {
		return nil, fmt.Errorf("the plan is larger than %d MiB", maxPlanSize>>20)
	}
	text = []byte(fsys.Decode(string(text)))
	// Other programs write an emoji in JSON as a pair of escapes, which YAML does not know.
	var asJSON any
	if json.Unmarshal(text, &asJSON) == nil {
		text, _ = json.MarshalIndent(asJSON, "", " ") // What was just decoded can be encoded.
	}
	var head struct{ Version int }
	if err := yaml.Unmarshal(text, &head); err != nil {
		return nil, unreadable(err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	switch head.Version {
	case 0:
		return nil, fmt.Errorf(`the plan is empty, or lacks "version: %d"`, Version)
	case bySections:
		var old sectionPlan
		if err := decoder.Decode(&old); err != nil {
			return nil, unreadable(err)
		}
		return old.convert(editor)
	case Version:
		var plan Plan
		if err := decoder.Decode(&plan); err != nil {
			return nil, unreadable(err)
		}
		return &plan, nil
	}
	return nil, fmt.Errorf("the plan has version %d, and this rulekeeper reads versions up to %d", head.Version, Version)
}

func unreadable(err error) error {
	internals := regexp.MustCompile(`yaml: (unmarshal errors:\s*)?| in type \S+`)
	return fmt.Errorf("cannot read the plan: %s\nKeep to the keys that split prints. A glob needs quotes: %s",
		internals.ReplaceAllString(err.Error(), ""), `paths: ["**/*.ts"]`)
}

// bySections is version 1, which gives every section of one file an entry.
const bySections = 1

type sectionPlan struct {
	Version        int
	File, Checksum string
	Sections       []sectionEntry
}

type sectionEntry struct {
	Section, To, Why string
	Line, Tokens     int
	Paths            List
	Review           bool
}

// convert checks that the plan places each section of its file once.
func (old sectionPlan) convert(editor *slim.Editor) (*Plan, error) {
	plan := &Plan{Version: bySections, Files: map[string]string{old.File: old.Checksum}}
	source, err := plan.open(editor, old.File)
	if err != nil {
		return nil, err
	}
	atLine := map[int]sectionEntry{}
	for _, entry := range old.Sections {
		if _, twice := atLine[entry.Line]; twice {
			return nil, fmt.Errorf("the plan has two entries for line %d (%q)", entry.Line, entry.Section)
		}
		atLine[entry.Line] = entry
	}
	for part, section := range source.Parts {
		if source.Blank(part) {
			continue
		}
		entry, ok := atLine[section.Line]
		delete(atLine, section.Line)
		switch heading := source.Heading(part); {
		case !ok:
			return nil, fmt.Errorf("the plan has no entry for %q at line %d; give it one, with to: keep if it stays",
				heading, section.Line)
		case entry.Section != heading:
			return nil, fmt.Errorf("the plan has %q at line %d, where %s has %q", entry.Section, entry.Line, old.File, heading)
		case entry.To == "":
			return nil, fmt.Errorf(`the plan's entry for %q has no "to"; write a path or keep`, heading)
		case !strings.EqualFold(entry.To, "keep"):
			piece := pieceOf(source, old.File, section.Own())
			plan.Moves = append(plan.Moves, Move{To: entry.To, Paths: entry.Paths, Pieces: []Piece{piece}})
		}
	}
	for _, entry := range old.Sections {
		if _, unused := atLine[entry.Line]; unused {
			return nil, fmt.Errorf("the plan has %q at line %d, where no section of %s starts",
				entry.Section, entry.Line, old.File)
		}
	}
	return plan, nil
}
