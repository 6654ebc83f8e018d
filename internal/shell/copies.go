package shell

import (
	"os"
	"path"
	"path/filepath"
)

func (e *collector) mkdir(c command) {
	for _, dir := range c.options(optionSpec{valued: "gmo", long: "mode"}).operands {
		e.addFolder(dir.pathFrom(c.dir))
	}
}

func (e *collector) addFolder(dir string) {
	for ; dir != "" && !e.folders[dir]; dir = filepath.Dir(dir) {
		e.folders[dir] = true
	}
}

// copy follows cp, mv, ln and install, which share their forms.
func (e *collector) copy(c command) {
	args := c.options(optionSpec{valued: "gmoSt", long: "group mode owner suffix target-directory"})
	if c.program() == "install" && args.has("-d --directory") {
		e.mkdir(c)
		return
	}
	sources := args.operands
	dest, intoFolder := args.value("-t --target-directory")
	if !intoFolder {
		if len(sources) < 2 {
			return
		}
		dest = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		intoFolder = len(sources) > 1 || dest.namesFolder() ||
			!args.has("-T --no-target-directory") && e.isFolder(dest.pathFrom(c.dir))
	}
	mayRename := c.program() == "mv" && intoFolder && len(args.operands) == 2 && !dest.namesFolder()
	for _, source := range sources {
		from := source.pathFrom(c.dir)
		to := dest.pathFrom(c.dir)
		if intoFolder {
			to = resolve(to, path.Base(source.text))
		}
		switch {
		case source.loose || to == "" || intoFolder && !source.known || args.has("--parents"):
		case mayRename && !e.exists(from) && !e.exists(to):
			// Seen after the command, a renamed folder looks like one that something was moved into.
		case source.namesFolder() || e.isFolder(from) || e.isFolder(to):
			e.addFolder(to)
		default:
			e.addWrite(to, Copy, 0)
		}
	}
	if c.program() == "mv" {
		e.remove(c, sources)
	}
}

func (e *collector) isFolder(name string) bool {
	info, err := os.Stat(name)
	return e.folders[name] || err == nil && info.IsDir()
}

func (e *collector) exists(name string) bool {
	_, written := e.writeAt[name]
	_, err := os.Lstat(name)
	return written || err == nil
}
