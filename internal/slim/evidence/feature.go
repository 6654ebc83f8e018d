package evidence

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Feature returns the files of a feature that runs through all layers of the code, by the words in their paths, as
// *invoice* and *ledger* stand for invoicing. A few words must account for most of the votes, and the title must have
// one that counts. Otherwise the text may name this code only as an example. It also returns the title's votes.
func (f Finding) Feature(title string) (areas []Area, inTitle float64) {
	const (
		maxWords   = 8
		minCovered = 0.6
		minInTitle = 0.2
	)
	left := f.inSources()
	covered := 0.0
	for len(areas) < maxWords {
		area, gain := f.repository.bestWord(left)
		if gain == 0 {
			break
		}
		areas = append(areas, area)
		covered += gain
		if slices.ContainsFunc(Words(title), func(word string) bool { return strings.HasPrefix(word, stem(area.Word)) }) {
			inTitle += gain
		}
		for _, id := range f.repository.filesIn(area) {
			delete(left, id)
		}
	}
	if covered < minCovered || inTitle < minInTitle {
		return nil, 0
	}
	return areas, inTitle
}

// inSources returns each source's part of the votes for all sources.
func (f Finding) inSources() map[int]float64 {
	parts := map[int]float64{}
	all := 0.0
	for id, share := range f.shares {
		if share > 0 && f.repository.files[id].isSource() {
			parts[id] = share
			all += share
		}
	}
	for id := range parts {
		parts[id] /= all
	}
	return parts
}

// bestWord returns the area of the word whose files have most votes for their size, and those votes.
func (r *Repository) bestWord(votes map[int]float64) (best Area, gain float64) {
	const (
		sizePrice = 2
		wordPrice = 0.02
	)
	inNames := map[string]float64{}
	for _, id := range slices.Sorted(maps.Keys(votes)) {
		for _, word := range nameWords(r.files[id].path) {
			inNames[word] += votes[id]
		}
	}
	highest := wordPrice
	for _, word := range slices.Sorted(maps.Keys(inNames)) {
		if inNames[word] <= wordPrice {
			continue
		}
		area := Area{Folder: ".", Word: word}
		held := 0.0
		for _, id := range r.filesIn(area) {
			held += votes[id]
		}
		if worth := held - sizePrice*r.weightOf(r.filesIn(area)); worth > highest {
			best = area
			gain = held
			highest = worth
		}
	}
	return best, gain
}

// nameWords returns the words in the name of a file and of its folder, each once.
func nameWords(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, next := range path.Base(path.Dir(name)) + " " + strings.TrimSuffix(path.Base(name), path.Ext(name)) {
		if unicode.IsLower(last) && unicode.IsUpper(next) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(next)
		last = next
	}
	words := slices.DeleteFunc(Words(spaced.String()), func(word string) bool { return len(word) < len("url") })
	return slices.Compact(slices.Sorted(slices.Values(words)))
}
