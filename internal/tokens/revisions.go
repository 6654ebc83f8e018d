package tokens

// Revisions counts the successive versions of one text. It gives what its Tokenizer would, but looks only at the
// part that has changed.
type Revisions struct {
	Tokenizer Tokenizer
	last      string
	sum       int
}

// Count estimates the tokens in the next version.
func (r *Revisions) Count(text string) int {
	table, shorter := r.Tokenizer.table(), min(len(text), len(r.last))
	head := common(shorter, func(from, to int) bool { return text[from:to] == r.last[from:to] })
	tail := common(shorter-head, func(from, to int) bool {
		return text[len(text)-to:len(text)-from] == r.last[len(r.last)-to:len(r.last)-from]
	})
	// The first bytes of the common tail still have the change in their window.
	for counted := 0; tail > 0 && counted < windowSize; tail-- {
		if !ignored(text[len(text)-tail]) {
			counted++
		}
	}
	r.sum += table.sum(text[:len(text)-tail], head) - table.sum(r.last[:len(r.last)-tail], head)
	r.last = text
	return table.estimate(r.sum, len(text))
}

// common gives a length, up to limit and nearly the longest, over which two texts are equal.
func common(limit int, equal func(from, to int) bool) int {
	const step = 64
	length := 0
	for length+step <= limit && equal(length, length+step) {
		length += step
	}
	return length
}
