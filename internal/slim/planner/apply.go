package planner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/slim"
)

// OneMove returns the plan that makes one move of a range of a source.
func OneMove(source *slim.Source, text markdown.Range, move Move) *Plan {
	move.Pieces = []Piece{pieceOf(source, source.Name(), text)}
	return &Plan{Version: bySections, Files: map[string]string{source.Name(): source.Checksum()}, Moves: []Move{move}}
}

func pieceOf(source *slim.Source, name string, text markdown.Range) Piece {
	lines := Lines{First: source.Markdown.Line(text.Start), Last: source.Markdown.Line(text.End - 1)}
	return Piece{File: name, Lines: lines}
}

// IsWhole reports whether the plan is for the whole project, and not for some sections of one file.
func (p *Plan) IsWhole() bool { return p.Version != bySections }

// Prepare works out what the plan would do, or says why it cannot be applied.
func (p *Plan) Prepare(ctx context.Context, editor *slim.Editor) (*slim.Outcome, error) {
	var steps []slim.Step
	for _, move := range p.Moves {
		if move.Off {
			continue
		}
		if move.To == "" || len(move.Pieces) == 0 {
			return nil, fmt.Errorf(`the plan has a move without "to" or without "pieces" (%q)`, move.To+move.Topic)
		}
		triggers := trigger.NewSet(move.Before, move.Keywords)
		place := slim.Place{Path: move.To, Topic: move.Topic, Paths: move.Paths, Set: triggers}
		for _, piece := range move.Pieces {
			source, err := p.open(editor, piece.File)
			if err != nil {
				return nil, err
			}
			text, err := source.Lines(piece.Lines.First, piece.Lines.Last)
			if err != nil {
				return nil, err
			}
			steps = append(steps, slim.Step{From: source, Range: text, To: place})
		}
	}
	return editor.Prepare(ctx, slim.Plan{Steps: steps, Whole: p.IsWhole()})
}

// open returns a file that the plan names, if it still has the text that the plan was made for.
func (p *Plan) open(editor *slim.Editor, name string) (*slim.Source, error) {
	source, err := editor.Open(name)
	switch checksum, listed := p.Files[name]; {
	case err != nil:
		return nil, err
	case !listed:
		return nil, fmt.Errorf("the plan has no checksum for %s; under files, add %[1]s: %q", name, source.Checksum())
	case checksum != source.Checksum():
		return nil, fmt.Errorf("%s has changed since the plan was made; make a new one with: rulekeeper split", name)
	}
	return source, nil
}

// ProposedScopes returns the test of whether the planner would give a destination the scope that the plan gives it.
// A plan that was read from a file may have been edited, so its files are planned again if that is asked.
func (p *Plan) ProposedScopes(
	ctx context.Context, editor *slim.Editor, tasks []cost.Task,
) func(*slim.Destination) bool {
	proposed := sync.OnceValue(func() []Move {
		own, _, err := Preview(ctx, editor, Request{Files: slices.Sorted(maps.Keys(p.Files)), Tasks: tasks})
		if err != nil {
			return nil // Then check reports what it finds.
		}
		return own.Moves
	})
	return func(to *slim.Destination) bool {
		hasScope := func(move Move) bool { return slices.Equal(move.Paths, to.Asked.Paths) }
		return p.read != nil || slices.ContainsFunc(proposed(), hasScope)
	}
}

// Request says what to plan.
type Request struct {
	Files    []string // none stands for the whole project
	Tasks    []cost.Task
	Target   int // the tokens that the start should come down to, or 0
	Progress func(done, total int)
}

// Preview proposes a plan that can be applied, and returns what it would do. It writes nothing.
func Preview(ctx context.Context, editor *slim.Editor, request Request) (*Plan, *slim.Outcome, error) {
	var sources []*slim.Source
	for _, name := range request.Files {
		source, err := editor.Open(name)
		if err != nil {
			return nil, nil, err
		}
		sources = slim.AppendNew(sources, source)
	}
	if len(sources) == 0 {
		sources = projectSources(editor, request.Tasks)
	}
	// The map grows as text leaves, so a target may take several tries.
	for shed := 0; ; {
		plan, err := makePlan(ctx, sources, request, shed)
		if err != nil {
			return nil, nil, err
		}
		// This is asked first, since a move that is refused is switched off too.
		hasMore := slices.ContainsFunc(plan.Moves, func(move Move) bool { return move.Off })
		outcome, err := plan.prepareWhatWorks(ctx, editor)
		if err != nil {
			return nil, nil, err
		}
		excess := 0
		if request.Target > 0 {
			excess = cost.Start(outcome.After, editor.Config.Budget.Map) - request.Target
		}
		if excess <= 0 || !hasMore {
			plan.Gitignore = outcome.IgnoreLines
			return plan, outcome, nil
		}
		shed = plan.shed + excess
	}
}

// prepareWhatWorks switches off each move that would be refused, so that one awkward file does not stop the others.
func (p *Plan) prepareWhatWorks(ctx context.Context, editor *slim.Editor) (*slim.Outcome, error) {
	trial := *p
	trial.Moves = nil
	outcome, _ := trial.Prepare(ctx, editor) // An empty plan always works.
	var add func(moves []Move)
	add = func(moves []Move) {
		accepted := trial.Moves
		trial.Moves = slices.Concat(accepted, moves)
		next, err := trial.Prepare(ctx, editor)
		if err == nil {
			outcome = next
			return
		}
		trial.Moves = accepted
		if len(moves) > 1 {
			add(moves[:len(moves)/2])
			add(moves[len(moves)/2:])
		} else {
			moves[0].Off = true
			moves[0].Refused = err.Error()
		}
	}
	add(p.Moves)
	return outcome, ctx.Err()
}
