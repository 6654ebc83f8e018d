package shell

import (
	"slices"
	"strings"
)

func (sh *shell) write(files []word, kind WriteKind, size int) {
	for _, file := range files {
		if !namesFolder(file) {
			sh.addWrite(sh.path(file), kind, size)
		}
	}
}

func (sh *shell) tee(args []word, f flow) {
	parsed, kind := parseOptions(args, optionSpec{}), Replace
	if parsed.has("-a --append") {
		kind = Append
	}
	sh.write(parsed.operands, kind, f.fed)
}

func (sh *shell) dd(args []word, f flow) {
	kind := Replace
	if slices.ContainsFunc(args, func(w word) bool { return w.hasPrefix("oflag=") && strings.Contains(w.text, "append") }) {
		kind = Append
	}
	for _, arg := range args {
		if arg.hasPrefix("of=") {
			sh.write([]word{arg.from(len("of="))}, kind, f.fed)
		}
	}
}

func (sh *shell) touch(args []word) {
	parsed := parseOptions(args, optionSpec{valued: "Adrt", long: "date reference time"})
	if !parsed.has("-c -h --no-create --no-dereference") {
		sh.write(slices.DeleteFunc(parsed.operands, func(w word) bool { return w.is("-") }), Copy, 0)
	}
}

func (sh *shell) remove(files []word) {
	for _, file := range files {
		sh.addRemove(sh.path(file))
	}
}

const sedScriptOptions = "-e -f --expression --file"

func (sh *shell) sed(args []word, f flow) {
	spec := optionSpec{valued: "efl", attached: "iI", long: "expression file line-length"}
	parsed := parseOptions(withoutBackupSuffix(args), spec)
	files := parsed.filesAfterScript(sedScriptOptions)
	if parsed.has("-i -I --in-place") {
		sh.write(files, InPlace, sh.scriptSize(parsed, files))
		return
	}
	all := parsed.has("-n") && len(files) < len(parsed.operands) && among(parsed.operands[0].text, "p 1,$p")
	sh.read(files, all && parsed.operands[0].known, f)
}

// withoutBackupSuffix drops the argument that follows -i in BSD's spelling. GNU sed would take it for the script or a
// file, but neither is empty, and no script starts with a dot.
func withoutBackupSuffix(args []word) []word {
	for i := 1; i < len(args); i++ {
		flag, suffix := args[i-1], args[i]
		if !flag.hasPrefix("-") || !among(strings.TrimLeft(flag.text, "-Eanrsuz"), "i I") {
			continue
		}
		followed := i+1 < len(args) && (i == 1 || !slices.ContainsFunc(args[:i-1], mayGiveScript))
		if suffix.is("") || followed && suffix.hasPrefix(".") && !strings.Contains(suffix.text, "/") {
			return slices.Concat(args[:i], args[i+1:])
		}
		break
	}
	return args
}

func mayGiveScript(arg word) bool {
	return !arg.hasPrefix("-") || strings.ContainsAny(arg.text, "ef")
}

func (sh *shell) perl(args []word) {
	parsed := parseOptions(args, optionSpec{valued: "eEI", attached: "iCdDFmMVx", inOrder: true})
	if parsed.has("-i") {
		files := parsed.filesAfterScript("-e -E")
		sh.write(files, InPlace, sh.scriptSize(parsed, files))
	}
}

func (a *analysis) scriptSize(parsed arguments, files []word) int {
	size := 0
	for _, script := range parsed.operands[:len(parsed.operands)-len(files)] {
		size += a.runeCount(script.text)
	}
	for _, opt := range parsed.options {
		if among(opt.name, "-e -E --expression") {
			size += a.runeCount(opt.value.text)
		}
	}
	return size
}
