package shell

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// redirect yields the files that a statement's redirections open, and returns the flow that they leave.
func (sh *shell) redirect(redirects []*syntax.Redirect, f flow) flow {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			f.input = &stream{size: sh.composedSize(r.Hdoc)}
		case syntax.WordHdoc:
			f.input = &stream{size: sh.composedSize(r.Word)}
		case syntax.RdrIn:
			if r.N == nil {
				f.input = &stream{path: sh.target(r).pathFrom(sh.dir)}
			}
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll, syntax.DplOut:
			target := sh.target(r)
			stdout := r.N == nil || r.N.Value == "1"
			if r.Op == syntax.DplOut && (!stdout || strings.Trim(target.text, "0123456789-") == "") {
				f.hidden = f.hidden || stdout && !target.is("1") && !target.is("2")
				continue
			}
			file := &stream{path: target.pathFrom(sh.dir)}
			if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
				file.kind = Append
			}
			sh.run(command{flow: flow{input: f.input, output: file}})
			if stdout {
				f.output = file
				f.hidden = true
			}
		}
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

// composedSize counts the characters that the model wrote in a word, without its quotes.
func (l *line) composedSize(w *syntax.Word) int {
	if w == nil || !l.spend(int(w.End().Offset()-w.Pos().Offset())) {
		return 0
	}
	return countCharacters(w.Parts)
}

func countCharacters(parts []syntax.WordPart) int {
	size := 0
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			size += utf8.RuneCountInString(part.Value)
		case *syntax.SglQuoted:
			size += utf8.RuneCountInString(part.Value)
		case *syntax.DblQuoted:
			size += countCharacters(part.Parts)
		default:
			size += int(part.End().Offset() - part.Pos().Offset())
		}
	}
	return size
}
