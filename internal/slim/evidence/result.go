package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
)

// Result is what the repository says about a text.
type Result struct {
	// Mentions adds up the clues that lead to code, less commands and the agent's own tools and files, which show
	// a text about how to work.
	Mentions float64
	Names    int      // how many of the clues are names that no human language has
	TitleFit float64  // the share of them that lies where the title points
	Best     []string // the clues that say most

	repository *Repository
	isRule     bool
	votes      []vote
	strength   float64   // the weights of the distinct clues that lead to code
	shares     []float64 // of the votes, for each file
	agreement  float64   // near 1 if the title names a small folder that holds all of the votes
}

// What a clue weighs.
const (
	pathWeight     = 2
	compoundWeight = 1
	wordWeight     = 0.3 // a code span that might be any word, or a sample's language
	commandWeight  = -0.5
)

// minStrength is more than one path or two names have, which may be a passing mention.
const minStrength = 3

type vote struct {
	clue   string
	files  []int
	weight float64
}

// Find returns what a text is about. Each name and path has one vote, shared among the files where it occurs.
// A rule may govern more than it names, so there tests and common words count for more.
func (r *Repository) Find(clues Clues, title string, isRule bool) Result {
	f := Result{repository: r, isRule: isRule, Mentions: commandWeight * float64(len(clues.Commands))}
	for _, name := range tally(clues.Names) {
		switch {
		case toolOf(name.clue) != "":
			f.Mentions -= pathWeight * name.count
		case isCompound(name.clue) && len(r.holders[name.clue]) > 0:
			f.Names++
			f.cast(name, r.holders[name.clue], compoundWeight)
		default:
			f.cast(name, r.holders[name.clue], wordWeight)
		}
	}
	for _, written := range tally(clues.Paths) {
		if isInstruction(written.clue) {
			f.Mentions -= pathWeight * written.count
		}
		f.cast(written, r.governed(written.clue), pathWeight)
	}
	for _, language := range tally(clues.Languages) {
		f.cast(language, r.ofLanguage(language.clue), wordWeight)
	}
	order.Sort(f.votes, func(a, b vote) int { return cmp.Compare(b.weight, a.weight) })
	for _, v := range f.votes[:min(len(f.votes), 2)] {
		f.Best = append(f.Best, v.clue)
	}
	if f.strength < minStrength {
		return f
	}
	f.shares = r.share(f.votes)
	// Whoever changes a test reads the code too, so tests count less unless the text is about them.
	inTests := 0.25
	switch {
	case strings.Contains(strings.ToLower(title), "test"):
		inTests = 1
	case isRule:
		inTests = 0.5
	}
	for id := range f.shares {
		if r.files[id].isTest {
			f.shares[id] *= inTests
		}
	}
	f.addTitle(title)
	return f
}

type counted struct {
	clue  string
	count float64
}

func tally(clues []string) []counted {
	sorted := slices.Sorted(slices.Values(clues))
	all := make([]counted, 0, len(clues))
	for i, clue := range sorted {
		if i == 0 || clue != sorted[i-1] {
			all = append(all, counted{clue: clue})
		}
		all[len(all)-1].count++
	}
	return all
}

// cast adds a vote. Scripts, documents and state help to place a text, but do not show that it is about files.
func (f *Result) cast(c counted, files []int, weight float64) {
	if len(files) == 0 {
		return
	}
	say := weight * math.Sqrt(c.count)
	if weight == wordWeight && !f.isRule {
		// A word that is all over the code would only spread the scope.
		const steepness = 10
		say *= math.Pow(max(1-f.repository.weightOf(files), 0), steepness)
	}
	f.votes = append(f.votes, vote{clue: c.clue, files: files, weight: say})
	if !IsScript(c.clue) && slices.ContainsFunc(files, func(id int) bool { return f.repository.files[id].isCode() }) {
		f.strength += weight
		f.Mentions += weight * c.count
	}
}

// share returns each file's share of the votes. A file that holds many of the rare clues takes more of each.
func (r *Repository) share(votes []vote) []float64 {
	relevance := make([]float64, len(r.files))
	for _, v := range votes {
		rarity := math.Log(float64(len(r.files)+1) / float64(len(v.files)))
		for _, id := range v.files {
			relevance[id] += v.weight * rarity
		}
	}
	shares := make([]float64, len(r.files))
	var total, inTests float64
	for _, v := range votes {
		sum := max(sumOf(relevance, v.files), math.SmallestNonzeroFloat64)
		for _, id := range v.files {
			share := v.weight * relevance[id] / sum
			shares[id] += share
			if r.files[id].isTest {
				inTests += share
			}
		}
		total += v.weight
	}
	// Tests repeat the names of the code, and must not take its votes away unless they have nearly all.
	const leastInCode = 0.4
	forTests := max(total, 1)
	forCode := max(total-inTests, leastInCode*total, 1)
	for id := range shares {
		if r.files[id].isTest {
			shares[id] /= forTests
		} else {
			shares[id] /= forCode
		}
	}
	return shares
}

// addTitle adds votes for the folders that a title's words name, as far as the text agrees.
func (f *Result) addTitle(title string) {
	const (
		leastVote = 0.05
		mostVote  = 0.6
	)
	for _, word := range slices.Compact(slices.Sorted(slices.Values(phrase.Words(title)))) {
		files := f.repository.calledBy(word)
		share := sumOf(f.shares, files)
		f.TitleFit = max(f.TitleFit, share)
		f.agreement = max(f.agreement, min(share, 1)-2*f.repository.weightOf(files))
		for _, id := range files {
			f.shares[id] += min(leastVote+share, mostVote) / float64(len(files))
		}
	}
}
