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

func (e *collector) touch(c command) {
	args := c.options(optionSpec{valued: "Adrt", long: "date reference time"})
	if !args.has("-c -h --no-create --no-dereference") {
		e.write(c, slices.DeleteFunc(args.operands, word.isDash), Copy, 0)
	}
}

func (e *collector) sed(c command) {
	spec := optionSpec{valued: "efl", attached: "iI", long: "expression file line-length"}
	args := parseOptions(withoutBackupSuffix(c.words[1:]), spec)
	files := args.filesAfterScript("-e -f --expression --file")
	if args.has("-i -I --in-place") {
		e.write(c, files, InPlace, 0)
		return
	}
	printsAll := len(files) < len(args.operands) && args.operands[0].known && among(args.first(), "p 1,$p")
	e.read(c, files, args.has("-n") && printsAll)
}

// withoutBackupSuffix drops the argument that follows -i in BSD's spelling. GNU sed would take it for the script or a
// file, but neither is empty, and no script starts with a dot.
func withoutBackupSuffix(args []word) []word {
	flag := slices.IndexFunc(args, func(w word) bool {
		return w.hasPrefix("-") && among(strings.TrimLeft(w.text, "-Eanrsuz"), "i I")
	})
	if flag < 0 || flag+2 >= len(args) {
		return args
	}
	suffix := args[flag+1]
	afterScript := slices.ContainsFunc(args[:flag], func(w word) bool {
		return !w.hasPrefix("-") || strings.ContainsAny(w.text, "ef")
	})
	if suffix.is("") || !afterScript && suffix.hasPrefix(".") && !strings.Contains(suffix.text, "/") {
		return slices.Concat(args[:flag+1], args[flag+2:])
	}
	return args
}

func (e *collector) perl(c command) {
	args := c.options(optionSpec{valued: "eEI", attached: "iCdDFmMVx", inOrder: true})
	if args.has("-i") {
		e.write(c, args.filesAfterScript("-e -E"), InPlace, 0)
	}
}
