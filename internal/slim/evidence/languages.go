package evidence

import (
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
