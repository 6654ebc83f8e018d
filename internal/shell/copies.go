package shell

import (
	"os"
	"path"
	"path/filepath"
)

func (e *collector) addFolder(dir string) {
	for ; dir != "" && !e.folders[dir]; dir = filepath.Dir(dir) {
		e.folders[dir] = true
	}
}

// copy follows cp, mv, ln and install, which share their forms.
func (e *collector) copy(c command) {
	args := c.options(optionSpec{valued: "gmoSt", long: "group mode owner suffix target-directory"})
	if c.program() == "install" && args.has("-d --directory") { // It only makes folders.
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
			e.copied = append(e.copied, dest.pathFrom(c.dir))
		case mayRename && !e.exists(from) && !e.exists(to):
			// Seen after the command, a renamed folder looks like one that something was moved into.
			e.addMoved(dest.pathFrom(c.dir))
		case !source.namesFolder() && !e.isFolder(from) && !e.isFolder(to):
			e.addWrite(to, Copy, 0)
		case c.program() == "mv":
			e.addMoved(to)
		default:
			e.addFolder(to)
			e.copied = append(e.copied, to, dest.pathFrom(c.dir))
		}
	}
	if c.program() == "mv" {
		e.remove(c, sources)
	}
}

// addMoved lists the files of a folder that has been moved, since their times do not show it.
func (e *collector) addMoved(folder string) {
	e.addFolder(folder)
	if len(e.Writes) < maxPaths {
		for _, file := range filesIn(folder) {
			e.addWrite(file, Copy, 0)
		}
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
