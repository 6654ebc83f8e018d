package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
)

// These bound the paths that are guessed from text, and the folders that they are tried from.
const (
	maxPaths   = 1000
	maxFolders = 8
)

// distinct returns the known paths in their order, each once.
func distinct(paths []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(paths, func(path string) bool {
		isRepeat := seen[path]
		seen[path] = true
		return isRepeat
	})
}

func firstOf(paths []string, limit int) []string {
	paths = distinct(paths)
	return paths[:min(len(paths), limit)]
}

// Named returns what the finished line may have changed besides Writes: all that could be a path in a line that runs
// a script or another unknown program, and the files of a copied folder. Only the disk can tell which did change.
func (e Effects) Named() []string {
	var named, dirs []string
	for _, folder := range firstOf(slices.Clone(e.copied), maxFolders) {
		named = append(named, filesIn(folder)...)
	}
	for _, c := range e.innermost() {
		if c.dir != "" && !c.isReadOnly() && !c.bringsNoText() {
			dirs = append(dirs, c.dir)
			named = append(named, c.named()...)
		}
	}
	for _, dir := range firstOf(dirs, maxFolders) {
		named = append(named, NamedIn(e.text, dir, e.home)...)
	}
	return distinct(named)
}

// bringsNoText reports whether a command puts nothing of the model's into the files that it names, beyond its Writes.
func (c command) bringsNoText() bool {
	return phrase.Among(c.program(), "tee mkdir rm touch chmod chown") ||
		c.program() == "git" && c.options(optionSpec{}).operand(0) == "restore"
}

// named returns the files that a command's arguments may stand for, and those that its patches change.
func (c command) named() []string {
	files := []string{c.input.path}
	for _, w := range c.words[1:] {
		_, value, _ := strings.Cut(w.text, "=")
		files = append(files, w.pathFrom(c.dir), resolve(c.dir, value))
		if w.loose {
			files = append(files, glob{dir: c.dir, pattern: w.text}.matches()...)
		}
	}
	if c.program() == "patch" || c.program() == "git" && phrase.Among(c.options(optionSpec{}).operand(0), "apply am") {
		for _, file := range files {
			patch, _ := fsys.ReadFile(file, maxCommandBytes) // Most operands are no file.
			files = append(files, filesInDiff(patch, c.dir)...)
		}
	}
	return files
}

// filesIn returns the first files beneath a folder.
func filesIn(folder string) []string {
	var files []string
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // What is missing has no files.
		switch {
		case err != nil:
		case entry.Name() == ".git" && entry.IsDir(), len(files) >= maxPaths:
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, path)
		}
		return nil
	})
	return files
}

// NamedIn returns all that could be a path in a text of any language, as seen from dir.
func NamedIn(text, dir, home string) []string {
	// A script may join a path from its pieces.
	joined := strings.ReplaceAll(text, "'", `"`)
	for _, joint := range []string{`", "`, `","`, `" / "`, `") / "`} {
		joined = strings.ReplaceAll(joined, joint, "/")
	}
	text += "\n" + joined
	isQuote := func(r rune) bool { return strings.ContainsRune("\"'`\r\n", r) }
	isBreak := func(r rune) bool { return isQuote(r) || unicode.IsSpace(r) || strings.ContainsRune("(){}<>,;=|&", r) }
	pieces := append(strings.FieldsFunc(text, isQuote), strings.FieldsFunc(text, isBreak)...)
	var names []string
	// The likeliest come first, so that a long script does not crowd them out.
	for _, sign := range []string{`/\`, "."} {
		for _, name := range pieces {
			if strings.ContainsAny(name, sign) && !strings.ContainsAny(name, "=;<>") {
				names = append(names, strings.ReplaceAll(name, `\`, "/"))
			}
		}
	}
	var paths []string
	for _, name := range firstOf(names, maxPaths) {
		paths = append(paths, resolve(dir, name))
		switch first, rest, _ := strings.Cut(name, "/"); {
		case first == "~":
			paths = append(paths, resolve(home, rest))
		case first == "b" || first == "" || first[0] == '$': // It is a patch's prefix, or a variable for the folder.
			paths = append(paths, resolve(dir, rest))
		}
	}
	return distinct(paths)
}
