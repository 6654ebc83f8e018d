package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
)

// An order holds for more than the code that its text is about. These functions find the rest.

// Documents returns the areas of the single documents among some paths.
func (r *Repository) Documents(paths []string) []Area {
	var areas []Area
	for _, written := range paths {
		files := r.locate(written)
		if len(files) > 1 {
			files = r.locate("./" + written) // Of several with a name, the one at the top is meant.
		}
		if len(files) == 1 && r.files[files[0]].isProse {
			name := r.files[files[0]].path
			areas = Union(areas, Area{Folder: path.Dir(name), Name: path.Base(name), Flat: true})
		}
	}
	return areas
}

// AtTop returns the area of the files in the root folder that a code span names, such as /LICENSE or deploy-*.yaml.
// A document is named to be read.
func (r *Repository) AtTop(code string) []Area {
	area := Area{Folder: ".", Name: strings.TrimPrefix(code, "/"), Flat: true}
	isOne := func(id int) bool { return area.Contains(r.files[id].path) && !r.files[id].isProse }
	if strings.IndexByte(area.Name, '*') == 0 || area.Name == "" || !slices.ContainsFunc(r.root.own, isOne) {
		return nil
	}
	return []Area{area}
}

// Alike returns the areas for the bare names and patterns among some paths, such as style.css in every folder.
func (r *Repository) Alike(paths []string) []Area {
	var areas []Area
	for _, written := range paths {
		if len(r.governed(written)) > 1 && !strings.ContainsAny(written, "/{<:") && strings.Count(written, "*") <= 1 {
			areas = Union(areas, Area{Folder: ".", Name: written})
		}
	}
	return areas
}

// Untracked returns the top folders among some paths that git does not know, such as the one that a build fills.
func (r *Repository) Untracked(paths []string) []Area {
	var areas []Area
	for _, written := range paths {
		name, isFolder := strings.CutSuffix(strings.TrimRight(written, "*"), "/")
		isKnown := len(r.locate(written)) > 0 || len(r.byWord[stem(name)]) > 0 // It may end a name with a space.
		if isFolder && isPlainWord(name) && !strings.Contains(name, "/") && !isKnown {
			areas = append(areas, Area{Folder: name})
		}
	}
	return areas
}

// Templates returns the folders in which some paths with a placeholder lie, as logs/<date>.md does in logs.
// Git need not know the folder: the files in it are yet to be made.
func (r *Repository) Templates(paths []string) []Area {
	var areas []Area
	for _, written := range paths {
		fixed, _, isDated := strings.Cut(written, "YYYY")
		if at := strings.IndexAny(fixed, "<{"); at >= 0 {
			fixed = fixed[:at]
		} else if !isDated {
			continue
		}
		folder := strings.TrimPrefix(path.Dir(fixed), "./")
		isLocal := r.folders[folder] != nil || len(r.locate(folder+"/")) == 0 && isPlainWord(folder)
		if folder != "." && isLocal && path.Ext(written) != "" && !strings.Contains(written, ",") {
			areas = Union(areas, Area{Folder: folder})
		}
	}
	return areas
}

// TopsNamed returns the top folders of code that are among some names. One that some areas lie in is left out: its
// name is then that of the package or the program.
func (r *Repository) TopsNamed(names []string, areas []Area) []Area {
	var tops []Area
	for _, name := range names {
		tops = Union(tops, r.mainFolders(name, 1)...)
	}
	return slices.DeleteFunc(tops, func(top Area) bool { return slices.ContainsFunc(areas, top.Covers) })
}

// Parts returns the main folders that a text calls by an abbreviation, such as CLI.
func (r *Repository) Parts(text string) []Area {
	var areas []Area
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		if word == "CI" && r.folders[".github/workflows"] != nil {
			areas = append(areas, Area{Folder: ".github/workflows"})
		}
		if phrase.Among(word, "CLI UI API SDK MCP TUI GUI") {
			areas = append(areas, r.mainFolders(strings.ToLower(word), 2)...)
		}
	}
	return areas
}

// InProse returns what a text names without a path: a folder such as auth-service, or a kind of file such as FXML.
func (r *Repository) InProse(text string) []Area {
	const (
		depth   = 3
		several = 3
		// These are more often a format that code reads or writes.
		formats = "JSON YAML XML HTML CSV TOML SQL CSS ENV INI WASM HTTP PEM ICO WEBP JPEG MAP BIN DATA TEST"
	)
	var areas []Area
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }) {
		lower := strings.ToLower(word)
		if strings.Contains(word, "-") {
			areas = Union(areas, r.mainFolders(word, depth)...)
		} else if len(word) > len("go") && word == strings.ToUpper(word) && word != lower &&
			!phrase.Among(word, formats) && len(r.sourcesAmong(r.locate("*."+lower))) >= several {
			areas = Union(areas, Area{Folder: ".", Name: "*." + lower})
		}
	}
	return areas
}

