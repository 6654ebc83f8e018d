package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func countBraces(w *syntax.Word) int {
	count := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
		}
	}
	return count
}

func (l *line) expandBraces(parts []syntax.WordPart) [][]syntax.WordPart {
	i := slices.IndexFunc(parts, func(part syntax.WordPart) bool {
		_, ok := part.(*syntax.BraceExp)
		return ok
	})
	if i < 0 {
		return [][]syntax.WordPart{parts}
	}
	var results [][]syntax.WordPart
	for _, choice := range l.braceChoices(parts[i].(*syntax.BraceExp)) {
		if !l.spend(nodeCost * len(parts)) {
			return nil
		}
		results = append(results, l.expandBraces(slices.Concat(parts[:i], choice.Parts, parts[i+1:]))...)
		if len(results) > maxBraceWords {
			l.giveUp()
		}
	}
	return results
}

func (l *line) braceChoices(brace *syntax.BraceExp) []*syntax.Word {
	if !brace.Sequence {
		return brace.Elems
	}
	from := brace.Elems[0].Lit()
	to := brace.Elems[1].Lit()
	first, firstErr := strconv.ParseUint(from, 10, 31)
	last, lastErr := strconv.ParseUint(to, 10, 31)
	padded := len(from) > 1 && from[0] == '0' || len(to) > 1 && to[0] == '0'
	if firstErr != nil || lastErr != nil || first > last || padded || len(brace.Elems) > 2 {
		// Only plain counting is resolved, and a glob is as unknown as any other sequence.
		return []*syntax.Word{literalWord("*")}
	}
	if last-first >= maxBraceWords {
		l.giveUp()
		return nil
	}
	var choices []*syntax.Word
	for n := first; n <= last; n++ {
		choices = append(choices, literalWord(strconv.FormatUint(n, 10)))
	}
	return choices
}

func literalWord(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}
