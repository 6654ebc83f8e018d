package shell

import (
	"os"
	"path"
	"slices"
	"strings"
)

// diskCost is the work of one look at the disk.
const diskCost = 16 * nodeCost

func (sh *shell) mkdir(args []word) {
	for _, dir := range parseOptions(args, optionSpec{valued: "m", long: "mode"}).operands {
		if made := sh.path(dir); made != "" {
			sh.folders = append(sh.folders, made+"/")
		}
	}
}

// copy follows cp, mv, ln and install, which share their forms.
func (sh *shell) copy(name string, args []word) {
	parsed := parseOptions(args, optionSpec{valued: "gmoSt", long: "group mode owner suffix target-directory"})
	if name == "install" && parsed.has("-d --directory") {
		sh.mkdir(parsed.operands)
		return
	}
	sources := parsed.operands
	dest, intoFolder := parsed.value("-t --target-directory")
	if !intoFolder {
		if len(sources) < 2 {
			return
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
		intoFolder = len(sources) > 1 || namesFolder(dest) ||
			!parsed.has("-T --no-target-directory") && sh.isFolder(sh.path(dest))
	}
	for _, source := range sources {
		from, to := sh.path(source), sh.path(dest)
		switch {
		case source.loose || to == "" || intoFolder && !source.known || parsed.has("--parents"):
			to = ""
		case intoFolder:
			to = sh.style.resolve(to, path.Base(source.text))
		}
		// Seen after the command, a renamed folder looks like one that something was moved into.
		renamed := name == "mv" && intoFolder && len(parsed.operands) == 2 && !namesFolder(dest) &&
			!sh.exists(from) && !sh.exists(to)
		if !renamed && !namesFolder(source) && !sh.isFolder(from) && !sh.isFolder(to) {
			sh.addWrite(to, Copy, 0)
		} else if to != "" && !renamed {
			sh.folders = append(sh.folders, to+"/")
		}
	}
	if name == "mv" {
		sh.remove(sources)
	}
}

// namesFolder reports whether only a folder can be spelled so.
func namesFolder(w word) bool {
	last := w.text[strings.LastIndexByte(w.text, '/')+1:]
	return w.known && (last == "" || last == "." || last == "..")
}

func (a *analysis) isFolder(name string) bool {
	if name == "" || !a.spend(diskCost+len(a.folders)) {
		return false
	}
	prefix := name + "/"
	if slices.ContainsFunc(a.folders, func(made string) bool { return strings.HasPrefix(made, prefix) }) {
		return true
	}
	info, err := os.Stat(a.style.native(name))
	return err == nil && info.IsDir()
}

func (a *analysis) exists(name string) bool {
	if name == "" || !a.spend(diskCost+len(a.Writes)) {
		return false
	}
	_, err := os.Lstat(a.style.native(name))
	return err == nil || a.findWrite(name) != nil
}
