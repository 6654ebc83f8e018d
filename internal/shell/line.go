package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past any of these limits the walk stops and yields no commands.
const (
	maxCommandBytes = 512 << 10
	maxDepth        = 1000 // Statements lie within statements, and each && or | in a row is a level.
	maxBraceWords   = 1024 // One word may expand to this many.
	// maxWork bounds loops and function calls. A byte of text costs 1 and a syntax node nodeCost.
	maxWork  = 4 << 20
	nodeCost = 64
)

// line is the outcome of the walk.
type line struct {
	text       string
	statements []*syntax.Stmt
	// commands are in the order in which they start. A wrapper and the command that it runs are both there, and a
	// redirection is a command without words.
	commands   []command
	start, end string // The host finds the shell in these folders before and after.
	home       string
	depth      int
	work       int
}

// command is one simple command, with its words expanded.
type command struct {
	flow
	words  []word
	dir    string
	source *syntax.CallExpr
}

// flow is what a command inherits from the statements around it.
type flow struct {
	input, output *stream
	piped         bool // Its output goes through another command.
	hidden        bool // Its output goes to a file or a variable.
	uncertain     bool // It may not run.
}

// stream is a file, a pipe or a heredoc.
type stream struct {
	path string
	kind WriteKind
	size int // It holds this many characters that the model composed.
}

func (f flow) maybe() flow {
	f.uncertain = true
	return f
}

// program returns the name of what the command runs, or "" if that is unknown.
func (c command) program() string {
	if len(c.words) == 0 || !c.words[0].known {
		return ""
	}
	return strings.TrimSuffix(path.Base(c.words[0].text), ".exe")
}

func (c command) options(spec optionSpec) arguments { return parseOptions(c.words[1:], spec) }

func walkLine(text, cwd, home string) *line {
	l := &line{text: text, start: cwd, end: cwd, home: resolve("", home)}
	sh := l.newShell(cwd)
	l.statements = l.parse(text)
	sh.list(l.statements, flow{input: &stream{}, output: &stream{}})
	if l.work > maxWork {
		return &line{}
	}
	if !sh.exited { // After an exit, the host gets no chance to ask where the shell is.
		l.end = sh.dir
	}
	return l
}

// parse returns no statements for a script that is not valid.
func (l *line) parse(script string) []*syntax.Stmt {
	const parserCost = 32 * nodeCost
	if len(script) > maxCommandBytes || !l.spend(parserCost+2*len(script)) {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

// spend reports whether the walk may go on after this much more work.
func (l *line) spend(work int) bool {
	l.work += work
	return l.work <= maxWork
}

func (l *line) giveUp() { l.work = maxWork + 1 }
