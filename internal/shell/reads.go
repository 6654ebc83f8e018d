package shell

import (
	"rulekeeper/internal/phrase"
)

// These programs print what files hold. The first operand of a searcher is a pattern or a script.
const (
	searchers = "grep egrep fgrep rg awk sed gsed jq yq"
	readers   = searchers + " cat nl tac head tail less more bat cut sort uniq column diff xxd od strings"
)

// readerOptions returns a reader's short options that take a value, and those that supply its pattern or script.
func readerOptions(program string) (valued, scripts string) {
	switch program {
	case "head", "tail":
		return "cn", ""
	case "cut":
		return "bcdf", ""
	case "sort":
		return "kotST", ""
	case "jq", "yq":
		return "", "-f --from-file"
	}
	return "", "-e -f --expression --file --regexp"
}

// read takes the value of any other option for a file.
func (e *collector) read(c command) {
	whole := phrase.Among(c.program(), "cat nl") && !c.piped && !c.hidden
	e.addRead(Read{Path: c.input.path, Whole: whole})
	valued, scripts := readerOptions(c.program())
	args := c.options(optionSpec{valued: valued})
	files := args.operands
	if phrase.Among(c.program(), searchers) && len(files) > 0 && !args.has(scripts) {
		files = files[1:]
	}
	for _, file := range files {
		e.addRead(Read{Path: file.pathFrom(c.dir), Whole: whole})
		if file.loose {
			e.readGlobs = append(e.readGlobs, glob{dir: c.dir, pattern: file.text})
		}
	}
}

func (e *collector) addRead(read Read) {
	if at, ok := e.readAt[read.Path]; ok {
		e.Reads[at].Whole = e.Reads[at].Whole || read.Whole
		e.Reads[at].Loads = e.Reads[at].Loads || read.Loads
	} else if read.Path != "" {
		e.readAt[read.Path] = len(e.Reads)
		e.Reads = append(e.Reads, read)
	}
}

// MayRead reports whether ReadPaths could return any, without a look at the disk.
func (e Effects) MayRead() bool { return len(e.Reads) > 0 || len(e.readGlobs) > 0 }

// ReadPaths returns the paths of Reads, and of the files that the line reads through a glob. It looks at the disk.
func (e Effects) ReadPaths() []string {
	var paths []string
	for _, read := range e.Reads {
		paths = append(paths, read.Path)
	}
	for _, g := range e.readGlobs[:min(len(e.readGlobs), maxFolders)] {
		paths = append(paths, g.matches()...)
	}
	return paths
}
