package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
)

// Past any of these limits the walk stops and yields no commands.
const (
	maxCommandBytes = 512 << 10
	maxDepth        = 1000 // Statements lie within statements, and each && or | in a row is a level.
	// maxWork bounds loops and function calls. A byte of text costs 1 and a syntax node nodeCost.
	maxWork  = 4 << 20
	nodeCost = 64
)

// maxMends is how many faults of one script are mended. It is followed up to the next one.
const maxMends = 100

// line is the outcome of the walk.
type line struct {
	text       string
	statements []*syntax.Stmt
	// commands are in the order in which they start. A wrapper and the command that it runs are both there, and a
	// redirection is a command without words.
	commands   []command
	start, end string // The host finds the shell in these folders before and after.
	home       string
	changes    bool // It writes through a redirection, or has a part that could not be read.
	depth      int
	work       int
}

// command is one simple command, with its words expanded.
type command struct {
	flow
	words     []word
	dir       string
	variables []word // These assignments stand before it.
	text      string // It prints this text of the model's.
	wraps     bool   // All that it does is done by the commands that follow it.
	implied   bool   // It is not in the line, but stands for a piece of PowerShell.
}

// flow is what a command inherits from the statements around it.
type flow struct {
	input, output *stream
	piped         bool // Its output goes through another command.
	hidden        bool // Its output goes to a file or a variable.
}

// stream is a file, a pipe or a heredoc.
type stream struct {
	path string
	kind WriteKind
	text []byte // It holds this text that the model composed.
}

func (s *stream) drain() string {
	text := string(s.text)
	s.text = nil
	return text
}

// program returns the name of what the command runs, or "" if that is unknown.
func (c command) program() string {
	if len(c.words) == 0 {
		return ""
	}
	return ProgramName(c.words[0].text)
}

// ProgramName drops a program's folder, its Windows extension and its version, as in python3.12 and prisma@6.
func ProgramName(typed string) string {
	_, name := path.Split(typed)
	name, _, _ = strings.Cut(name, "@")
	if extension := path.Ext(name); phrase.Among(strings.ToLower(extension), ".exe .cmd .bat") {
		name = strings.TrimSuffix(name, extension)
	}
	if bare := strings.TrimRight(name, ".0123456789"); bare == "python" || bare == "pip" {
		return bare
	}
	if strings.Contains(name, UnknownPiece) {
		return ""
	}
	return name
}

// with returns the command that another one runs.
func (c command) with(words []word) command {
	c.words = words
	return c
}

func (c command) options(spec optionSpec) arguments { return parseOptions(c.words[1:], spec) }

func (d Dialect) walk(text, cwd, home string) *line {
	l := &line{text: text, start: cwd, end: cwd, home: resolve("", home)}
	sh := l.newShell(d, cwd)
	l.statements = sh.script(text, flow{input: &stream{}, output: &stream{}})
	if l.work > maxWork {
		return &line{changes: true}
	}
	l.end = sh.dir
	return l
}

// script follows a script, and returns its statements if it is valid bash or zsh.
func (sh *shell) script(text string, f flow) []*syntax.Stmt {
	const parserCost = 32 * nodeCost
	if len(text) > maxCommandBytes || !sh.spend(parserCost+2*len(text)) {
		sh.giveUp()
		return nil
	}
	if sh.dialect == PowerShell {
		(&psReader{shell: sh, rest: text}).statements(f)
		return nil
	}
	stmts, fault := sh.parse(text)
	isValid := fault == nil
	for mends := 0; fault != nil && mends < maxMends && sh.work+2*len(text) < maxWork/2; mends++ {
		mended := mend(text, fault)
		if mended == "" {
			break
		}
		text = mended
		sh.spend(len(text))
		stmts, fault = sh.parse(text)
	}
	sh.list(f, stmts...) // The shell runs a script up to its first fault.
	if !isValid {
		sh.changes = true
		return nil
	}
	return stmts
}

// descend counts one more level of nesting, until the function that it returns is called.
func (l *line) descend() func() {
	l.depth++
	if l.depth > maxDepth {
		l.giveUp()
	}
	return func() { l.depth-- }
}

// spend reports whether the walk may go on after this much more work.
func (l *line) spend(work int) bool {
	l.work += work
	return l.work <= maxWork
}

func (l *line) giveUp() { l.work = maxWork + 1 }
