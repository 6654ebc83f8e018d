package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/rules/pattern"
)

// Area is a part of the repository: all beneath a folder, or the files in it with certain names.
type Area struct {
	Folder string // "." for the root
	Name   string // a file's name, perhaps with one *, or "" for any
	Word   string // instead of a name, this anywhere in the path beneath the folder; in lower case
	Flat   bool   // without subfolders
}

// Contains reports whether a file lies in the area.
func (a Area) Contains(file string) bool {
	rest := file
	if a.Folder != "." {
		if !strings.HasPrefix(file, a.Folder) || !strings.HasPrefix(file[len(a.Folder):], "/") {
			return false
		}
		rest = file[len(a.Folder)+1:]
	}
	if a.Flat && strings.Contains(rest, "/") {
		return false
	}
	if a.Word != "" {
		return strings.Contains(strings.ToLower(rest), a.Word)
	}
	name := rest[strings.LastIndexByte(rest, '/')+1:]
	start, ending, isPattern := strings.Cut(a.Name, "*")
	return a.Name == "" || name == a.Name || isPattern && strings.HasPrefix(name, start) && strings.HasSuffix(name, ending)
}

// Covers reports whether all of another area lies in this one.
func (a Area) Covers(other Area) bool {
	if a.Flat && !other.Flat || a.Folder != "." && !strings.HasPrefix(other.Folder, a.Folder) {
		return false
	}
	return a.Contains(path.Join(other.Folder, cmp.Or(other.Word, other.Name, "*")))
}

// Glob returns an area as a rule's pattern.
func (r *Repository) Glob(a Area) string {
	if a.Flat && a.Name == "" {
		// The host would take a bare * for the subfolders too. A folder of instructions alone is not known here.
		at := r.folders[a.Folder]
		hasNoDot := func(id int) bool { return path.Ext(r.files[id].path) == "" }
		a.Flat = at != nil && len(at.folders) > 0 && !slices.ContainsFunc(at.own, hasNoDot)
		if a.Flat {
			a.Name = "*.*"
		}
	}
	parts := strings.Split(a.Name, "*")
	for i := range parts {
		parts[i] = pattern.Literal(parts[i])
	}
	name := strings.Join(parts, "*")
	if a.Word != "" {
		name = "*" + a.Word + "*" // The host ignores case, and matches folders too.
	}
	if a.Flat {
		return path.Join(pattern.Literal(a.Folder), name)
	}
	return path.Join(pattern.Literal(a.Folder), "**", name)
}

// Union returns the areas of both lists, without those that another covers. It keeps their order.
func Union(areas []Area, more ...Area) []Area {
	all := slices.Clone(areas)
	for _, area := range more {
		if !slices.ContainsFunc(all, func(other Area) bool { return other.Covers(area) }) {
			at := slices.IndexFunc(all, area.Covers)
			if at < 0 {
				at = len(all)
			}
			all = slices.Insert(slices.DeleteFunc(all, area.Covers), at, area)
		}
	}
	return all
}
