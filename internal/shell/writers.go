package shell

import (
	"slices"
	"strings"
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
