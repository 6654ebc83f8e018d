package slim

import (
	"context"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/workspace"
)

// Move sends one part of a source to a file. It is a step of a plan for one file, by whole sections.
type Move struct {
	Part  int      // index in Source.Parts
	To    string   // relative to the launch folder
	Paths []string // the scope, if To is a rule
}

// Open reads the one source of such a plan.
func Open(project *workspace.Workspace, repoFiles []string, name string) (*Source, error) {
	return NewEditor(project, repoFiles).Open(name)
}

// Prepare works out the changes for moves out of this source.
func (s *Source) Prepare(ctx context.Context, moves []Move) (*Outcome, error) {
	var steps []Step
	for _, move := range moves {
		steps = append(steps, Step{From: s, Range: s.Written(move.Part).Own(), To: Place{Path: move.To, Paths: move.Paths}})
	}
	return s.Editor.Prepare(ctx, Plan{Steps: steps})
}

// Tokens is the cost of a part without its subsections.
func (s *Source) Tokens(part int) int { return s.Cost(s.Written(part).Own()) }

// Subtree returns the index just past the last subsection of a part.
func (s *Source) Subtree(part int) int {
	return part + max(len(markdown.Within(s.Markdown.Sections, s.Parts[part].Range)), 1)
}

// Written returns a part as its author wrote it: without the map, which map --write appends to the last section.
func (s *Source) Written(part int) markdown.Section {
	section := s.Parts[part]
	at := s.writtenMap
	if at.Len() > 0 && section.Own().Contains(at.Start) &&
		strings.TrimSpace(s.Markdown.Text[at.End:max(at.End, section.OwnEnd)]) == "" {
		section.OwnEnd = at.Start
	}
	return section
}

// Anchored returns the parts that hold an import, or the written map amid their own text.
func (s *Source) Anchored() map[int]bool {
	parts := map[int]bool{}
	for part := range s.Parts {
		own := s.Written(part).Own()
		if len(markdown.Within(s.imports, own)) > 0 || s.writtenMap.Len() > 0 && own.Contains(s.writtenMap.Start) {
			parts[part] = true
		}
	}
	return parts
}
