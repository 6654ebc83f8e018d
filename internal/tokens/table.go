package tokens

// Table is a linear model: TableSize signed bytes, each the weight of one slot.
// Each byte of a text selects a few slots, and the estimate is the sum of their weights.
type Table string

// Scale is the weight of one token.
const Scale = 64

// longestToken is in bytes. Not even the rules of wide tables pack more into a token.
const longestToken = 64

// Count estimates the tokens in text. It is the sum over Slots, without the list.
func (t Table) Count(text string) int { return t.estimate(t.sum(text, 0), len(text)) }

// sum adds up the weights of the bytes of text[from:].
func (t Table) sum(text string, from int) int {
	t = t[:TableSize] // a known length frees the loop of bounds checks
	sum, w := 0, windowAfter(text[:from])
	for _, b := range []byte(text[from:]) {
		if ignored(b) {
			continue
		}
		var inRun bool
		if w, inRun = w.push(b); inRun {
			sum += t.weight(RunSlots + int(b))
			continue
		}
		single, shape, triple, quad := w.slots()
		sum += t.weight(single) + t.weight(shape) + t.weight(triple) + t.weight(quad)
	}
	return sum
}

func (t Table) estimate(sum, size int) int {
	// A pattern repeated at length multiplies one error, so keep to what a tokenizer can yield.
	return min(max((t.weight(StartSlot)+sum+Scale/2)/Scale, 1+size/longestToken), size)
}

func (t Table) weight(slot int) int { return int(int8(t[slot])) }
