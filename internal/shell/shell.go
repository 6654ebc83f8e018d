// Package shell tells what a Bash command does to files, without running it.
//
// It leaves out whatever it cannot resolve, because a wrong target holds a command for nothing.
package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Past any of these limits Analyze gives up and reports no effects.
const (
	maxCommandBytes = 512 << 10
	maxDepth        = 1000 // statements within statements; each && or | in a row is a level
	maxBraces       = 64   // in one word
	maxBraceWords   = 1024 // what one word may expand to
	// maxWork bounds loops and function calls. A byte of text costs 1 and a syntax node nodeCost.
	maxWork  = 4 << 20
	nodeCost = 64
)

// Effects is what a command does if all of it runs. Paths are absolute and clean, in order and without duplicates.
type Effects struct {
	Writes         []Write
	Reads          []Read
	Removes        []string // files or folders: rm, git rm, the source of mv
	PrintsDiff     bool     // the output may hold a diff, for DiffPaths
	GitBringsFiles bool     // git replaces files of the working tree
	ChangesDir     bool     // the shell may end in another folder than it began in
}

// WriteKind is the way in which a file is written.
type WriteKind int

// A file that is written in several ways gets the kind that comes first here.
const (
	Replace WriteKind = iota // >, tee, dd
	Append                   // >>, tee -a
	Copy                     // cp, mv, install, ln, touch: the model composes no content
	InPlace                  // sed -i, perl -i: never creates the file
)

// Write is a file that the command writes.
type Write struct {
	Path string
	Kind WriteKind
	// Size counts the characters that the command spells out for this file: heredocs, the arguments of echo and
	// printf, an editing script.
	Size int
}

// Read is a file that the command prints or searches.
type Read struct {
	Path string
	// Whole says that the entire file goes to the output, unfiltered. The host may still cut a long output.
	Whole bool
	// Loads says that the host takes the command for a Read of Path, provided that it succeeds and prints some of
	// the file. The host then loads Path's scoped rules, and never loads Path if that is itself a rule.
	Loads bool
}

// Analyze returns the effects of a command that starts in the folder cwd. A Windows cwd means Git Bash, and gives
// Windows paths. It looks at the disk only to tell whether the operands of a copy or a move are folders.
func Analyze(command, cwd, home string) Effects {
	style := styleOf(cwd)
	effects, _ := analyze(command, style, style.resolve("", cwd), home)
	return effects
}

// analyze also returns the folder in which the host will find the shell afterwards.
func analyze(command string, style pathStyle, cwd, home string) (effects Effects, end string) {
	if len(command) > maxCommandBytes {
		return Effects{}, ""
	}
	file, err := parse(command)
	if err != nil {
		return Effects{}, ""
	}
	a := analysis{style: style, home: style.resolve("", home)}
	sh := a.newShell(cwd)
	sh.list(file.Stmts, flow{})
	for _, path := range a.newShell(cwd).hostReads(command, file) {
		a.addRead(Read{Path: path, Loads: true})
	}
	if a.work > maxWork {
		return Effects{}, ""
	}
	if sh.jump == exitShell { // the host gets no chance to ask where the shell is
		sh.dir = cwd
	}
	a.ChangesDir = sh.dir != cwd
	// A loop counts its text once per round, but the model wrote it once.
	length := utf8.RuneCountInString(command)
	for i := range a.Writes {
		a.Writes[i].Size = min(a.Writes[i].Size, length)
	}
	return a.Effects, sh.dir
}

func parse(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// analysis is what the shell and all its subshells share.
type analysis struct {
	Effects
	style    pathStyle
	home     string
	folders  []string // made by mkdir
	composed int      // characters of content seen so far
	depth    int
	work     int
}

// spend reports whether the analysis may go on after this much more work.
func (a *analysis) spend(work int) bool {
	a.work += work
	return a.work <= maxWork
}

func (a *analysis) giveUp() { a.work = maxWork + 1 }

func (a *analysis) addWrite(path string, kind WriteKind, size int) {
	if path == "" || !a.spend(len(a.Writes)) {
		return
	}
	if earlier := a.findWrite(path); earlier != nil {
		earlier.Kind = min(earlier.Kind, kind)
		earlier.Size += size
		return
	}
	a.Writes = append(a.Writes, Write{Path: a.style.native(path), Kind: kind, Size: size})
}

func (a *analysis) findWrite(path string) *Write {
	path = a.style.native(path)
	if i := slices.IndexFunc(a.Writes, func(w Write) bool { return w.Path == path }); i >= 0 {
		return &a.Writes[i]
	}
	return nil
}

func (a *analysis) addRead(read Read) {
	if read.Path == "" || !a.spend(len(a.Reads)) {
		return
	}
	read.Path = a.style.native(read.Path)
	i := slices.IndexFunc(a.Reads, func(r Read) bool { return r.Path == read.Path })
	if i < 0 {
		a.Reads = append(a.Reads, read)
		return
	}
	a.Reads[i].Whole = a.Reads[i].Whole || read.Whole
	a.Reads[i].Loads = a.Reads[i].Loads || read.Loads
}

func (a *analysis) addRemove(path string) {
	path = a.style.native(path)
	if path != "" && a.spend(len(a.Removes)) && !slices.Contains(a.Removes, path) {
		a.Removes = append(a.Removes, path)
	}
}
