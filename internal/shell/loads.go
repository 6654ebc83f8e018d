package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hostReads returns the files that the host takes a command to have read. It accepts a few exact forms, and only
// when the command holds nothing else; testdata/host-reads.txt lists what Claude Code 2.1.358 was seen to do.
func (sh *shell) hostReads(command string, file *syntax.File) []string {
	if strings.ContainsAny(command, "|<>") { // even inside quotes
		return nil
	}
	steps := sh.steps(nil, file.Stmts...)
	var paths []string
	for _, step := range steps {
		call := sh.firstCall(step)
		if call == nil || step.Background {
			return nil
		}
		if call == step.Cmd && among(call.Args[0].Lit(), "echo printf true") {
			continue
		}
		files := hostReadOperands(sh.expand(call.Args...), len(steps) == 1)
		if len(files) != 1 || files[0].hasPrefix("-") {
			return nil
		}
		// The host expands no variable in the file's name.
		if !slices.ContainsFunc(call.Args, func(w *syntax.Word) bool {
			return hasSubstitution(w) && slices.Contains(sh.expand(w), files[0])
		}) {
			paths = append(paths, sh.path(files[0]))
		}
	}
	return paths
}

// steps appends the statements that are joined by && or ;.
func (a *analysis) steps(steps []*syntax.Stmt, stmts ...*syntax.Stmt) []*syntax.Stmt {
	for _, stmt := range stmts {
		if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && !stmt.Background && a.spend(nodeCost) {
			steps = a.steps(steps, chain.X, chain.Y)
		} else {
			steps = append(steps, stmt)
		}
	}
	return steps
}

// firstCall returns the first simple command, which is all that the host sees of a subshell, an if or a loop.
func (a *analysis) firstCall(stmt *syntax.Stmt) (first *syntax.CallExpr) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.TimeClause:
			return false
		case *syntax.CallExpr:
			if first == nil && len(node.Args) > 0 && node.Args[0].Lit() != "[" {
				first = node
			}
		}
		return first == nil && a.spend(nodeCost/4)
	})
	return first
}

// hostReadOperands returns the arguments that are left when the options that the host accepts are taken away.
func hostReadOperands(command []word, alone bool) []word {
	if len(command) == 0 || !command[0].known {
		return nil
	}
	switch name, args := command[0].text, command[1:]; name {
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

func hasSubstitution(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return hasSubstitution(&syntax.Word{Parts: part.Parts})
		}
		return true
	})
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
	loneE := slices.ContainsFunc(args, func(w word) bool { return w.is("-e") }) // though -ne passes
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
	letters, long := "niwxEFGPHh", "--extended-regexp --basic-regexp --perl-regexp --color=never --color=auto"
	if program == "rg" {
		letters, long = "niwxFPHNSsU", "--no-line-number --smart-case --case-sensitive --pcre2 --multiline"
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
	value, _ := cutAnyPrefix(text, options...)
	return value
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
func isCount(text string) bool  { return isNumber(strings.TrimLeft(text, "0")) }
