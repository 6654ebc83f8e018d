// Package order sorts by a function. It stands in for slices.SortStableFunc, which adds some 25 KB to the binary for
// each type that it is used with.
package order

import (
	"iter"
	"slices"
	"sort"
)

// Sort sorts items in place, and keeps the order of equal ones.
func Sort[E any](items []E, compare func(a, b E) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

// Sorted collects the items and sorts them.
func Sorted[E any](items iter.Seq[E], compare func(a, b E) int) []E {
	all := slices.Collect(items)
	Sort(all, compare)
	return all
}
