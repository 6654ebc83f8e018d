package evidence

import (
	"math"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
)

// Feature returns the files of a feature that runs through all layers of the code, by the words in their paths, as
// *invoice* and *ledger* stand for invoicing. A few words must account for most of the votes, and the title must have
// one that counts. Otherwise the text may name this code only as an example. It also returns the title's votes.
func (f Result) Feature(title string) (areas []Area, inTitle float64) {
	const (
		maxWords   = 8
		minCovered = 0.6
		minInTitle = 0.2
	)
	words := phrase.Words(title)
	isInTitle := func(area Area) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, stem(area.Word)) })
	}
	left := f.inSources()
	candidates := f.repository.wordAreas(left)
	if !slices.ContainsFunc(candidates, isInTitle) {
		return nil, 0
	}
	covered := 0.0
	for len(areas) < maxWords {
		area, gain := f.repository.bestOf(candidates, left)
		if gain == 0 {
			break
		}
		areas = append(areas, area)
		covered += gain
		if isInTitle(area) {
			inTitle += gain
		}
		for _, id := range f.repository.filesIn(area) {
			left[id] = 0
		}
	}
	if covered < minCovered || inTitle < minInTitle {
		return nil, 0
	}
	return areas, inTitle
}

// inSources returns each file's part of the votes for all sources.
func (f Result) inSources() []float64 {
	parts := make([]float64, len(f.shares))
	all := math.SmallestNonzeroFloat64
	for id, share := range f.shares {
		if f.repository.files[id].isSource() {
			parts[id] = share
			all += share
		}
	}
	for id := range parts {
		parts[id] /= all
	}
	return parts
}

// wordPrice is the part of the votes that a word must bring.
const wordPrice = 0.02

func (r *Repository) findNameWords() map[string][]int {
	files := map[string][]int{}
	for id, f := range r.files {
		if f.isSource() {
			for _, word := range nameWords(f.path) {
				files[word] = append(files[word], id)
			}
		}
	}
	return files
}

// wordAreas returns the areas of the words in the names of the sources that have votes.
func (r *Repository) wordAreas(votes []float64) []Area {
	var areas []Area
	for word, files := range r.words() {
		if sumOf(votes, files) > wordPrice {
			areas = append(areas, Area{Folder: ".", Word: word})
		}
	}
	order.Sort(areas, func(a, b Area) int { return strings.Compare(a.Word, b.Word) }) // The first of equals wins.
	return areas
}

func sumOf(votes []float64, files []int) float64 {
	sum := 0.0
	for _, id := range files {
		sum += votes[id]
	}
	return sum
}

// bestOf returns the area that has most votes for its size, and those votes.
func (r *Repository) bestOf(areas []Area, votes []float64) (best Area, gain float64) {
	const sizePrice = 2
	highest := wordPrice
	for _, area := range areas {
		files := r.filesIn(area)
		held := sumOf(votes, files)
		if worth := held - sizePrice*r.weightOf(files); worth > highest {
			best = area
			gain = held
			highest = worth
		}
	}
	return best, gain
}

// nameWords returns the words in the name of a file and of its folder, each once.
func nameWords(name string) []string {
	names := path.Base(path.Dir(name)) + " " + strings.TrimSuffix(path.Base(name), path.Ext(name))
	words := slices.DeleteFunc(phrase.Words(phrase.SpaceHumps(names)), func(word string) bool {
		// The host does not take every capital for its small letter, as with İ.
		return len(word) < len("url") || !strings.Contains(pattern.Fold(name), pattern.Fold(word))
	})
	return slices.Compact(slices.Sorted(slices.Values(words)))
}
