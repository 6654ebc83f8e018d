package main

import (
	"math"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/tokens"
)

const (
	solverSteps = 50
	// The rounding error of a slot used this often adds up, so the other slots get to absorb it.
	frequentUse = 3000
)

// fit finds the table that best predicts the samples' counts.
func fit(samples []sample, tokenizer tokens.Tokenizer) tokens.Table {
	system := regression{pinned: make([]bool, tokens.TableSize)}
	for slot := range tokens.TableSize {
		weight, firmness := prior(slot)
		system.weights = append(system.weights, weight)
		system.priors = append(system.priors, weight)
		system.penalties = append(system.penalties, firmness)
	}
	uses := make([]int, tokens.TableSize)
	for _, s := range samples {
		var slots []uint16
		for slot := range tokens.Slots(s.Text) {
			slots = append(slots, uint16(slot))
			uses[slot]++
		}
		// A text's noise grows with its length.
		count := float64(s.count(tokenizer))
		system.rows = append(system.rows, row{slots: slots, target: count, importance: 1 / (count + 10)})
	}

	table := make([]byte, tokens.TableSize)
	for _, leastUse := range []int{frequentUse, 0} {
		system.solve(solverSteps)
		for slot, use := range uses {
			if use >= leastUse {
				rounded := int8(min(max(math.Round(system.weights[slot]*tokens.Scale), math.MinInt8), math.MaxInt8))
				table[slot] = byte(int(rounded) + tokens.Bias)
				system.weights[slot] = float64(rounded) / tokens.Scale
				system.pinned[slot] = true
			}
		}
	}
	return tokens.Table(table)
}

// prior is a slot's weight where the data is silent, and how firmly the fit is held to it.
func prior(slot int) (weight, firmness float64) {
	switch {
	case slot >= tokens.TripleSlots:
		return 0, 1.5
	case slot >= tokens.ShapeSlots:
		return 0, 0.05
	case slot >= tokens.ByteSlots+utf8.RuneSelf:
		return 1, 0.1 // a character that the vocabulary lacks costs a token a byte
	case slot >= tokens.ByteSlots:
		return 0.5, 0.1
	case slot >= tokens.RunSlots:
		return runPrior(rune(slot - tokens.RunSlots)), 50
	default:
		return 0, 0.05
	}
}

// runPrior reflects that vocabularies hold long runs of blanks and punctuation, and short ones of the rest.
func runPrior(r rune) float64 {
	switch {
	case r >= utf8.RuneSelf:
		return 1
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return 1.0 / 3
	default:
		return 1.0 / 8
	}
}
