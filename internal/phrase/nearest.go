package phrase

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared is in bytes. The time of a comparison grows with the product of the lengths.
const maxCompared = 100

// Nearest returns the valid text that a mistyped one most resembles. One that begins with it goes first.
func Nearest(typed string, valid []string) string {
	distance := func(text string) int {
		if strings.HasPrefix(strings.ToLower(text), strings.ToLower(typed)) {
			return 0
		}
		return Distance(typed, text)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}

// Distance counts the letters in which two texts differ, whatever their case, up to maxCompared.
func Distance(a, b string) int {
	start := func(text string) string { return strings.ToLower(text[:min(len(text), maxCompared)]) }
	return levenshtein.ComputeDistance(start(a), start(b))
}
