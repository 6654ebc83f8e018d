// Package shell tells what a command line does, without running it.
//
// One walk of the line follows its variables and folders and yields its simple commands. All else is derived from
// that list. Whatever cannot be resolved is left out, because a wrong target holds a command for nothing.
package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Dialect is the language of a command line.
type Dialect int

// The dialects of the host's shell tools.
const (
	Bash Dialect = iota
	Zsh
	PowerShell
)

// DialectOf returns the dialect of one of the host's shell tools. Its Bash tool runs zsh for those who use zsh.
func DialectOf(tool string) Dialect {
	switch {
	case tool == "PowerShell":
		return PowerShell
	case strings.Contains(cmp.Or(os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL")), "zsh"):
		return Zsh
	}
	return Bash
}

// Effects is what a command line does if all of it runs. Paths are absolute and clean, in order and without duplicates.
type Effects struct {
	Writes         []Write
	Reads          []Read
	Removes        []string // These files or folders are deleted or moved away.
	ReadOnly       bool     // The line surely changes nothing.
	GitBringsFiles bool     // git replaces files of the working tree.
	ChangesDir     bool     // The shell may end in another folder than it began in.

	text, home string
	commands   []command
	copied     []string // These folders get the files of another.
	readGlobs  []glob
}

// WriteKind is the way in which a file is written.
type WriteKind int

// A file that is written in several ways gets the kind that comes first here.
const (
	Replace WriteKind = iota // The file gets all its text from >, tee or dd.
	Append                   // The file gets more text from >> or tee -a.
	Copy                     // The model composes no content, as with cp, mv, install, ln and touch.
	InPlace                  // The file is edited but never created, as with sed -i and perl -i.
)

// Write is a file that the command line writes.
type Write struct {
	Path string
	Kind WriteKind
	Size int // It counts the characters of heredocs, echo and printf that reach the file.
	// Texts are those pieces, and the words of a command that edits it in place.
	Texts []string
	// Folder is set if the file was moved with a folder. Only the folder's time then shows the move.
	Folder string
}

// Composed reports whether the model wrote the content, rather than capturing a program's output or copying a file.
func (w Write) Composed() bool { return w.Size > 0 || w.Kind == InPlace }

// Read is a file that the command line may print or search.
type Read struct {
	Path string
	// Whole says that the entire file goes to the output, unfiltered. The host may still cut a long output.
	Whole bool
	// Loads says that the host takes the command for a Read of Path, provided that it succeeds and prints some of
	// the file. The host then loads Path's scoped rules, and never loads Path if that is itself a rule.
	Loads bool
}

// Analyze returns the effects of a command line that starts in the folder cwd. It looks at the disk only to find
// the repository's root, and what a copy or a move has made.
func (d Dialect) Analyze(text, cwd, home string) Effects {
	return d.walk(text, resolve("", cwd), home).effects()
}

// unnamed stands for a folder whose name is not known.
const unnamed = "\x01"

// AnalyzeFinished is Analyze for a command line of which only the folder that it ended in is known. That is the cwd
// of PostToolUse, whereas PreToolUse and PostToolUseFailure name the folder that it starts in. It undoes the line's
// cd, and leaves out the paths that depend on what cannot be undone.
func (d Dialect) AnalyzeFinished(text, end, home string) Effects {
	effects := d.Analyze(text, d.startDir(text, resolve("", end), home), home)
	unknown := func(path string) bool { return strings.Contains(path, unnamed) }
	effects.Writes = slices.DeleteFunc(effects.Writes, func(w Write) bool { return unknown(w.Path) })
	effects.Reads = slices.DeleteFunc(effects.Reads, func(r Read) bool { return unknown(r.Path) })
	effects.Removes = slices.DeleteFunc(effects.Removes, unknown)
	return effects
}

// startDir walks the line from a made-up folder, to learn how far up it goes and which way down.
func (d Dialect) startDir(text, end, home string) string {
	const (
		levels = 16
		level  = string(filepath.Separator) + unnamed
	)
	root := filepath.VolumeName(end)
	reached := d.walk(text, root+strings.Repeat(level, levels), home).end
	kept := strings.Count(reached, unnamed)
	down := reached[strings.LastIndex(reached, unnamed)+1:]
	shared, ok := strings.CutSuffix(end, down)
	switch {
	case kept == 0 || kept > levels:
		return root + strings.Repeat(level, levels)
	case !ok: // The line cannot have ended there, so the host has set the folder back, as it does for a subagent.
		return end
	}
	return shared + strings.Repeat(level, levels-kept) + "/"
}
