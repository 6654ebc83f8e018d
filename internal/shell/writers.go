package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
)

func (e *collector) write(c command, files []word, kind WriteKind, size int) {
	for _, file := range files {
		if !file.namesFolder() {
			e.addWrite(file.pathFrom(c.dir), kind, size)
		}
	}
}

func (e *collector) tee(c command, size int) {
	args := c.options(optionSpec{})
	kind := Replace
	if args.has("-a --append") {
		kind = Append
	}
	e.write(c, args.operands, kind, size)
}

func (e *collector) dd(c command, size int) {
	var files []word
	kind := Replace
	for _, arg := range c.words {
		switch {
		case arg.hasPrefix("of="):
			files = append(files, arg.from(len("of=")))
		case arg.hasPrefix("oflag=") && strings.Contains(arg.text, "append"):
			kind = Append
		}
	}
	e.write(c, files, kind, size)
}

func (e *collector) sed(c command) {
	spec := optionSpec{valued: "efl", attached: "iI", long: "expression file line-length"}
	args := parseOptions(withoutBackupSuffix(c.words[1:]), spec)
	if args.has("-i -I --in-place") {
		e.write(c, args.filesAfterScript("-e -f --expression --file"), InPlace, 0)
	} else {
		e.read(c)
	}
}

// withoutBackupSuffix drops the argument that follows -i in BSD's spelling. GNU sed would take it for the script or a
// file, but neither is empty, and no script starts with a dot.
func withoutBackupSuffix(args []word) []word {
	return slices.DeleteFunc(slices.Clone(args), func(w word) bool {
		return w.is("") || len(args) > 2 && args[0].is("-i") && w == args[1] && w.hasPrefix(".")
	})
}

func (e *collector) perl(c command) {
	args := c.options(optionSpec{valued: "eEI", attached: "iCdDFmMVx", inOrder: true})
	if args.has("-i") {
		e.write(c, args.filesAfterScript("-e -E"), InPlace, 0)
	}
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
		case !source.known:
			e.copied.add(dest.pathFrom(c.dir))
		case !isFolder(to):
			e.addWrite(to, Copy, 0)
		case !moves:
			e.copied.add(to)
		case len(e.Writes) < maxPaths: // The times of a moved folder's files do not show the move.
			for _, file := range filesIn(to) {
				e.addWrite(file, Copy, 0)
			}
		}
	}
	if moves {
		e.remove(c, sources)
	}
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool { return fsys.Disk{}.Stat(name).Type != fsys.Missing }
