package shell

import (
	"strings"
	"unicode/utf8"

	"rulekeeper/internal/phrase"
)

// collector gathers the effects of a line's commands. Its maps hold each path's place in the lists.
type collector struct {
	Effects
	writeAt, readAt map[string]int
	removed         pathSet
}

func (l *line) effects() Effects {
	e := collector{writeAt: map[string]int{}, readAt: map[string]int{}}
	e.Effects = Effects{text: l.text, home: l.home, commands: l.commands, ReadOnly: !l.changes, ChangesDir: l.end != l.start}
	for _, c := range l.commands {
		if !c.wraps {
			e.add(c)
		}
	}
	for _, path := range l.hostReads() {
		e.addRead(Read{Path: path, Loads: true})
	}
	// A loop counts its text once per round, but the model wrote it once.
	length := utf8.RuneCountInString(l.text)
	for i := range e.Writes {
		e.Writes[i].Size = min(e.Writes[i].Size, length)
	}
	e.Removes = e.removed.list
	return e.Effects
}

func (e *collector) add(c command) {
	size := utf8.RuneCountInString(c.text) - strings.Count(c.text, UnknownPiece)
	if strings.Trim(c.text, " \n"+UnknownPiece) == "" {
		size = 0
	}
	e.addWrite(c.output.path, c.output.kind, size)
	if len(c.words) > 0 && !c.isReadOnly() {
		e.ReadOnly = false
		if !phrase.Among(c.program(), "tee mkdir rm touch") {
			e.opaque = append(e.opaque, c)
		}
	}
	switch c.program() {
	case "tee":
		e.tee(c, size)
	case "dd":
		e.dd(c, size)
	case "sed", "gsed":
		e.sed(c)
	case "perl":
		e.perl(c)
	case "touch":
		e.write(c, c.options(optionSpec{valued: "Adrt", long: "date reference time"}).operands, Copy, 0)
	case "cp", "mv", "ln", "install":
		e.copy(c)
	case "rm", "unlink":
		e.remove(c, c.options(optionSpec{}).operands)
	case "cat", "nl", "head", "tail", "grep", "rg", "awk":
		e.read(c)
	case "git":
		e.git(c)
	case "gh", "glab", "diff":
		e.noteDiff(c)
		e.GitBringsFiles = e.GitBringsFiles || ghBringsFiles(c)
	}
}

func (e *collector) addWrite(path string, kind WriteKind, size int) {
	if at, ok := e.writeAt[path]; ok {
		e.Writes[at].Kind = min(e.Writes[at].Kind, kind)
		e.Writes[at].Size += size
	} else if path != "" {
		e.writeAt[path] = len(e.Writes)
		e.Writes = append(e.Writes, Write{Path: path, Kind: kind, Size: size})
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

func (e *collector) remove(c command, files []word) {
	for _, file := range files {
		e.removed.add(file.pathFrom(c.dir))
	}
}

// read takes any operand for a file. One that is a pattern or a count leads nowhere, and does no harm.
func (e *collector) read(c command) {
	whole := phrase.Among(c.program(), "cat nl") && !c.piped && !c.hidden
	e.addRead(Read{Path: c.input.path, Whole: whole})
	for _, file := range c.options(optionSpec{}).operands {
		e.addRead(Read{Path: file.pathFrom(c.dir), Whole: whole})
	}
}
