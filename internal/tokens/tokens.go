// Package tokens estimates offline how many tokens Claude counts in a text.
package tokens

import _ "embed"

// Tokenizer names a generation of Claude's tokenizer.
type Tokenizer uint8

const (
	// New is the tokenizer of Claude 4.7 and later.
	New Tokenizer = iota
	// Old is the tokenizer of earlier models.
	Old
)

// cmd/fittokens writes these. As strings they are read in place, so they cost nothing until used.
var (
	//go:embed new.bin
	newTable string
	//go:embed old.bin
	oldTable string
)

// String is the tokenizer's name in the configuration.
func (t Tokenizer) String() string {
	if t == Old {
		return "old"
	}
	return "new"
}

// Count estimates the tokens in text: 0 when it is empty, and at least 1 otherwise.
func (t Tokenizer) Count(text string) int { return t.table().Count(text) }

func (t Tokenizer) table() Table {
	if t == Old {
		return Table(oldTable)
	}
	return Table(newTable)
}
