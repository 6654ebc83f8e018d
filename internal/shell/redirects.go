package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirect yields the files that a statement's redirections open, and returns the flow that they leave.
func (sh *shell) redirect(redirects []*syntax.Redirect, f flow) flow {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			sh.sideEffects(r)
			f.input = &stream{text: []byte(sh.heredoc(r))}
		case syntax.RdrIn:
			if r.N == nil {
				f.input = &stream{path: sh.target(r).pathFrom(sh.dir)}
			}
		case syntax.DplIn, syntax.RdrInOut:
		default:
			target := sh.target(r)
			stdout := r.N == nil || r.N.Value == "1"
			if r.Op == syntax.DplOut && (!stdout || strings.Trim(target.text, "0123456789-") == "") {
				f.hidden = f.hidden || stdout && target.text != "1" && target.text != "2"
				continue
			}
			f = sh.open(target, strings.Contains(r.Op.String(), ">>"), stdout, f)
		}
	}
	return f
}

// open yields a file that is written, and returns the flow into it if it gets the standard output.
func (sh *shell) open(target word, appends, stdout bool, f flow) flow {
	file := &stream{path: target.pathFrom(sh.dir), kind: appendsIf(appends)}
	sh.changes = sh.changes || !target.hasPrefix("/dev/")
	sh.run(command{flow: flow{input: f.input, output: file}})
	if stdout {
		f.output = file
		f.hidden = true
	}
	return f
}

// target is unknown if it expands to several words, which bash refuses, or if it is spelled as a folder.
func (sh *shell) target(r *syntax.Redirect) word {
	sh.sideEffects(r.Word)
	words := sh.expand(r.Word)
	if len(words) != 1 || words[0].namesFolder() {
		return literal(UnknownPiece)
	}
	return words[0]
}
