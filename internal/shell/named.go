package shell

import (
	"io/fs"
	"path/filepath"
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

// pathSet keeps paths in order and without duplicates.
type pathSet struct {
	list []string
	seen map[string]bool
}

func (s *pathSet) add(paths ...string) {
	if s.seen == nil {
		s.seen = map[string]bool{"": true}
	}
	for _, path := range paths {
		if !s.seen[path] {
			s.seen[path] = true
			s.list = append(s.list, path)
		}
	}
}

// Named returns what the finished line may have changed besides Writes: all that could be a path in a line that runs
// a script or another unknown program, and the files of a copied folder. Only the disk can tell which did change.
func (e Effects) Named() []string {
	var named pathSet
	for _, folder := range e.copied.list[:min(len(e.copied.list), maxFolders)] {
		named.add(filesIn(folder)...)
	}
	var dirs pathSet
	for _, c := range e.opaque {
		if c.dir == "" {
			continue
		}
		dirs.add(c.dir)
		files := []string{c.input.path}
		for _, w := range c.words[1:] {
			_, value, _ := strings.Cut(w.text, "=")
			files = append(files, w.pathFrom(c.dir), resolve(c.dir, value))
			if w.loose {
				matches, _ := filepath.Glob(resolve(c.dir, w.text)) // What is no valid glob matches nothing.
				named.add(matches[:min(len(matches), maxPaths)]...)
			}
		}
		named.add(files...)
		if c.program() == "patch" || c.program() == "git" && len(c.words) > 1 && phrase.Among(c.words[1].text, "apply am") {
			for _, file := range files {
				patch, _ := fsys.ReadFile(file, maxCommandBytes) // Most operands are no file.
				named.add(Effects{diffs: pathSet{list: []string{c.dir}}}.Shown(patch)...)
			}
		}
	}
	for _, dir := range dirs.list[:min(len(dirs.list), maxFolders)] {
		named.add(NamedIn(e.text, dir, e.home)...)
	}
	return named.list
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
	var named pathSet
	add := func(name string) {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			name = home + "/" + rest
		}
		name = strings.ReplaceAll(name, `\`, "/")
		first, rest, _ := strings.Cut(name, "/")
		if len(named.list) >= maxPaths {
			return
		}
		named.add(resolve(dir, name))
		if first == "b" || first == "" || first[0] == '$' { // It is a patch's prefix, or a variable for the folder.
			named.add(resolve(dir, rest))
		}
	}
	// A script may join a path from its pieces.
	text += "\n" + strings.NewReplacer(`', '`, "/", `", "`, "/", `','`, "/", `","`, "/",
		`' / '`, "/", `" / "`, "/", `') / '`, "/", `") / "`, "/").Replace(text)
	isQuote := func(r rune) bool { return strings.ContainsRune("\"'`\r\n", r) }
	isBreak := func(r rune) bool { return isQuote(r) || unicode.IsSpace(r) || strings.ContainsRune("(){}<>,;=|&", r) }
	// The likeliest come first, so that a long script does not crowd them out.
	for _, mark := range []string{`/\`, "."} {
		for _, ends := range []func(rune) bool{isQuote, isBreak} {
			for name := range strings.FieldsFuncSeq(text, ends) {
				if strings.ContainsAny(name, mark) && !strings.ContainsAny(name, "=;<>") {
					add(name)
				}
			}
		}
	}
	return named.list
}
