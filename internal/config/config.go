// Package config reads rulekeeper.yaml.
package config

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/tokens"
)

// FileName is the configuration's name in a .claude folder.
const FileName = "rulekeeper.yaml"

// Config is every setting. Its paths and globs are clean, slash-separated and relative to the project.
// Only those of Overrides and EnforcedBy, which are compared and never quoted, may lead outside it.
type Config struct {
	Budget     Budget
	Tokenizer  tokens.Tokenizer
	Gate       Gate
	Checks     map[string]diag.Level // It holds only the checks whose level was set.
	Decisions  string
	Guards     Guards
	EnforcedBy map[string][]string // It maps a rule's path to the hook commands that enforce it.
}

// Default returns the configuration when there is no file.
func Default() Config {
	return Config{
		Budget:     Budget{Start: 40_000, File: 8_000, Skill: 5_000, Map: 2_000},
		Decisions:  "docs/decisions.md",
		Checks:     map[string]diag.Level{},
		EnforcedBy: map[string][]string{},
	}
}

// Budget is the limits on size, in tokens.
type Budget struct {
	Start, File, Skill, Map int
	Overrides               []Override
}

// Override sets other limits for the files at a path or glob. Zero means not set.
type Override struct {
	Path          string
	Tokens, Lines int
}

// ForFile returns the budget of one instruction file, by any of its names; lines is 0 when there is no line budget.
// For each of the two, the last matching override that sets it wins.
func (b Budget) ForFile(slashPaths ...string) (tokens, lines int) {
	tokens = b.File
	for _, override := range b.Overrides {
		if slices.ContainsFunc(slashPaths, override.covers) {
			tokens = cmp.Or(override.Tokens, tokens)
			lines = cmp.Or(override.Lines, lines)
		}
	}
	return tokens, lines
}

// covers keeps a project's globs, such as **/CLAUDE.md, away from the user's own files.
func (o Override) covers(slashPath string) bool {
	return isAbsolute(o.Path) == isAbsolute(slashPath) && Covers(o.Path, slashPath)
}

// Covers matches a configured glob. The comparison serves a plain path with brackets, like app/[id]/page.tsx.
func Covers(glob, slashPath string) bool {
	return glob == slashPath || doublestar.MatchUnvalidated(glob, slashPath)
}

// Gate says which writes are held until their rules are in context.
type Gate uint8

// The modes of the gate.
const (
	GateHold   Gate = iota // The creation of a file is held.
	GateStrict             // Every write is held.
	GateNotify             // Nothing is held, but the model is told afterwards.
	GateOff
)

var gateNames = []string{"hold", "strict", "notify", "off"}

// Guards are a project's own checks.
type Guards struct {
	Inventory   []Inventory
	Topic       []Topic
	Structure   []Structure
	SourceLines []SourceLines
}

// Origin is where a guard is configured. File is the path that LoadFrom was given.
type Origin struct {
	File string
	Line int
}

// Inventory requires a row in Document for each file that the glob Files matches.
type Inventory struct {
	Origin
	Document, Files string
}

// Topic keeps Keywords out of every instruction file but Rule.
type Topic struct {
	Origin
	Rule     string
	Keywords []string
}

// Structure requires Headings, in order, in each file that the glob Files matches.
type Structure struct {
	Origin
	Files    string
	Headings []string
}

// SourceLines limits the length of each file that the glob Files matches.
type SourceLines struct {
	Origin
	Files string
	Limit int
}
