package evidence

import (
	"slices"
	"strings"
)

func isTest(name string) bool {
	return strings.Contains(name, "test") || strings.Contains(name, "Test") || strings.Contains(name, ".spec.")
}

// AllTests returns the area of every file or folder that is called a test.
func AllTests() Area { return Area{Folder: ".", Word: "test"} }

// settings returns the area of the .env files. Git knows at most their example.
func settings() Area { return Area{Folder: ".", Name: ".env*"} }

// Tests replaces the folders of code among some areas by the tests, wherever those lie.
func (r *Repository) Tests(areas []Area) []Area {
	var narrow []Area
	for _, area := range areas {
		if area.Name != "" || isTest(area.Folder) {
			narrow = Union(narrow, area)
			continue
		}
		for _, word := range []string{"test", "spec", "mock", "e2e"} {
			tests := Area{Folder: ".", Word: word}
			isOne := func(id int) bool { return r.files[id].isTest && tests.Contains(r.files[id].path) }
			if word == "test" || slices.ContainsFunc(r.folders[area.Folder].all, isOne) {
				narrow = Union(narrow, tests)
			}
		}
	}
	return narrow
}

// Views returns the kinds of file that components are used in.
func (r *Repository) Views() []Area {
	var areas []Area
	for _, name := range []string{"*.tsx", "*.jsx", "*.vue", "*.svelte", "*.astro"} {
		if len(r.locate(name)) > 0 {
			areas = append(areas, Area{Folder: ".", Name: name})
		}
	}
	return areas
}

// IsTests reports whether an area's path is that of tests.
func (a Area) IsTests() bool { return isTest(a.Folder + "/" + a.Name) }
