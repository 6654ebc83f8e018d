package evidence

import (
	"slices"
	"strings"
)

// These functions follow the names beside an order to the code that has them.

// Namesakes returns the areas of the code that is called by one of some names, unless that is all over.
func (r *Repository) Namesakes(names []string) []Area {
	const few = 3
	var all []Area
	for _, name := range names {
		var areas []Area
		for _, id := range r.byStart[name] {
			if f := r.files[id]; f.isSource() && len(areas) <= few {
				areas = Union(areas, r.family(f.path))
			}
		}
		if len(areas) <= few {
			all = Union(all, areas...)
		}
	}
	return all
}

// Users returns the areas of the code that holds one of some names. Of a common name, only its definition counts.
func (r *Repository) Users(names []string) []Area {
	const many = 12
	var areas []Area
	for _, name := range names {
		files := r.sourcesAmong(r.holders[name])
		if len(files) > many {
			files = r.sourcesAmong(r.definers[name])
		}
		if isCompound(name) && len(files) <= many {
			for _, id := range files {
				areas = Union(areas, r.family(r.files[id].path))
			}
		}
	}
	return areas
}

// Definers returns the areas of the code that defines one of some names, unless many files define it.
func (r *Repository) Definers(names []string) []Area {
	const few = 2
	var areas []Area
	for _, name := range names {
		if files := slices.Compact(r.sourcesAmong(r.definers[name])); isCompound(name) && len(files) <= few {
			for _, id := range files {
				areas = Union(areas, r.family(r.files[id].path))
			}
		}
	}
	return areas
}

// Settings returns the area of the .env files, if their example holds one of some names.
func (r *Repository) Settings(names []string) []Area {
	isExample := func(id int) bool { return settings().Contains(r.files[id].path) }
	for _, name := range names {
		if name == strings.ToUpper(name) && isCompound(name) && slices.ContainsFunc(r.holders[name], isExample) {
			return []Area{settings()}
		}
	}
	return nil
}

// Strays reports whether a name is apt to be written outside some areas, and is rare enough to announce a topic there.
// A banned name is, although no file holds it yet. One of the project's own may be less rare, if the order itself
// has it.
func (r *Repository) Strays(name string, areas []Area, isOrdered, isBanned bool) bool {
	const (
		shortest  = 8
		hardlyAny = 4
		few       = 12 // files
		some      = 40
		oneIn     = 6 // of the sources
	)
	if !isCompound(name) || len(name) < shortest {
		// A plain word may be in any text, unless the project has all but ceased to use it.
		return isBanned && len(name) >= len("axios") && len(r.holders[name]) <= hardlyAny
	}
	outside := len(r.outside(r.holders[name], areas))
	isRare := outside <= few || isOrdered && len(r.definers[name]) > 0 && outside*oneIn <= len(r.inAnyLanguage)
	return isBanned && outside <= some || outside > 0 && isRare
}

// outside returns the sources among some files that lie in none of some areas.
func (r *Repository) outside(files []int, areas []Area) []int {
	var held [][]int
	for _, area := range areas {
		held = append(held, r.filesIn(area))
	}
	return slices.DeleteFunc(r.sourcesAmong(files), func(id int) bool {
		return slices.ContainsFunc(held, func(inArea []int) bool {
			_, found := slices.BinarySearch(inArea, id)
			return found
		})
	})
}