// OfNew returns the folders to which a text in lower case would add a member, as "new plugins" does to plugins/, where
// some areas have only a small part of that as an example.
func (r *Repository) OfNew(lower string, areas []Area) []Area {
	if !strings.Contains(lower, "new ") {
		return nil
	}
	var folders []Area
	for _, area := range areas {
		above := Area{Folder: path.Dir(area.Folder)}
		name, isPlural := strings.CutSuffix(strings.ToLower(path.Base(above.Folder)), "s")
		isExample := len(r.filesIn(Area{Folder: area.Folder}))*2 <= len(r.filesIn(above))
		if isPlural && name != "" && isExample && phrase.Index(lower, "new "+name+"*") >= 0 {
			folders = Union(folders, above)
		}
	}
	return folders
}

// Tops returns the top folders of code that a text in lower case has a word for.
func (r *Repository) Tops(lower string) []Area {
	var areas []Area
	for _, word := range phrase.LowerWords(lower) {
		areas = Union(areas, slices.Concat(r.mainFolders(word, 1), r.mainFolders(word+"s", 1))...)
	}
	return areas
}

// Kinds returns the areas of the kinds of file that a text calls by a word which means little else.
func (r *Repository) Kinds(text string) []Area {
	var areas []Area
	for _, word := range phrase.Words(text) {
		if phrase.Among(word, "scripts backend frontend migrations infra") {
			areas = Union(areas, r.mainFolders(word, 1)...)
		}
		switch word {
		case "dockerfile", "dockerfiles":
			areas = Union(areas, Area{Folder: ".", Name: "Dockerfile*"})
		case "migration":
			areas = Union(areas, r.mainFolders("migrations", 2)...)
		case "readme", "readmes":
			areas = Union(areas, Area{Folder: ".", Name: "README.md", Flat: true})
		}
	}
	if phrase.Composing.In(text) {
		areas = Union(areas, Area{Folder: ".", Name: "docker-compose*"})
	}
	return areas
}

// Folders returns the folders of code that have a name.
func (r *Repository) Folders(name string) []Area { return r.mainFolders(name, len(r.folders)) }

// mainFolders returns the folders of code that have a name, and lie no deeper than some levels.
func (r *Repository) mainFolders(name string, levels int) []Area {
	var areas []Area
	for _, found := range r.byName[name] {
		folder := r.folders[found]
		if folder != nil && strings.Count(found, "/") < levels && r.files[folder.all[0]].isSource() {
			areas = append(areas, Area{Folder: found})
		}
	}
	return areas
}

// Kin returns the files that are called after the folder of a title, as api/mail_routes.go is after mail/.
func (r *Repository) Kin(areas []Area, title string) []Area {
	var kin []Area
	for _, area := range areas {
		name := path.Base(area.Folder)
		if area.Name != "" || !slices.Contains(phrase.Words(title), name) {
			continue
		}
		for _, separator := range []string{"_", "-", "."} {
			called := name + separator + "*"
			for _, id := range r.sourcesAmong(r.filesIn(Area{Folder: ".", Name: called})) {
				kin = Union(kin, Area{Folder: path.Dir(r.files[id].path), Name: called, Flat: true})
			}
		}
	}
	return kin
}

// Bearers returns the areas of the sources outside some areas that have a word in their name, if those are few.
func (r *Repository) Bearers(word string, areas []Area) []Area {
	const few = 4
	var bearers []Area
	for _, id := range r.outside(r.filesIn(Area{Folder: ".", Word: word}), areas) {
		name := path.Base(r.files[id].lower)
		if strings.Contains(name, word) && slices.Contains(phrase.LowerWords(name), word) {
			bearers = Union(bearers, r.family(r.files[id].path))
		}
		if len(bearers) > few {
			return nil
		}
	}
	return bearers
}

// HasProduct reports whether some areas hold more than documents, tests, data, translations and migrations.
func (r *Repository) HasProduct(areas []Area) bool {
	const data = ".json .yaml .yml .toml .xml .csv .txt .po .pot .arb .properties .strings .resx .xlf .ftl"
	const kept phrase.List = "migrat*,locale*,translations"
	isProduct := func(id int) bool {
		f := r.files[id]
		return f.isSource() && !phrase.Among(path.Ext(f.lower), data) && !kept.InLower(path.Dir(f.lower))
	}
	return slices.ContainsFunc(areas, func(area Area) bool { return slices.ContainsFunc(r.filesIn(area), isProduct) })
}

// Code returns the top folders that are mostly code.
func (r *Repository) Code() []Area {
	isCode := func(f file) bool { return f.isCode() && !phrase.Among(path.Base(f.path), ".keep .gitkeep") }
	var areas []Area
	for _, top := range r.root.folders {
		if len(r.among(top.all, isCode))*2 > len(top.all) {
			areas = append(areas, Area{Folder: top.path})
		}
	}
	return areas
}
