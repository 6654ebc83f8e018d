package evidence

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
)

func isTest(name string) bool {
	return strings.Contains(name, "test") || strings.Contains(name, "Test") || strings.Contains(name, ".spec.")
}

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
	for _, name := range []string{"*.tsx", "*.jsx", "*.vue", "*.svelte"} {
		if len(r.locate(name)) > 0 {
			areas = append(areas, Area{Folder: ".", Name: name})
		}
	}
	return areas
}

// Namesakes returns the areas of the code that is called by one of some names, unless that is all over.
func (r *Repository) Namesakes(names []string) []Area {
	const few = 3
	var all []Area
	for _, name := range names {
		var areas []Area
		for _, id := range r.byStart[name] {
			if f := r.files[id]; f.isCode() && !f.isTest && len(areas) <= few {
				areas = Union(areas, r.family(f.path))
			}
		}
		if len(areas) <= few {
			all = Union(all, areas...)
		}
	}
	return all
}

// Parts returns the main folders that a text calls by an abbreviation, such as CLI.
func (r *Repository) Parts(text string) []Area {
	var areas []Area
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		if word == "CI" && r.folders[".github/workflows"] != nil {
			areas = append(areas, Area{Folder: ".github/workflows"})
		}
		if !phrase.Among(word, "CLI UI API SDK MCP TUI GUI") {
			continue
		}
		for _, name := range r.byName[strings.ToLower(word)] {
			folder := r.folders[name]
			if folder != nil && strings.Count(name, "/") <= 1 && !isTest(name) && r.files[folder.all[0]].isCode() {
				areas = append(areas, Area{Folder: name})
			}
		}
	}
	return areas
}

// IsTests reports whether an area's path is that of tests.
func (a Area) IsTests() bool { return isTest(a.Folder + "/" + a.Name) }
