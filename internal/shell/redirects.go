package shell

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// redirect records the files that a statement's redirections open. It returns those that get its output, and the
// flow that the redirections leave.
func (sh *shell) redirect(redirects []*syntax.Redirect, f flow) ([]Write, flow) {
	var targets []Write
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			f.stdin, f.fed = "", sh.compose(r.Hdoc)
		case syntax.WordHdoc:
			f.stdin, f.fed = "", sh.compose(r.Word)
		case syntax.RdrIn:
			if r.N == nil {
				f.stdin, f.fed = sh.path(sh.target(r)), 0
			}
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll, syntax.DplOut:
			target := sh.target(r)
			stdout := r.N == nil || r.N.Value == "1"
			if r.Op == syntax.DplOut && (!stdout || strings.Trim(target.text, "0123456789-") == "") {
				f.hidden = f.hidden || stdout && !target.is("1") && !target.is("2")
				continue
			}
			write := Write{Path: sh.path(target)}
			if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
				write.Kind = Append
			}
			sh.addWrite(write.Path, write.Kind, 0)
			if stdout {
				targets, f.hidden = []Write{write}, true
			}
		}
	}
	return targets, f
}

// target is unknown if it expands to several words, which bash refuses, or if it is spelled as a folder.
func (sh *shell) target(r *syntax.Redirect) word {
	sh.sideEffects(r.Word)
	if words := sh.expand(r.Word); len(words) == 1 && !namesFolder(words[0]) {
		return words[0]
	}
	return word{}
}

// compose counts words as content that the model wrote, and returns their length.
func (a *analysis) compose(words ...*syntax.Word) int {
	size := 0
	for _, w := range words {
		if w != nil {
			size += a.contentLength(w.Parts)
		}
	}
	a.composed += size
	return size
}

func (a *analysis) contentLength(parts []syntax.WordPart) int {
	size := 0
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			size += a.runeCount(part.Value)
		case *syntax.SglQuoted:
			size += a.runeCount(part.Value)
		case *syntax.DblQuoted:
			size += a.contentLength(part.Parts)
		default:
			a.spend(nodeCost)
			size += int(part.End().Offset() - part.Pos().Offset())
		}
	}
	return size
}

func (a *analysis) runeCount(text string) int {
	if !a.spend(len(text)) {
		return 0
	}
	return utf8.RuneCountInString(text)
}
