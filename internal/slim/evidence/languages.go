package evidence

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// languages has an entry for each: the names that headings and code fences call it by, and its files' extensions.
const languages = "typescript ts tsx: ts tsx, javascript js jsx: js jsx mjs, react: tsx jsx, python py: py, " +
	"golang go: go, rust rs: rs, csharp c# cs: cs, c++ cpp: cpp hpp cc h, java: java, kotlin: kt, swift: swift, " +
	"ruby rb: rb, php: php, dart: dart, elixir: ex exs, erlang: erl, lua: lua, sql: sql, css scss: css scss, " +
	"vue: vue, svelte: svelte, razor: razor, terraform hcl: tf, protobuf proto: proto, powershell: ps1"

func extensionsOf(language string) []string {
	if !strings.Contains(languages, language) {
		return nil
	}
	for entry := range strings.SplitSeq(languages, ",") {
		names, extensions, _ := strings.Cut(entry, ":")
		if phrase.Among(language, names) {
			return strings.Fields(extensions)
		}
	}
	return nil
}

// findLanguages notes the sources of each language that has several.
func (r *Repository) findLanguages() {
	const several = 5
	for entry := range strings.SplitSeq(languages, ",") {
		names, _, _ := strings.Cut(entry, ":")
		files := r.sourcesAmong(r.ofLanguage(strings.Fields(names)[0]))
		if len(files) >= several {
			r.byLanguage = append(r.byLanguage, files)
			r.inAnyLanguage = append(r.inAnyLanguage, files...)
		}
	}
}

func (r *Repository) ofLanguage(language string) []int {
	var files []int
	for _, extension := range extensionsOf(language) {
		files = append(files, r.locate("*."+extension)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// LanguageOfTitle returns the files of the language that is all a title says, as in "Go" or "Python style".
func LanguageOfTitle(title string) []Area {
	words := slices.DeleteFunc(phrase.Words(title), func(word string) bool {
		return word == "code" || phrase.OrderTitle.InLower(word)
	})
	if len(words) != 1 {
		return nil
	}
	return areasOfLanguage(words[0])
}

func areasOfLanguage(language string) []Area {
	var areas []Area
	for _, extension := range extensionsOf(language) {
		areas = append(areas, Area{Folder: ".", Name: "*." + extension})
	}
	return areas
}

// LanguageAreas returns the files of the languages that a title names, also those that the repository has none of yet.
func LanguageAreas(title string) []Area {
	var areas []Area
	for _, word := range phrase.Words(title) {
		if len(word) <= len("go") && word != "c#" {
			continue // In a title these are more often words.
		}
		areas = Union(areas, areasOfLanguage(word)...)
	}
	return areas
}

// Sources returns all files of the languages that the project is written in.
func (r *Repository) Sources() []Area {
	var all []Area
	for _, files := range r.byLanguage {
		for _, id := range files {
			all = Union(all, Area{Folder: ".", Name: "*" + path.Ext(r.files[id].path)})
		}
	}
	return all
}

// MainLanguage returns the files of some areas' main language in the top folders that have much more of it, and the
// share of that language that the areas hold.
func (r *Repository) MainLanguage(areas []Area) (more []Area, held float64) {
	const much = 0.05
	var files, rest []int
	for _, language := range r.byLanguage {
		if outside := r.outside(language, areas); len(language)-len(outside) > len(files)-len(rest) {
			files = language
			rest = outside
		}
	}
	counts := map[Area]float64{}
	for _, id := range rest {
		top, _, isNested := strings.Cut(r.files[id].path, "/")
		area := Area{Folder: top, Name: "*" + path.Ext(r.files[id].path)}
		counts[area]++
		if isNested && counts[area] >= much*float64(len(files)) {
			more = Union(more, area)
		}
	}
	return more, float64(len(files)-len(rest)) / float64(max(len(files), 1))
}

// Rest returns the top folders with the rest of each language, or of all sources, that some areas hold most of.
func (r *Repository) Rest(areas []Area) []Area {
	var tops []Area
	for _, files := range append(slices.Clip(r.byLanguage), r.inAnyLanguage) {
		rest := r.outside(files, areas)
		if len(rest)*2 > len(files) {
			continue
		}
		for _, id := range rest {
			top, _, isNested := strings.Cut(r.files[id].path, "/")
			if isNested && top[0] != '.' && !slices.Contains(tops, Area{Folder: top}) {
				tops = append(tops, Area{Folder: top})
			}
		}
	}
	return tops
}
