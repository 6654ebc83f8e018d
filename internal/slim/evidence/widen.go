package evidence

import (
	"cmp"
	"path"

	"rulekeeper/internal/order"
)

// WithCheap adds to some areas as many others as a further share of the tasks pays for.
func (r *Repository) WithCheap(areas, others []Area, share float64) []Area {
	limit := r.Chance(areas...) + share
	others = Union(nil, others...)
	order.Sort(others, func(a, b Area) int { return cmp.Compare(r.Chance(a), r.Chance(b)) })
	for _, other := range others {
		if wider := Union(areas, other); r.Chance(wider...) <= limit {
			areas = wider
		}
	}
	return areas
}

// Tidy replaces several areas by a folder above them, where the next file of their kind will be written. It does so
// where a further share of the tasks for each pattern less pays for it, and else only while the areas are too many.
func (r *Repository) Tidy(areas []Area, share float64) []Area {
	const (
		several = 3
		tooMany = 20
	)
	for {
		var best []Area
		lowest := share
		if len(areas) > tooMany {
			lowest = 1
		}
		beneath := map[Area]int{}
		for _, area := range areas {
			for _, above := range area.above() {
				beneath[above]++
				if beneath[above] != several {
					continue
				}
				wider := Union(areas, above)
				if price := (r.Chance(wider...) - r.Chance(areas...)) / float64(len(areas)-len(wider)); price < lowest {
					best = wider
					lowest = price
				}
			}
		}
		if best == nil {
			return areas
		}
		areas = best
	}
}

// above returns the areas of the folders around an area, the nearest first, without the root.
func (a Area) above() []Area {
	var folders []Area
	if a.Flat && a.Name != "" && a.Folder != "." {
		folders = append(folders, Area{Folder: a.Folder, Flat: true})
	}
	for folder := a.Folder; folder != "."; folder = path.Dir(folder) {
		folders = append(folders, Area{Folder: folder})
	}
	return folders
}
