package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hostReads returns the files that the host takes a command to have read. It accepts a few exact forms, and only
// when the command holds nothing else; testdata/host-reads.txt lists what Claude Code 2.1.358 was seen to do.
func (l *line) hostReads() []string {
	if strings.ContainsAny(l.text, "|<>") { // They count even inside quotes.
		return nil
	}
	words := map[*syntax.CallExpr][]word{}
	for _, c := range slices.Backward(l.commands) {
		words[c.source] = c.words
	}
	steps := appendSteps(nil, l.statements...)
	var paths []string
	for _, step := range steps {
		call := firstCall(step)
		if call == nil || step.Background {
			return nil
		}
		if call == step.Cmd && among(call.Args[0].Lit(), "echo printf true") {
			continue
		}
		files := hostReadOperands(words[call], len(steps) == 1)
		if len(files) != 1 || files[0].hasPrefix("-") {
			return nil
		}
		if !files[0].substituted { // The host expands no variable in the file's name.
			paths = append(paths, files[0].pathFrom(l.start))
		}
	}
	return paths
}

// appendSteps appends the statements that are joined by && or ;.
func appendSteps(steps []*syntax.Stmt, stmts ...*syntax.Stmt) []*syntax.Stmt {
	for _, stmt := range stmts {
		if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && !stmt.Background {
			steps = appendSteps(steps, chain.X, chain.Y)
		} else {
			steps = append(steps, stmt)
		}
	}
	return steps
}

// firstCall returns the first simple command, which is all that the host sees of a subshell, an if or a loop.
func firstCall(stmt *syntax.Stmt) *syntax.CallExpr {
	for node := range syntax.Preorder(stmt) {
		switch node := node.(type) {
		case *syntax.TimeClause:
			return nil
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() != "[" {
				return node
			}
		}
	}
	return nil
}

// hostReadOperands returns the arguments that are left when the options that the host accepts are taken away.
func hostReadOperands(command []word, alone bool) []word {
	if len(command) == 0 || !command[0].known {
		return nil
	}
	args := slices.Clone(command[1:])
	switch name := command[0].text; name {
	case "cat":
		return slices.DeleteFunc(args, func(w word) bool { return among(w.text, "-n --number") })
	case "nl":
		return args
	case "head", "tail":
		return withoutLineCount(args)
	case "sed":
		return sedLinesOf(args)
	case "grep", "egrep", "fgrep", "rg":
		if alone {
			return searchedIn(name, args)
		}
	}
	return nil
}

func withoutLineCount(args []word) []word {
	var rest []word
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case among(text, "-n --lines") && i+1 < len(args) && isCount(args[i+1].text):
			i++
		case !isCount(cutOption(text, "--lines=", "-n", "-")):
			rest = append(rest, args[i])
		}
	}
	return rest
}

// sedLinesOf returns the files of "sed -n 5p" or "sed -n 5,9p".
func sedLinesOf(args []word) []word {
	parsed := parseOptions(args, optionSpec{})
	loneE := slices.ContainsFunc(args, func(w word) bool { return w.is("-e") }) // Yet -ne passes.
	if loneE || !parsed.has("-n --quiet --silent") || parsed.has("-i --in-place --expression") {
		return nil
	}
	lines, prints := strings.CutSuffix(parsed.first(), "p")
	first, last, isRange := strings.Cut(lines, ",")
	if !prints || !isCount(first) || isRange && !isCount(last) {
		return nil
	}
	return parsed.operands[1:]
}

// searchedIn returns the files of a search whose options all leave the matching lines as they are.
func searchedIn(program string, args []word) []word {
	letters := "niwxEFGPHh"
	long := "--extended-regexp --basic-regexp --perl-regexp --color=never --color=auto"
	if program == "rg" {
		letters = "niwxFPHNSsU"
		long = "--no-line-number --smart-case --case-sensitive --pcre2 --multiline"
	}
	long += " --line-number --ignore-case --word-regexp --line-regexp --fixed-strings --with-filename --no-filename"
	var operands []word
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case !strings.HasPrefix(text, "-"):
			operands = append(operands, args[i])
		case among(text, "-A -B -C") && i+1 < len(args) && isNumber(args[i+1].text):
			i++
		case among(text, long), len(text) > 1 && strings.Trim(text[1:], letters) == "":
		case !isNumber(cutOption(text, "-A", "-B", "-C", "--context=", "--after-context=", "--before-context=")):
			return nil
		}
	}
	return operands[min(1, len(operands)):]
}

// cutOption returns the value that is attached to one of the options, or "".
func cutOption(text string, options ...string) string {
	for _, option := range options {
		if value, ok := strings.CutPrefix(text, option); ok {
			return value
		}
	}
	return ""
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
func isCount(text string) bool  { return isNumber(strings.TrimLeft(text, "0")) }
