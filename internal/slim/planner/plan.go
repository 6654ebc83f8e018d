package planner

import (
	"slices"

	sorting "rulekeeper/internal/order"
)

// Version is the format that is written.
const Version = 2

// Plan says which text moves where. Text that no applied move names stays where it is.
type Plan struct {
	Version int `json:"version" yaml:"version"`
	// Files has the checksum of every file that a piece names.
	Files map[string]string `json:"files" yaml:"files"`
	// Moves has the applied ones first, each group with the largest first.
	Moves []Move `json:"moves" yaml:"moves"`
	// Gitignore shows the lines that .gitignore gains. Applying works them out afresh.
	Gitignore List `json:"gitignore,omitempty" yaml:"gitignore,omitempty"`
	// Stays explains what is left at start. Applying ignores it.
	Stays []Stay `json:"stays,omitempty" yaml:"stays,omitempty"`

	read []*file // the files of a proposal, which need not be read again to test it
	shed int     // the tokens of the alternatives that were switched on
}

// Staying returns the Stays as they are now that moves may have been switched on or off.
func (p *Plan) Staying(isAtStart func(file string) bool) []Stay {
	var taken []Piece
	off := Stay{Why: "moves that are off or left out"}
	for _, move := range p.Moves {
		if move.Off {
			off.Pieces = append(off.Pieces, move.Pieces...)
		} else {
			taken = append(taken, move.Pieces...)
		}
	}
	var staying []Stay
	for _, stay := range append(slices.Clip(p.Stays), off) {
		left := Stay{Why: stay.Why}
		for _, piece := range stay.Pieces {
			if isAtStart(piece.File) && !slices.ContainsFunc(taken, piece.overlaps) {
				left.Pieces = append(left.Pieces, piece)
				left.Tokens += piece.Tokens
			}
		}
		taken = append(taken, left.Pieces...)
		if left.Tokens > 0 {
			staying = append(staying, left)
		}
	}
	sorting.Sort(staying, func(a, b Stay) int { return b.Tokens - a.Tokens })
	return staying
}

// Move is one destination with all that goes there.
type Move struct {
	// To is a rule if it lies in a rules folder, a skill if it is a SKILL.md, and else a document.
	To string `json:"to" yaml:"to"`
	// Off marks an alternative, which is applied only once someone switches it on.
	Off      bool   `json:"off,omitempty"      yaml:"off,omitempty"`
	Topic    string `json:"topic,omitempty"    yaml:"topic,omitempty"`
	Paths    List   `json:"paths,omitempty"    yaml:"paths,omitempty"`
	Before   List   `json:"before,omitempty"   yaml:"before,omitempty"`
	Keywords List   `json:"keywords,omitempty" yaml:"keywords,omitempty"`
	Tokens   int    `json:"tokens,omitempty"   yaml:"tokens,omitempty"`
	Why      string `json:"why,omitempty"      yaml:"why,omitempty"`
	// Doubt is the question that someone who can read the text should answer.
	Doubt string `json:"doubt,omitempty" yaml:"doubt,omitempty"`
	// Refused says why a proposed move cannot be made, and so is off.
	Refused string  `json:"refused,omitempty" yaml:"refused,omitempty"`
	Pieces  []Piece `json:"pieces"            yaml:"pieces"`
}

// Piece is a run of whole blocks in a file, or without Lines the whole file.
type Piece struct {
	File   string `json:"file"             yaml:"file"`
	Lines  Lines  `json:"lines,omitzero"   yaml:"lines,omitempty"`
	Title  string `json:"title,omitempty"  yaml:"title,omitempty"`
	Tokens int    `json:"tokens,omitempty" yaml:"tokens,omitempty"`
}

func (p Piece) overlaps(other Piece) bool {
	isWhole := p.Lines.IsZero() || other.Lines.IsZero()
	return p.File == other.File && (isWhole || p.Lines.First <= other.Lines.Last && other.Lines.First <= p.Lines.Last)
}

// Lines counts from 1 and includes Last. It is written as 12-40, and 12 is read too.
type Lines struct{ First, Last int }

// Stay is text that remains at start, with the reason.
type Stay struct {
	Why    string  `json:"why"    yaml:"why"`
	Tokens int     `json:"tokens" yaml:"tokens"`
	Pieces []Piece `json:"pieces" yaml:"pieces"`
}
