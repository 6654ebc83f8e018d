package tokens

// Table is a linear model: TableSize bytes, each the weight of one slot plus Bias.
// Each byte of a text selects a few slots, and the estimate is the sum of their weights.
type Table string

// Scale is the weight of one token.
const Scale = 64

// Bias keeps a stored weight from being negative. Summing signed bytes takes almost half as long again.
const Bias = 128

// longestToken is in bytes. Not even the rules of wide tables pack more into a token.
const longestToken = 64

// Count estimates the tokens in text.
func (t Table) Count(text string) int {
	t = t[:TableSize] // A known length frees the loop of bounds checks.
	sum := 0
	for slot := range Slots(text) {
		sum += int(t[slot]) - Bias
	}
	// A pattern repeated at length multiplies one error, so keep to what a tokenizer can yield.
	return min(max((sum+Scale/2)/Scale, 1+len(text)/longestToken), len(text))
}
