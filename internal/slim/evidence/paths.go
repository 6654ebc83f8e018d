package evidence

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// Locate returns the files that a path, a glob or a file's name in a text stands for.
func (r *Repository) Locate(written string) []string {
	var names []string
	for _, id := range r.locate(written) {
		names = append(names, r.files[id].path)
	}
	return names
}

func (r *Repository) locate(written string) []int {
	return r.located.Get(written, func() []int {
		name, _, _ := strings.Cut(written, ":") // A line number or a symbol may follow.
		name = strings.TrimLeft(strings.TrimPrefix(name, "./"), "/@")
		if strings.ContainsAny(name, "*{<") {
			return r.locateGlob(name)
		}
		return r.locatePath(strings.TrimSuffix(name, "/"), strings.Contains(written, "/"))
	})
}

// locateGlob goes by the folder before the first wildcard or placeholder, and by the ending after the last.
func (r *Repository) locateGlob(glob string) []int {
	folder, _ := path.Split(glob[:strings.IndexAny(glob, "*{<")])
	ending := glob[strings.LastIndexAny(glob, "*}>")+1:]
	files := r.root.all
	if folder != "" {
		files = r.locate(folder)
	} else if !strings.Contains(ending, ".") {
		return nil
	}
	matching := r.among(files, func(f file) bool { return strings.HasSuffix(f.path, ending) })
	if len(matching) == 0 && folder != "" {
		return files
	}
	return matching
}

// locatePath finds a path from the root, or else all that end in it. A bare name stands for every file of that name.
func (r *Repository) locatePath(name string, isPath bool) []int {
	var files []int
	for _, found := range r.byName[path.Base(name)] {
		beneath := []int{r.index[found]}
		if folder := r.folders[found]; folder != nil {
			beneath = folder.all
		}
		if found == name && isPath {
			return beneath
		}
		if found == name || strings.HasSuffix(found, "/"+name) {
			files = append(files, beneath...)
		}
	}
	if parent := r.folders[path.Dir(name)]; files == nil && parent != nil && parent != r.root && path.Ext(name) != "" {
		return parent.own // The file is yet to be written, or is an example.
	}
	return files
}

// governed returns the files that a path in a text stands for, unless it is a document, which is named to be read.
func (r *Repository) governed(written string) []int {
	files := r.locate(written)
	namesFile := path.Ext(written) != "" && !strings.Contains(written, "*") || !strings.Contains(written, "/")
	if isInstruction(written) || len(files) > 0 && r.files[files[0]].isProse && namesFile {
		return nil
	}
	return files
}

// IsScript reports whether a path in a text is that of a script, which is named to be run from anywhere.
func IsScript(written string) bool {
	folder, name := path.Split(strings.TrimPrefix(written, "./"))
	return path.Ext(name) == ".sh" || name != "" && phrase.Among(folder, "scripts/ bin/")
}

// Named returns the area of the one file or folder that a path in a text stands for.
func (r *Repository) Named(written string) (Area, bool) {
	if written == ".env" || strings.HasPrefix(written, ".env.") {
		return settings(), true
	}
	files := r.governed(written)
	if len(files) == 0 {
		return Area{}, false
	}
	// A manifest that is named without a folder is the one of every package.
	const manifests = ".json .yaml .yml .toml .xml .build .gradle .mod"
	if !strings.ContainsAny(written, "/*{<:") && phrase.Among(path.Ext(written), manifests) {
		return Area{Folder: ".", Name: written}, true
	}
	if id, ok := r.index[written]; ok {
		files = []int{id}
	}
	first := r.files[files[0]].path
	if len(files) == 1 && strings.HasSuffix(written, path.Base(first)) {
		return r.family(first), true
	}
	if name := strings.Trim(strings.TrimPrefix(written, "./"), "/*"); r.folders[name] != nil && name != "." {
		return Area{Folder: name}, true
	}
	area := Area{Folder: path.Dir(first), Flat: path.Ext(written) != ""}
	for _, id := range files {
		for !area.Contains(r.files[id].path) {
			if !area.Flat {
				area.Folder = path.Dir(area.Folder)
			}
			area.Flat = false
		}
	}
	return area, area.Folder != "." && strings.Contains(written, path.Base(area.Folder))
}

// Around returns the folder of a document that lies among code.
func (r *Repository) Around(name string) (Area, bool) {
	folder := r.folders[path.Dir(name)]
	if folder == nil || folder == r.root || strings.HasPrefix(name, ".") {
		return Area{}, false
	}
	code := r.among(folder.all, func(f file) bool { return !f.isProse })
	return Area{Folder: folder.path}, len(code)*2 > len(folder.all)
}

// PlainFolders have names that say nothing about what is in them.
const PlainFolders = ". src lib libs app apps main internal pkg packages include bin"

// Called returns what people would call an area: the end of its path, as much as tells it from others.
func (r *Repository) Called(area Area) string {
	// A name that opens with a date or a number is that of one step, such as a migration.
	if name, _, _ := strings.Cut(strings.TrimLeft(area.Name, "*."), "."); name != "" && name[0]-'0' >= 10 {
		return strings.TrimRight(name, "*_-")
	}
	names := slices.DeleteFunc(strings.Split(area.Folder, "/"), func(name string) bool {
		return phrase.Among(name, PlainFolders)
	})
	const common = 3
	if len(names) > 1 && len(r.byName[names[len(names)-1]]) >= common {
		return strings.Join(names[len(names)-2:], "/")
	}
	return strings.TrimPrefix(strings.Join(names[max(len(names)-1, 0):], ""), ".")
}

// family returns the area of a file and of those named after it, such as its header, its test and its parts to come.
// A small folder is about one thing, so there it is all of the folder.
func (r *Repository) family(name string) Area {
	const large = 12
	area := Area{Folder: path.Dir(name), Name: path.Base(name), Flat: true}
	if area.Folder == "." {
		return area
	}
	if start, _, _ := strings.Cut(area.Name, "."); len(r.folders[area.Folder].own) < large {
		area.Name = ""
	} else if start != "" {
		area.Name = start + "*"
	}
	return area
}

// calledBy returns the files of the language, the folders or the tests that a word of a title names.
func (r *Repository) calledBy(word string) []int {
	files := r.ofLanguage(word)
	for _, folder := range r.byWord[stem(word)] {
		files = append(files, folder.all...)
	}
	if stem(word) == "test" {
		files = append(files, r.among(r.root.all, func(f file) bool { return f.isTest })...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func stem(word string) string { return strings.TrimSuffix(strings.TrimSuffix(word, "s"), "ing") }
