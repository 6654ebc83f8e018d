package markdown

import (
	"cmp"
	"sort"
)

// Range is text[Start:End] of the whole text.
type Range struct{ Start, End int }

// Len returns the range's size in bytes.
func (r Range) Len() int { return r.End - r.Start }

// Contains reports whether the byte at offset lies in the range.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// without returns the parts of the range outside some ranges, which are sorted by their starts.
func (r Range) without(holes []Range) []Range {
	var parts []Range
	for _, hole := range holes {
		if hole.Start > r.Start {
			parts = append(parts, Range{Start: r.Start, End: hole.Start})
		}
		r.Start = max(r.Start, hole.End)
	}
	if r.Len() > 0 {
		parts = append(parts, r)
	}
	return parts
}

func (r Range) bounds() Range { return r }

func byStart(a, b Range) int { return cmp.Compare(a.Start, b.Start) }

// Located is a Range or anything else that a Document lists.
type Located interface{ bounds() Range }

// Within returns those of a Document's sections, passages, fences, tables, lists, links or code spans that start in r.
func Within[T Located](all []T, r Range) []T {
	from := func(offset int) int {
		return sort.Search(len(all), func(i int) bool { return all[i].bounds().Start >= offset })
	}
	return all[from(r.Start):from(r.End)]
}

// At returns the one of a Document's passages, fences, tables, comments or code spans that holds an offset.
func At[T Located](all []T, offset int) (found T, ok bool) {
	i := sort.Search(len(all), func(i int) bool { return all[i].bounds().End > offset })
	if i == len(all) || !all[i].bounds().Contains(offset) {
		return found, false
	}
	return all[i], true
}

func holds[T Located](all []T, offset int) bool {
	_, ok := At(all, offset)
	return ok
}
