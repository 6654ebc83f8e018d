package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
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
				f.hidden = f.hidden || stdout && !target.is("1") && !target.is("2")
				continue
			}
			f = sh.open(target, strings.Contains(r.Op.String(), ">>"), stdout, f)
		}
	}
	return f
}

// open yields a file that is written, and returns the flow into it if it gets the standard output.
func (sh *shell) open(target word, appends, stdout bool, f flow) flow {
	file := &stream{path: target.pathFrom(sh.dir)}
	if appends {
		file.kind = Append
	}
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
		return word{}
	}
	return words[0]
}

// filters print the text that they are fed, more or less. Any other program prints something of its own.
const filters = "cat tee dd sed gsed awk tr sort uniq head tail grep cut fold fmt expand envsubst base64 jq yq"

// composedText returns the text of the model's that a command prints, from its words or its input.
func composedText(c command) string {
	switch {
	case phrase.Among(c.program(), "echo printf print"):
		words := c.words[1:]
		// Options, and a format that only passes its arguments on, are no text.
		for len(words) > 0 && phrase.Among(words[0].text, `-n -e -r -- %s %s\n %b`) {
			words = words[1:]
		}
		return joinWords(words)
	case phrase.Among(c.program(), filters):
		return c.input.drain()
	}
	return ""
}
