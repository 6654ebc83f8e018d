package shell

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
)

// collector gathers the effects of a line's commands. Its maps hold each path's place in the lists.
type collector struct {
	Effects
	writeAt, readAt map[string]int
}

func (l *line) effects() Effects {
	e := collector{writeAt: map[string]int{}, readAt: map[string]int{}}
	e.Effects = Effects{text: l.text, home: l.home, commands: l.commands}
	e.ReadOnly = !l.changes
	e.ChangesDir = l.end != l.start
	for _, c := range e.innermost() {
		e.add(c)
	}
	for _, path := range l.hostReads() {
		e.addRead(Read{Path: path, Loads: true})
	}
	// A loop counts its text once per round, but the model wrote it once.
	length := utf8.RuneCountInString(l.text)
	for i := range e.Writes {
		e.Writes[i].Size = min(e.Writes[i].Size, length)
	}
	e.Removes = distinct(e.Removes)
	return e.Effects
}

// innermost returns the commands that do something themselves, without the wrappers around them.
func (e Effects) innermost() []command {
	return slices.DeleteFunc(slices.Clone(e.commands), func(c command) bool { return c.wraps })
}

func (e *collector) add(c command) {
	size := utf8.RuneCountInString(c.text) - strings.Count(c.text, UnknownPiece)
	if strings.Trim(c.text, " \n"+UnknownPiece) == "" {
		size = 0
	}
	texts := []string{c.text}
	e.addWrite(Write{Path: c.output.path, Kind: c.output.kind, Size: size, Texts: texts})
	e.ReadOnly = e.ReadOnly && c.isReadOnly()
	e.GitBringsFiles = e.GitBringsFiles || c.bringsFiles()
	files, kind := c.writtenOperands()
	if kind == InPlace {
		texts = []string{c.editScript(files)}
	}
	for _, file := range files {
		if !file.namesFolder() {
			e.addWrite(Write{Path: file.pathFrom(c.dir), Kind: kind, Size: size, Texts: texts})
		}
	}
	switch c.program() {
	case "cp", "mv", "ln", "install":
		e.copy(c)
	case "rm", "unlink":
		e.remove(c, c.options(optionSpec{}).operands)
	case "git":
		e.git(c)
	}
	if phrase.Among(c.program(), readers) && kind != InPlace {
		e.read(c)
	}
}

// editScript returns the words of a command that edits some files in place, without the marks for a word's ends.
func (c command) editScript(files []word) string {
	isFile := map[word]bool{}
	for _, file := range files {
		isFile[file] = true
	}
	script := joinWords(slices.DeleteFunc(slices.Clone(c.words[1:]), func(w word) bool { return isFile[w] }))
	return strings.ReplaceAll(script, `\b`, " ")
}

func (e *collector) addWrite(write Write) {
	if at, ok := e.writeAt[write.Path]; ok {
		e.Writes[at].Kind = min(e.Writes[at].Kind, write.Kind)
		e.Writes[at].Size += write.Size
		e.Writes[at].Texts = append(e.Writes[at].Texts, write.Texts...)
	} else if write.Path != "" {
		e.writeAt[write.Path] = len(e.Writes)
		e.Writes = append(e.Writes, write)
	}
}

// writtenOperands returns the files that a program writes because its arguments name them.
func (c command) writtenOperands() ([]word, WriteKind) {
	switch c.program() {
	case "tee":
		args := c.options(optionSpec{})
		return args.operands, appendsIf(args.has("-a --append"))
	case "dd":
		if at := slices.IndexFunc(c.words, func(w word) bool { return w.hasPrefix("of=") }); at >= 0 {
			return []word{c.words[at].from(len("of="))}, appendsIf(strings.Contains(joinWords(c.words), "oflag=append"))
		}
	case "touch":
		return c.options(optionSpec{valued: "Adrt", long: "date reference time"}).operands, Copy
	case "sed", "gsed":
		spec := optionSpec{valued: "efl", attached: "iI", long: "expression file line-length"}
		if args := parseOptions(withoutBackupSuffix(c.words[1:]), spec); args.has("-i -I --in-place") {
			return args.filesAfterScript("-e -f --expression --file"), InPlace
		}
	case "perl":
		if args := c.options(optionSpec{valued: "eEI", attached: "iCdDFmMVx", inOrder: true}); args.has("-i") {
			return args.filesAfterScript("-e -E"), InPlace
		}
	}
	return nil, Replace
}

func appendsIf(appends bool) WriteKind {
	if appends {
		return Append
	}
	return Replace
}

// withoutBackupSuffix drops the argument that follows -i in BSD's spelling. GNU sed would take it for the script or a
// file, but neither is empty, and no script starts with a dot.
func withoutBackupSuffix(args []word) []word {
	return slices.DeleteFunc(slices.Clone(args), func(w word) bool {
		return w.text == "" || len(args) > 2 && args[0].text == "-i" && w == args[1] && w.hasPrefix(".")
	})
}

// copy follows cp, mv, ln and install, which share their forms. Nothing waits for a copy, so it is judged by the disk
// as the command has left it.
func (e *collector) copy(c command) {
	args := c.options(optionSpec{valued: "gmoSt", long: "group mode owner suffix target-directory"})
	sources := args.operands
	dest, intoFolder := args.value("-t --target-directory")
	if !intoFolder && len(sources) > 0 {
		dest = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	moves := c.program() == "mv"
	for _, source := range sources {
		to := dest.pathFrom(c.dir)
		if inside := resolve(to, path.Base(source.text)); intoFolder || dest.namesFolder() || exists(inside) {
			to = inside
		}
		switch {
		case !source.known():
			e.copied = append(e.copied, dest.pathFrom(c.dir))
		case fsys.Disk{}.Stat(to).Type != fsys.Folder:
			e.addWrite(Write{Path: to, Kind: Copy})
		case !moves:
			e.copied = append(e.copied, to)
		case len(e.Writes) < maxPaths:
			for _, file := range filesIn(to) {
				e.addWrite(Write{Path: file, Kind: Copy, Folder: to})
			}
		}
	}
	if moves {
		e.remove(c, sources)
	}
}

func (e *collector) remove(c command, files []word) {
	for _, file := range files {
		e.Removes = append(e.Removes, file.pathFrom(c.dir))
	}
}

// git follows git rm and git mv. Their verb is the second word, since the walk has dropped git's own options.
func (e *collector) git(c command) {
	c.words = c.words[1:]
	if !phrase.Among(c.program(), "rm mv") {
		return
	}
	switch args := c.options(optionSpec{}); {
	case args.has("-n --dry-run --cached"):
	case c.program() == "mv":
		e.copy(c)
	default: // git expands a quoted glob itself.
		e.remove(c, slices.DeleteFunc(args.operands, func(w word) bool { return strings.ContainsAny(w.text, "*?:") }))
	}
}
